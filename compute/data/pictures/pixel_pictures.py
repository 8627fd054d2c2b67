"""Pictures that are drawn from a dataset's own numbers, of which no copy is made."""

import hashlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse

from mapcheck.compute.arrays import Ints, Matrix
from mapcheck.compute.data.pictures.decoding import as_shown
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.pictures.pixel_layout import PixelLayout
from mapcheck.compute.data.vectors import Vectors


class PixelPictures(Pictures):
    def __init__(self, layout: PixelLayout, values: Matrix, columns: tuple[str, ...] = ()) -> None:
        """`values` is a matrix, or a frame with these columns. With no columns it is their own."""
        self.layout, self.values, self.pixel_columns = layout, values, columns

    @classmethod
    def among(
        cls,
        frame: pd.DataFrame,
        vectors: Mapping[str, Vectors],
        columns: tuple[str, ...],
        layout: PixelLayout,
    ) -> "PixelPictures":
        return cls(layout, vectors[columns[0]].values if len(columns) == 1 else frame, columns)

    @cached_property
    def digest(self) -> str:
        digest, values = hashlib.sha256(self.layout.model_dump_json().encode()), self.values
        if isinstance(values, pd.DataFrame):
            parts = self._columns
        else:
            is_sparse = sparse.issparse(values)
            parts = [values.data, values.indices, values.indptr] if is_sparse else [values]
        for part in parts:
            digest.update(np.ascontiguousarray(part).data)
        return digest.hexdigest()

    def image(self, position: int, side: int) -> Image.Image | None:
        row, layout = self._row(position).astype(float), self.layout
        if not np.isfinite(row).any():
            return None
        shares = (np.clip(row, layout.black, layout.white) - layout.black) / layout.span
        pixels = layout.grid.arranged(np.rint(255 * np.nan_to_num(shares)).astype(np.uint8))
        return as_shown(Image.fromarray(pixels[..., 0] if pixels.shape[-1] == 1 else pixels))

    def of_rows(self, places: Ints) -> Pictures | None:
        # An array of bytes has no value that stands for a missing picture.
        is_whole = not self.pixel_columns and (places >= 0).all()
        return PixelPictures(self.layout, self.values[places]) if is_whole else None

    def _row(self, position: int) -> Any:
        if isinstance(self.values, pd.DataFrame):
            return np.array([column[position] for column in self._columns])
        row = self.values[position : position + 1]
        return (row.toarray() if sparse.issparse(row) else row)[0]

    @cached_property
    def _columns(self) -> list[Matrix]:
        """Views: pandas would copy the columns to give them as one array."""
        return [self.values[name].to_numpy() for name in self.pixel_columns]
