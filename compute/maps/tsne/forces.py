"""Compiled inner loops of t-SNE, in single precision.

The similarity of two points at squared distance s is w = 1 / (1 + s). Its near part is w t^4, where
t = max(0, 1 - (1 + s) * falloff); the rest is smooth enough for a coarse mesh. With a falloff of 0
the near part is all of it.
"""

import numpy as np
from numba import njit

from mapcheck.compute.arrays import Floats, Ints, Ints32, Singles

_compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_ONE, _ZERO = np.float32(1), np.float32(0)
# Loops are padded to this, as their last few steps would cost more than all the vectorised ones.
_LANES = 16
_FAR_AWAY = np.float32(1e12)
_MOMENTUM, _LONGEST_STEP = np.float32(0.8), np.float32(5)
_GAIN_RISE, _GAIN_FALL, _LEAST_GAIN = np.float32(0.2), np.float32(0.8), np.float32(0.01)


@_compiled
def attract(
    starts: Ints, others: Ints32, p: Singles, xy: Singles, first: int, last: int, pull: Singles
) -> None:
    """The sum of p w (y_i - y_j) over each point's neighbours, which come as a CSR matrix."""
    longest = 0
    for point in range(first, last):
        longest = max(longest, starts[point + 1] - starts[point])
    # One load fetches both coordinates.
    pairs, fetched = xy.reshape(-1).view(np.int64), np.empty(longest, np.int64)
    there = fetched.view(np.float32)
    for point in range(first, last):
        listed = others[starts[point] : starts[point + 1]]
        weights = p[starts[point] : starts[point + 1]]
        for n in range(len(listed)):
            fetched[n] = pairs[np.uint32(listed[n])]
        x, y, sum_x, sum_y = xy[point, 0], xy[point, 1], _ZERO, _ZERO
        for n in range(len(listed)):
            dx, dy = x - there[np.uint64(2 * n)], y - there[np.uint64(2 * n + 1)]
            force = weights[n] / (_ONE + dx * dx + dy * dy)
            sum_x += force * dx
            sum_y += force * dy
        pull[point, 0], pull[point, 1] = sum_x, sum_y


@_compiled
def sort_into_cells(
    xy: Singles, corner: Floats, side: float, across: int, order: Ints32, starts: Ints, by: Singles
) -> None:
    """`by` gets x and y in the order of the cells, which go row by row. `starts` comes zeroed."""
    cells = np.empty(len(xy), np.int32)
    for point in range(len(xy)):
        column = min(int((xy[point, 0] - corner[0]) / side), across - 1)
        row = min(int((xy[point, 1] - corner[1]) / side), across - 1)
        cells[point] = row * across + column
        starts[cells[point] + 2] += 1
    for cell in range(2, len(starts)):
        starts[cell] += starts[cell - 1]
    for point in range(len(xy)):
        place = starts[cells[point] + 1]
        starts[cells[point] + 1] += 1
        order[place], by[0, place], by[1, place] = point, xy[point, 0], xy[point, 1]


@_compiled
def repel_near(
    by: Singles,
    order: Ints32,
    starts: Ints,
    across: int,
    falloff: np.float32,
    first: int,
    last: int,
    push: Singles,
) -> None:
    """The near part of the force and of the sum of w, for places `first` to `last` of the order."""
    xs, ys = np.empty(len(order) + _LANES, np.float32), np.empty(len(order) + _LANES, np.float32)
    steepness = np.float32(4) * falloff
    for cell in range(across * across):
        begin, end = max(first, starts[cell]), min(last, starts[cell + 1])
        if begin >= end:
            continue
        row, column, count = cell // across, cell % across, 0
        for line in range(max(row - 1, 0), min(row + 2, across)):
            left = starts[line * across + max(column - 1, 0)]
            span = starts[line * across + min(column + 2, across)] - left
            for n in range(span):
                xs[np.uint64(count + n)] = by[0, np.uint64(left + n)]
                ys[np.uint64(count + n)] = by[1, np.uint64(left + n)]
            count += span
        while count % _LANES:
            xs[count] = ys[count] = _FAR_AWAY
            count += 1
        for place in range(begin, end):
            x, y, sum_x, sum_y, total = by[0, place], by[1, place], _ZERO, _ZERO, _ZERO
            for n in range(count):
                dx, dy = x - xs[n], y - ys[n]
                inverse = _ONE + dx * dx + dy * dy
                w, t = _ONE / inverse, max(_ONE - inverse * falloff, _ZERO)
                cubed = w * t * t * t
                force = cubed * (w * t + steepness)
                total += cubed * t
                sum_x += force * dx
                sum_y += force * dy
            point = order[place]
            push[point, 0], push[point, 1], push[point, 2] = sum_x, sum_y, total


@_compiled
def _spline(u: float) -> tuple[float, float, float, float]:
    """The cubic B-spline's weights on the four nodes around a point."""
    v = 1 - u
    return v * v * v / 6, (u / 2 - 1) * u * u + 2 / 3, (v / 2 - 1) * v * v + 2 / 3, u * u * u / 6


@_compiled
def _slopes(u: float) -> tuple[float, float, float, float]:
    v = 1 - u
    return -v * v / 2, (1.5 * u - 2) * u, (2 - 1.5 * v) * v, u * u / 2


@_compiled
def spread(xy: Singles, corner: Floats, spacing: float, mesh: Floats) -> None:
    for point in range(len(xy)):
        x, y = (xy[point, 0] - corner[0]) / spacing, (xy[point, 1] - corner[1]) / spacing
        i, j = int(x), int(y)
        along_x, along_y = _spline(x - i), _spline(y - j)
        for a in range(4):
            for b in range(4):
                mesh[np.uint64(i + a), np.uint64(j + b)] += along_x[a] * along_y[b]


@_compiled
def repel_far(xy: Singles, corner: Floats, spacing: float, field: Singles, push: Singles) -> None:
    """Read the far part of the sum of w off the mesh. The force is minus half its gradient."""
    for point in range(len(xy)):
        x, y = (xy[point, 0] - corner[0]) / spacing, (xy[point, 1] - corner[1]) / spacing
        i, j = int(x), int(y)
        along_x, along_y = _spline(x - i), _spline(y - j)
        slope_x, slope_y = _slopes(x - i), _slopes(y - j)
        total = rise_x = rise_y = 0.0
        for a in range(4):
            level = rise = 0.0
            for b in range(4):
                node = field[np.uint64(i + a), np.uint64(j + b)]
                level += node * along_y[b]
                rise += node * slope_y[b]
            total += along_x[a] * level
            rise_x += slope_x[a] * level
            rise_y += along_x[a] * rise
        push[point, 0], push[point, 1] = -rise_x / (2 * spacing), -rise_y / (2 * spacing)
        push[point, 2] = total


@_compiled
def bounds_of(xy: Singles, corner: Floats) -> float:
    """Write the lower left corner, and return the longer side."""
    left = right = xy[0, 0]
    bottom = top = xy[0, 1]
    for point in range(len(xy)):
        left, right = min(left, xy[point, 0]), max(right, xy[point, 0])
        bottom, top = min(bottom, xy[point, 1]), max(top, xy[point, 1])
    corner[0], corner[1] = left, bottom
    return float(max(right - corner[0], top - corner[1]))


@_compiled
def combine(
    pull: Singles, exaggeration: np.float32, near: Singles, far: Singles, slopes: Singles
) -> None:
    # Each point has met itself, at w = 1.
    total = -float(len(pull))
    for point in range(len(pull)):
        total += np.float64(near[point, 2]) + far[point, 2]
    share = np.float32(1 / max(total, 1e-12))
    for point in range(len(pull)):
        for axis in range(2):
            push = near[point, axis] + far[point, axis]
            slopes[point, axis] = exaggeration * pull[point, axis] - share * push


@_compiled
def descend(xy: Singles, slopes: Singles, steps: Singles, gains: Singles, rate: np.float32) -> None:
    """A coordinate's gain grows while it keeps going downhill. The map is centred afterwards."""
    slope, step, gain = slopes.reshape(-1), steps.reshape(-1), gains.reshape(-1)
    for n in range(len(step)):
        is_downhill = (step[n] > 0) != (slope[n] > 0)
        gain[n] = gain[n] + _GAIN_RISE if is_downhill else gain[n] * _GAIN_FALL + _LEAST_GAIN
        step[n] = _MOMENTUM * step[n] - rate * gain[n] * slope[n]
    at, sum_x, sum_y = xy.reshape(-1), 0.0, 0.0
    for point in range(len(xy)):
        x, y = 2 * point, 2 * point + 1
        shrink = _LONGEST_STEP / max(np.sqrt(step[x] * step[x] + step[y] * step[y]), _LONGEST_STEP)
        step[x], step[y] = step[x] * shrink, step[y] * shrink
        sum_x, sum_y = sum_x + at[x] + step[x], sum_y + at[y] + step[y]
    mean_x, mean_y = np.float32(sum_x / len(xy)), np.float32(sum_y / len(xy))
    for point in range(len(xy)):
        at[2 * point] += step[2 * point] - mean_x
        at[2 * point + 1] += step[2 * point + 1] - mean_y
