"""The time that a search has used."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from mapcheck.compute.progress import Progress

# A first use compiles for minutes. Only this share of the budget is charged for that.
_MOST_COMPILING = 0.5


class OutOfTimeError(Exception):
    """Raised from inside a step, through its `Progress`."""


def uncharged(compiling: float, budget: float) -> float:
    return max(0, compiling - _MOST_COMPILING * budget)


class Stopwatch:
    def __init__(self, budget: float, seconds: float = 0, compiling: float = 0) -> None:
        self.budget, self.compiling, self._start = budget, compiling, monotonic() - seconds

    @property
    def seconds(self) -> float:
        return monotonic() - self._start

    @property
    def charged(self) -> float:
        return self.seconds - uncharged(self.compiling, self.budget)

    @contextmanager
    def noting_compiles(self) -> Iterator[None]:
        """numba sends these events only for code that is not in its cache."""
        from numba.core import event

        watch = self

        class Listener(event.Listener):
            depth, since = 0, 0.0

            def on_start(self, _event: event.Event) -> None:
                self.since = self.since if self.depth else monotonic()
                self.depth += 1

            def on_end(self, _event: event.Event) -> None:
                self.depth -= 1
                watch.compiling += 0 if self.depth else monotonic() - self.since

        with event.install_listener("numba:compile", Listener()):
            yield

    def until(self, deadline: float, progress: Progress) -> Progress:
        """For a step, which it stops at the deadline. `progress` hears the seconds charged."""

        def hear(_share: float) -> None:
            progress(self.charged)
            if self.charged > deadline:
                raise OutOfTimeError

        return hear
