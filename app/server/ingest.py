"""Make a stored dataset from files, or from another stored dataset."""

from dataclasses import replace

from mapcheck.app.runtime import Runtime
from mapcheck.compute.data.annotating import annotate
from mapcheck.compute.data.choices import Choices
from mapcheck.compute.data.columns.join_checks import NamesColumnsError
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.loading import load_dataset, opening_with, read_dataset
from mapcheck.compute.data.own_maps import first_map_in
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.errors import InputError


def open_file(runtime: Runtime, file: File) -> str:
    return _stored(runtime, load_dataset(file))


def add_annotations(runtime: Runtime, name: str, choices: Choices, file: File) -> str:
    """The result opens with the choices made so far."""
    dataset = runtime.dataset(name)
    try:
        dataset = annotate(dataset, file)
    except NamesColumnsError:
        if not dataset.files:
            raise
        reading = dataset.about.reading
        turned = reading.model_copy(update={"transpose": not reading.transpose})
        dataset = annotate(read_dataset(dataset.files[0], turned), file)
        note = f"Transposed, as the annotations in {file.name!r} name the columns."
        return _stored(runtime, opening_with(dataset.described(notes=(*dataset.about.notes, note))))
    choices = choices.but(map=choices.map or first_map_in(dataset, dataset.columns(choices)))
    return _stored(runtime, dataset.described(choices=choices))


def read_again(runtime: Runtime, name: str, reading: Reading) -> str:
    files = runtime.dataset(name).files
    if not files:
        raise InputError("This dataset's file was not kept, so it cannot be read another way.")
    dataset = read_dataset(files[0], reading)
    for file in files[1:]:
        try:
            dataset = annotate(dataset, file)
        except InputError as error:
            note = f"The annotations in {file.name!r} no longer fit, and were left off. {error}"
            dataset = dataset.described(notes=(*dataset.about.notes, note))
            dataset = replace(dataset, files=(*dataset.files, file))
    return _stored(runtime, opening_with(dataset))


def _stored(runtime: Runtime, dataset: Dataset) -> str:
    """Only what can be mapped is kept."""
    return runtime.keep(build_reference(dataset))
