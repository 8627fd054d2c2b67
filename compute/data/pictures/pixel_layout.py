"""Whether rows of numbers are pictures, and how their pixels are laid out and scaled."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from mapcheck.compute.arrays import Floats, Ints, Matrix

Shape = tuple[int, ...]

_NAMED = re.compile(
    r"(?i)(?<![a-z])(?:image|img|picture|photo|pixel|px|thumb(?:nail)?|face|sprite)s?(?![a-z])"
)
_NAMED_OTHERWISE = re.compile(r"(?i)emb|feat|vec|latent|token|clip|logit|hash|(?<![a-z])(ids?|pca)")
_CHANNELS = (1, 3, 4)
_SHORTEST_SIDE, _SHORTEST_FLAT_SIDE, _MOST_OBLONG = 4, 8, 8
_ROWS_LOOKED_AT, _VALUES_LOOKED_AT = 400, 1 << 19
# A few seasonal series can pass for pictures by chance.
_FEWEST_ROWS, _FEWEST_FLAT_ROWS = 12, 30
_LEAST_CORRELATION = 0.2
# How many times more unlike than neighbours two pixels are, if they lie apart.
_APART = 1.25


class Grid(NamedTuple):
    height: int
    width: int
    channels: int = 1
    channels_first: bool = False

    def arranged(self, flat: Matrix) -> Matrix:
        """Its last axis as height, width and channels."""
        rows, sides = flat.shape[:-1], (self.height, self.width)
        if self.channels_first:
            return np.moveaxis(flat.reshape(*rows, self.channels, *sides), -3, -1)
        return flat.reshape(*rows, *sides, self.channels)


class PixelLayout(BaseModel, frozen=True):
    grid: Grid
    black: float
    white: float

    @property
    def span(self) -> float:
        return self.white - self.black or 1


def names_pixels(name: str) -> bool:
    return bool(_NAMED.search(name)) and not _NAMED_OTHERWISE.search(name)


def grid_of(shape: Shape) -> Grid | None:
    """`shape` is that of one row."""
    grids = [Grid(shape[0], shape[1])] if len(shape) == 2 else []
    if len(shape) == 3:
        grids = [Grid(shape[0], shape[1], shape[2]), Grid(shape[1], shape[2], shape[0], True)]
    for grid in sorted(grids, key=lambda grid: grid.channels):
        short, long = sorted(grid[:2])
        if grid.channels in _CHANNELS and max(_SHORTEST_SIDE, long / _MOST_OBLONG) <= short:
            return grid
    return None


def grids_for(shape: Shape, is_named: bool) -> list[Grid]:
    """Those that rows of this shape could have. Flat rows must be square, or named as pixels."""
    if len(shape) > 1:
        return [grid] if (grid := grid_of(shape)) else []
    return list(_flat_grids(shape[0], is_named))


def rows_to_look_at(rows: int, width: int) -> Ints:
    count = min(rows, _ROWS_LOOKED_AT, max(2 * _FEWEST_FLAT_ROWS, _VALUES_LOOKED_AT // width))
    return np.linspace(0, rows - 1, count).astype(np.int64)


def layout_of(sample: Matrix, shape: Shape, is_named: bool) -> PixelLayout | None:
    """`sample` is some of the rows, flat. None unless they are pictures."""
    sample = np.asarray(sample, float)
    with np.errstate(invalid="ignore"):
        is_known = np.abs(sample) < 1e15
    sample = np.where(is_known, sample, 0)[is_known.mean(axis=1) > 0.5]
    grids = grids_for(shape, is_named) if len(sample) else []
    likenesses = {grid: _Likeness.of(grid.arranged(sample)) for grid in grids}
    smooth = [grid for grid in grids if likenesses[grid].is_of_pictures]
    fewest = _FEWEST_ROWS if is_named or len(shape) > 1 else _FEWEST_FLAT_ROWS
    if len(sample) < fewest or not smooth:
        plain = (g for g in grids if _needs_no_proof(g, shape, is_named, sample, likenesses[g]))
        smooth = list(plain)
    if not smooth:
        return None
    grid = max(smooth, key=lambda grid: likenesses[grid].across + likenesses[grid].down)
    black, white = _black_and_white(sample)
    return PixelLayout(grid=grid, black=black, white=white)


class _Likeness(NamedTuple):
    """Pooled correlations between pixels, over the rows."""

    across: float
    down: float
    far_across: float
    far_down: float
    over_the_edge: float
    """Of the end of one line with the start of the next, which in a series are neighbours."""

    @classmethod
    def of(cls, pictures: Floats) -> "_Likeness":
        grey = pictures.mean(axis=-1)
        centred, spread = grey - grey.mean(axis=0), grey.std(axis=0)

        def between(first: tuple[slice, slice], second: tuple[slice, slice]) -> float:
            covariance = (centred[:, *first] * centred[:, *second]).mean()
            # Pixels that hardly vary, as those of a blank margin, count for little.
            scale = max((spread[first] * spread[second]).mean(), spread.mean() ** 2 / 4)
            return float(covariance / scale) if scale else 0.0

        def lagged(down: int, across: int) -> float:
            return between(np.s_[: -down or None, : -across or None], np.s_[down:, across:])

        far_down, far_across = (max(2, side // 3) for side in spread.shape)
        edge = between(np.s_[:-1, -1:], np.s_[1:, :1])
        return cls(lagged(0, 1), lagged(1, 0), lagged(0, far_across), lagged(far_down, 0), edge)

    @property
    def is_of_pictures(self) -> bool:
        """Alike nearby and less so further off, in both directions, with an edge."""
        pairs = (self.across, self.far_across), (self.down, self.far_down)
        fades = (near > _LEAST_CORRELATION and _is_apart(far, near) for near, far in pairs)
        return all(fades) and not self.is_of_a_series

    @property
    def is_of_a_series(self) -> bool:
        edge = self.over_the_edge
        runs_on = not _is_apart(edge, self.across) or edge > max(self.down, self.far_across)
        return self.across > _LEAST_CORRELATION and runs_on


def _is_apart(correlation: float, of_neighbours: float) -> bool:
    return 1 - correlation > _APART * (1 - of_neighbours) + 1e-6


def _needs_no_proof(
    grid: Grid, shape: Shape, is_named: bool, sample: Floats, likeness: _Likeness
) -> bool:
    if len(shape) == 1:
        # A spectrometer's one line of pixels has such names too.
        is_a_line = likeness.is_of_a_series and not _is_apart(likeness.far_across, likeness.down)
        return is_named and grid.height == grid.width and not is_a_line
    short, long = sorted(grid[:2])
    low, high = sample.min(), sample.max()
    are_bytes = low >= 0 and 128 <= high <= 255 and (sample == np.rint(sample)).all()
    are_shares = low >= 0 and high <= 1 and short == long
    has_colours = len(shape) == 3 and grid.channels == 3 and long <= 2 * short
    return bool(is_named or has_colours or are_shares or (are_bytes and long <= 2 * short))


def _flat_grids(width: int, is_named: bool) -> Iterator[Grid]:
    for channels in (channels for channels in (1, 3) if width % channels == 0):
        area = width // channels
        side = math.isqrt(area)
        heights = range(side // 2, 2 * side) if is_named else [side] * (side * side == area)
        for height in heights:
            if height and area % height == 0 and min(height, area // height) >= _SHORTEST_FLAT_SIDE:
                for is_first in (False, True)[:channels]:
                    yield Grid(height, area // height, channels, is_first)


def _black_and_white(sample: Floats) -> tuple[float, float]:
    """One scale for all rows, so that a dark picture stays dark."""
    low, high = float(sample.min()), float(sample.max())
    for black, white in ((0, 1), (0, 255), (-1, 1)):
        # Resampling overshoots a little.
        slack = 0.02 * (white - black)
        if black - slack <= low and high <= white + slack and high - black > (white - black) / 2:
            return (black, white) if black == 0 or low < -0.6 else (low, high)
    # A pixel that is seldom lit has huge values once it is standardised.
    ends = np.quantile(sample, [0.002, 0.998])
    darkest, lightest = (low, high) if ends[0] == ends[1] else map(float, ends)
    return min(0, darkest), lightest
