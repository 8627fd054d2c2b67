"""What is said of a dataset's pictures, and of columns that name pictures which it lacks."""

import re
from collections.abc import Mapping

import pandas as pd

from mapcheck.compute.data.pandas_versions import text_columns
from mapcheck.compute.data.pictures.decoding import is_picture_name
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.pictures.pixel_pictures import PixelPictures
from mapcheck.compute.errors import quoted

URL = re.compile(r"[a-zA-Z][a-zA-Z+]+://")
HOW_TO_SEE = "start mapcheck with --images and the folder that holds them."
_ROWS_LOOKED_AT, _MOST_COLUMNS = 50, 200


def notes_on_pictures(frame: pd.DataFrame, pictures: Mapping[str, Pictures]) -> list[str]:
    notes = [_on_source(name, one) for name, one in pictures.items() if name not in frame]
    return notes if pictures else _on_paths(frame)


def _on_source(name: str, pictures: Pictures) -> str:
    if not isinstance(pictures, PixelPictures):
        return f"{quoted(name)} holds pictures."
    grid, columns = pictures.layout.grid, pictures.pixel_columns
    what = f"{quoted(name)} holds"
    if len(columns) > 1:
        what = f"The columns {quoted(columns[0])} to {quoted(columns[-1])} hold"
    return f"{what} pictures of {grid.width} by {grid.height} pixels."


def _on_paths(frame: pd.DataFrame) -> list[str]:
    sample, notes = frame.iloc[:: 1 + len(frame) // _ROWS_LOOKED_AT], []
    for name in text_columns(sample)[:_MOST_COLUMNS]:
        cells = sample[name].dropna().tolist()
        paths = [cell for cell in cells if is_picture_name(cell.partition("?")[0])]
        if 2 * len(paths) <= len(cells):
            continue
        if all(map(URL.match, paths)):
            notes.append(
                f"{quoted(name)} holds the web addresses of pictures, which are never fetched. To "
                f"see them, download them, name the files in a column, and {HOW_TO_SEE}"
            )
        else:
            notes.append(f"{quoted(name)} names pictures. To see them, {HOW_TO_SEE}")
    return notes
