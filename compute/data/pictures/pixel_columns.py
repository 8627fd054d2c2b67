"""Find the pixels in a table: a column of vectors, or a run of numbered columns."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.pictures.pixel_layout import (
    Shape,
    grids_for,
    layout_of,
    names_pixels,
    rows_to_look_at,
)
from mapcheck.compute.data.pictures.pixel_pictures import PixelPictures
from mapcheck.compute.data.table import Table, unique_names

_NUMBERED = re.compile(r"(\D*)(?:(\d{1,6})([^\d.]+))?(\d{1,6})")
_FEWEST_PIXELS = 16
_MOST_LABELS, _MOST_WITH_ONE_LABEL = 100, 0.7


def pixels_in(table: Table) -> dict[str, PixelPictures]:
    """A run of columns is called "pixels"."""
    frame, found = table.frame, {}
    for name, vectors in table.vectors.items():
        shape, is_named = vectors.shape or (vectors.width,), names_pixels(name)
        if grids_for(shape, is_named):
            sample = vectors.dense(rows_to_look_at(len(frame), vectors.width))
            if layout := layout_of(sample, shape, is_named):
                found[name] = PixelPictures.among(frame, table.vectors, (name,), layout)
    for columns, shape, is_named in _runs_in(table):
        if grids_for(shape, is_named):
            sample = frame.iloc[rows_to_look_at(len(frame), len(columns))][columns].to_numpy(float)
            if layout := layout_of(sample, shape, is_named):
                taken = [*frame.columns, *table.vectors, *table.pictures, *found]
                name = unique_names([*taken, "pixels"])[0][-1]
                found[name] = PixelPictures.among(frame, table.vectors, tuple(columns), layout)
    return found


def as_pictures_alone(name: str, array: Matrix) -> PixelPictures | None:
    """Of an array that is not to be a column, and so keeps its own type."""
    if array.dtype.kind not in "iufb":
        return None
    flat = array.reshape(len(array), -1)
    layout = layout_of(flat[rows_to_look_at(*flat.shape)], array.shape[1:], names_pixels(name))
    return PixelPictures(layout, flat) if layout else None


def _runs_in(table: Table) -> Iterator[tuple[list[str], Shape, bool]]:
    """Each in the order of its numbers, with its shape and whether it is named as pixels."""
    frame = table.frame
    numeric = [name for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"]
    runs: dict[tuple[str, str], dict[tuple[int, int], str]] = {}
    for name in map(str, numeric):
        if parts := _NUMBERED.fullmatch(name):
            stem, line, mark, place = parts.groups("")
            runs.setdefault((stem, mark), {})[int(line or 0), int(place)] = name
    for (stem, mark), run in runs.items():
        lines, places = (sorted({*numbers}) for numbers in zip(*run, strict=True))
        is_whole = len(run) == len(lines) * len(places) and places[-1] - places[0] < len(places)
        if len(run) < _FEWEST_PIXELS or not is_whole:
            continue
        columns, is_named = [run[key] for key in sorted(run)], names_pixels(stem)
        if mark:
            yield columns, (len(lines), len(places)), is_named or (stem, mark) == ("", "x")
        elif table.row_shape or grids_for((len(columns),), False):
            yield columns, table.row_shape or (len(columns),), is_named
        else:
            columns = columns if is_named else _without_a_label(frame, columns)
            yield columns, (len(columns),), is_named


def _without_a_label(frame: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    """A file with no header has its label before or after the pixels."""

    def is_label(name: str) -> bool:
        shares = frame[name].value_counts(normalize=True)
        are_codes = np.isin(shares.index, np.arange(_MOST_LABELS + 1)).all()
        return bool(are_codes and shares.max() <= _MOST_WITH_ONE_LABEL)

    if not grids_for((len(columns) - 1,), False):
        return list(columns)
    first, last = is_label(columns[0]), is_label(columns[-1])
    return list(columns if first == last else columns[1:] if first else columns[:-1])
