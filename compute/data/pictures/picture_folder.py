"""Pictures that a column of paths names, under one folder."""

from pathlib import Path

from mapcheck.compute.data.dataset import Dataset


def with_pictures_under(dataset: Dataset, folder: Path) -> Dataset:
    raise NotImplementedError
