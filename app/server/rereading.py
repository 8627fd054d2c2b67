"""Read a stored dataset's files another way. The result takes its place in the list."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel, Field

from mapcheck.app.runtime import Runtime
from mapcheck.app.server.ingest import (
    annotated_either_way,
    annotations_of,
    kept_in_place_of,
    left_off,
)
from mapcheck.app.server.refused_files import RefusalError, ways_to_join
from mapcheck.components.data.ways_out import WaysOut
from mapcheck.compute.data.annotating import annotate
from mapcheck.compute.data.carried_choices import carried_choices
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.load_options import Joining, Reading
from mapcheck.compute.data.loading import opening_with, read_dataset
from mapcheck.compute.data.pictures.picture_folder import with_pictures_of
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.errors import InputError

Annotations = Sequence[tuple[File, Joining]]


class AnnotationsEdit(BaseModel):
    at: int = Field(ge=0)
    """Which of the dataset's annotations. One past the last is a sheet of the data's own file."""
    joining: Joining | None = None
    """None removes them."""
    swap: bool = False
    """Makes them the data, and the data their annotations."""


def read_again(runtime: Runtime, spec: ReferenceSpec, reading: Reading) -> ReferenceSpec:
    old = _with_files(runtime, spec.dataset)
    dataset = read_dataset(old.files[0], reading)
    # A sheet that has become the data no longer annotates it.
    itself = old.files[0], next(iter(dataset.about.sheets), None)
    others = [(file, how) for file, how in annotations_of(old) if (file, how.sheet) != itself]
    return _replacing(runtime, spec, _with_all_that_fit(dataset, others))


def edit_annotations(runtime: Runtime, spec: ReferenceSpec, edit: AnnotationsEdit) -> ReferenceSpec:
    old = _with_files(runtime, spec.dataset)
    before, (file, joining), after = _around(old, edit.at)
    if edit.swap:
        dataset = read_dataset(file, Reading(sheet=joining.sheet))
        was_data = old.files[0], Joining(on=joining.on, sheet=next(iter(old.about.sheets), None))
        try:
            dataset = annotated_either_way(dataset, *was_data, None)
            rest = [*before, *after]
        except RefusalError:
            rest = [was_data, *before, *after]
        return _replacing(runtime, spec, _with_all_that_fit(dataset, rest), is_other_data=True)
    dataset = read_dataset(old.files[0], old.about.reading)
    joined = len(old.about.joins)
    dataset = _with_all_that_fit(dataset, before[:joined])
    if edit.joining:
        dataset = annotated_either_way(dataset, file, edit.joining, edit.at)
    return _replacing(runtime, spec, _with_all_that_fit(dataset, [*before[joined:], *after]))


def ways_to_rejoin(runtime: Runtime, name: str, at: int) -> WaysOut:
    old = _with_files(runtime, name)
    before, (file, joining), _ = _around(old, at)
    dataset = _with_all_that_fit(read_dataset(old.files[0], old.about.reading), before)
    return ways_to_join(dataset, file, joining.sheet, at)


def _with_files(runtime: Runtime, name: str) -> Dataset:
    if not (dataset := runtime.dataset(name)).files:
        raise InputError("This dataset's file was not kept, so it cannot be read another way.")
    return dataset


def _around(dataset: Dataset, at: int) -> tuple[Annotations, tuple[File, Joining], Annotations]:
    known = annotations_of(dataset)
    return (
        known[:at],
        known[at] if at < len(known) else (dataset.files[0], Joining()),
        known[at + 1 :],
    )


def _with_all_that_fit(dataset: Dataset, annotations: Annotations) -> Dataset:
    refused = []
    for file, joining in annotations:
        try:
            dataset = annotate(dataset, file, joining)
        except InputError as error:
            refused.append((file, joining, error))
    for one in refused:
        dataset = left_off(dataset, *one)
    return dataset


def _replacing(
    runtime: Runtime, spec: ReferenceSpec, dataset: Dataset, is_other_data: bool = False
) -> ReferenceSpec:
    """With the user's choices, as far as they still apply."""
    old = runtime.dataset(spec.dataset)
    dataset = opening_with(with_pictures_of(old, dataset))
    choices = dataset.about.choices
    if not is_other_data:
        choices = carried_choices(old, opening_with(old).about.choices, spec.choices, dataset)
    reference = None
    if choices != dataset.about.choices:
        with suppress(InputError):
            reference = build_reference(dataset, choices)
        if reference is None:
            note = "Your choices do not fit this reading of the file, so it opens with ours."
            dataset = dataset.described(notes=(*dataset.about.notes, note))
    reference = reference or build_reference(dataset)
    name = kept_in_place_of(runtime, spec.dataset, reference)
    return ReferenceSpec(dataset=name, choices=reference.choices)
