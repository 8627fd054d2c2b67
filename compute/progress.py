"""How long computations say where they are."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from mapcheck.compute.arrays import Floats, Matrix

Progress = Callable[[float], None]
"""Hears the share of the work that is done. It may raise, to stop the work."""
Stage = Callable[[str], AbstractContextManager[Progress]]
"""Is told what begins, and gives something to hear its progress."""
Watch = Callable[[Matrix], None]
"""Sees a map as it settles. The array is overwritten afterwards."""
Frames = Callable[[Callable[[], Floats]], None]
"""Is offered each step of a map, as a function to call for those that it wants."""


def no_progress(_news: object) -> None:
    return


def no_stage(_doing: str) -> AbstractContextManager[Progress]:
    return nullcontext(no_progress)


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))
