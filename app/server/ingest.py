"""Make a stored dataset from uploaded files."""

from dataclasses import replace

from mapcheck.app.runtime import Runtime
from mapcheck.app.server.refused_files import RefusalError, other_sheets, ways_to_join
from mapcheck.components.data.ways_out import WaysOut
from mapcheck.compute.data.annotating import annotate
from mapcheck.compute.data.choices import Choices
from mapcheck.compute.data.columns.join_checks import NamesColumnsError
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.file_pairs import data_and_annotations
from mapcheck.compute.data.load_options import Joining, LoadOptions
from mapcheck.compute.data.loading import load_dataset, opening_with, read_dataset
from mapcheck.compute.data.own_maps import first_map_in
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.storage.entries import replace_entry, versions_of

LEFT_OFF = "were left off."


def open_file(runtime: Runtime, file: File, sheet: str | None = None) -> str:
    """Only what can be mapped is kept."""
    try:
        dataset = load_dataset(file, LoadOptions(sheet=sheet), for_the_page=True)
        sheet = next(iter(dataset.about.sheets), sheet)
        reference = build_reference(dataset)
    except InputError as error:
        raise RefusalError(error, WaysOut(sheets=other_sheets(file, sheet))) from None
    return runtime.keep(reference)


def open_pair(
    runtime: Runtime, first: File, second: File, joining: Joining
) -> tuple[str, RefusalError | None]:
    """The data opens even if its annotations are refused, which are kept for another try."""
    dataset, file = data_and_annotations(first, second)
    refusal = None
    try:
        dataset = annotated_either_way(dataset, file, joining, 0 if dataset.files else None)
    except RefusalError as error:
        dataset, refusal = left_off(dataset, file, joining, error), error
    return runtime.keep(build_reference(opening_with(dataset))), refusal


def add_annotations(
    runtime: Runtime, name: str, choices: Choices, file: File, joining: Joining
) -> str:
    """The result opens with the choices made so far."""
    before = _without_left_off(runtime.dataset(name))
    dataset = annotated_either_way(before, file, joining, None)
    if dataset.about.reading != before.about.reading:
        dataset = opening_with(dataset)
    else:
        own_map = choices.map or first_map_in(dataset, dataset.columns(choices))
        dataset = dataset.described(choices=choices.but(map=own_map))
    return kept_in_place_of(runtime, name, build_reference(dataset))


def annotated_either_way(dataset: Dataset, file: File, joining: Joining, at: int | None) -> Dataset:
    """Transposed, if the annotations name the columns. `at` is for the ways out of a refusal."""
    try:
        try:
            return annotate(dataset, file, joining)
        except NamesColumnsError:
            if not dataset.files:
                raise
        reading = dataset.about.reading
        turned = reading.model_copy(update={"transpose": not reading.transpose})
        joined = annotate(read_dataset(dataset.files[0], turned), file, joining)
    except InputError as error:
        raise RefusalError(error, ways_to_join(dataset, file, joining.sheet, at)) from None
    note = f"Transposed, as the annotations in {quoted(file.name)} name the columns."
    notes = (*joined.about.notes, note)
    for earlier, how in annotations_of(dataset):
        cause = "They are of the other side of the table."
        joined = left_off(joined.described(notes=notes), earlier, how, cause)
        notes = joined.about.notes
    return joined.described(notes=notes)


def annotations_of(dataset: Dataset) -> list[tuple[File, Joining]]:
    """Those that are joined, and then those that were left off."""
    files, joinings = dataset.files[1:], dataset.about.joinings
    # The first format did not store how they were joined.
    unknown = (Joining(),) * (len(files) - len(joinings))
    return list(zip(files, (*unknown, *joinings), strict=False))


def left_off(dataset: Dataset, file: File, joining: Joining, cause: object) -> Dataset:
    about = dataset.about
    note = f"The annotations in {quoted(joining.sheet or file.name)} {LEFT_OFF} {cause}"
    if not dataset.files:
        return dataset.described(notes=(*about.notes, note))
    return replace(dataset, files=(*dataset.files, file)).described(
        notes=(*about.notes, note), joinings=(*about.joinings, joining)
    )


def kept_in_place_of(runtime: Runtime, name: str, reference: Reference) -> str:
    old = [] if name in EXAMPLES else versions_of(runtime.workspace, name)
    new = runtime.keep(reference)
    replace_entry(runtime.workspace, old, new)
    return new


def _without_left_off(dataset: Dataset) -> Dataset:
    """A new file of annotations takes the place of one that did not fit."""
    about, joined = dataset.about, len(dataset.about.joins)
    if len(dataset.files) <= 1 + joined:
        return dataset
    notes = tuple(note for note in about.notes if f" {LEFT_OFF} " not in note)
    # A file that the first format left off may stand among the others.
    fitting = [one for one in annotations_of(dataset) if one[0].name in about.annotated_by]
    kept = annotations_of(dataset)[:joined] if about.joinings else fitting
    return replace(dataset, files=(dataset.files[0], *(file for file, _ in kept))).described(
        notes=notes, joinings=tuple(joining for _, joining in kept)
    )
