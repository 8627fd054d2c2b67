"""Each row's own kernel width, by bisection. t-SNE and UMAP differ only in what it must reach."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mapcheck.compute.arrays import Floats, Singles
from mapcheck.compute.threads import ThreadPool

# Of the rate, in doublings from that of the row's mean gap.
_LOWEST, _HIGHEST = -14, 50
_HALVINGS = 20
# exp is many times slower where its result is subnormal.
_LEAST_EXPONENT = -60
_CELLS_PER_BLOCK = 1 << 16

Spread = Callable[[Singles, Singles], Singles]
"""Of each row, from its weights and their logarithms. It falls as the rate rises."""


def decay_rates(gaps: Floats, spread: Spread, wanted: float) -> Floats:
    """For each row, the rate at which the weights exp(-rate * gap) have the wanted spread."""
    rates = np.empty(len(gaps))

    def solve(block: slice) -> None:
        unit = gaps[block].mean(axis=1)
        unit[unit == 0] = 1
        # A row to a column, so that sums run along whole lines of memory.
        falls = np.ascontiguousarray(-gaps[block].T / unit, np.float32)
        logs, weights = np.empty_like(falls), np.empty_like(falls)
        power = np.full(len(unit), (_LOWEST + _HIGHEST) / 2, np.float32)
        for halving in range(2, _HALVINGS + 2):
            np.multiply(falls, np.exp2(power), out=logs)
            np.exp(np.maximum(logs, _LEAST_EXPONENT, out=logs), out=weights)
            step = np.float32((_HIGHEST - _LOWEST) / 2**halving)
            power += np.where(spread(weights, logs) > wanted, step, -step)
        rates[block] = np.exp2(power.astype(float)) / unit

    lines = max(1, _CELLS_PER_BLOCK // gaps.shape[1])
    with ThreadPool() as pool:
        pool.run([partial(solve, slice(n, n + lines)) for n in range(0, len(gaps), lines)])
    return rates
