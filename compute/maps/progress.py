"""How long computations say where they are."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Hears the share of the work that is done. It may raise, to stop the work."""


def unheard(_share: float) -> None:
    return


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))
