"""Which of two files is the data, and which annotates it."""

from contextlib import suppress

from mapcheck.compute.data.annotating import read_annotations
from mapcheck.compute.data.columns.join_checks import names_the_columns
from mapcheck.compute.data.columns.join_matching import is_whole
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.loading import read_dataset
from mapcheck.compute.errors import InputError

# What a column adds to the case for being the data, beside a measurement's 1.
_WHOLE_NUMBERS, _ANNOTATION, _PICTURE = 0.5, 0.1, 16
_ROWS_TRIED = 200


def data_and_annotations(first: File, second: File) -> tuple[Dataset, File]:
    """By what they hold. Their names say little: metabolites.csv is no metadata."""
    larger, smaller = sorted((first, second), key=lambda file: -file.path.stat().st_size)
    readings = []
    try:
        readings.append((read_dataset(larger), smaller))
    except InputError as refusal:
        # A file of labels may be readable only once its rows are known.
        with suppress(InputError):
            read_annotations(dataset := read_dataset(smaller), larger, None)
            return dataset, larger
        raise refusal from None
    with suppress(InputError):
        readings.append((read_dataset(smaller), larger))
    for (dataset, file), (other, _) in zip(readings, readings[::-1], strict=True):
        if _has_features(dataset) and names_the_columns(dataset.table, other.table):
            return dataset, file
    return max(readings, key=lambda reading: _weight_as_data(reading[0]))


def _has_features(dataset: Dataset) -> bool:
    return any(column.role == "feature" for column in dataset.about.columns)


def _weight_as_data(dataset: Dataset) -> float:
    """Data is many measurements with little beside them. Annotations mix ages with categories."""
    columns, top = dataset.about.columns, dataset.table.head(_ROWS_TRIED)
    features = [column.name for column in columns if column.role == "feature"]
    others = sum(column.role == "annotation" for column in columns)
    numbers = [name for name in features if name in top]
    whole = sum(is_whole(top[name]) for name in numbers[:_ROWS_TRIED])
    measured = len(numbers) * (1 - (1 - _WHOLE_NUMBERS) * whole / len(numbers[:_ROWS_TRIED] or [0]))
    measured += sum(dataset.vectors[name].width for name in features if name in dataset.vectors)
    measured += _PICTURE * bool(dataset.pictures)
    purity = measured / max(1, measured + others)
    return len(dataset.table) * (measured * purity + _ANNOTATION * others)
