"""What each page waits for, and what it may ask for next."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from mapcheck.compute.jobs.task import Task

# A page asks again several times a second while it waits. Silence means that it has gone.
LEASE_SECONDS = 10.0
# A page that has all it asked for is silent too, so guesses outlast the lease.
_GUESS_SECONDS = 60.0


@dataclass(frozen=True)
class _Lease:
    turn: int
    keys: frozenset[str]
    guesses: deque[Task[Any]]
    since: float
    dataset: str


def keys_in(tasks: Iterable[Task[Any]]) -> frozenset[str]:
    return frozenset(part.key for task in tasks for part in task.with_needs())


class Leases:
    def __init__(self) -> None:
        self._leases: dict[str, _Lease] = {}

    def renew(
        self,
        viewer: str,
        turn: int,
        tasks: Sequence[Task[Any]],
        guesses: Sequence[Task[Any]],
        dataset: str,
    ) -> bool:
        """A request from an earlier turn is refused."""
        if self.is_overtaken(viewer, turn):
            return False
        self._leases[viewer] = _Lease(
            turn, keys_in(tasks), deque(guesses), time.monotonic(), dataset
        )
        return True

    def is_overtaken(self, viewer: str, turn: int) -> bool:
        lease = self._leases.get(viewer)
        return lease is not None and turn < lease.turn

    def end(self, dataset: str) -> None:
        self._leases = {v: lease for v, lease in self._leases.items() if lease.dataset != dataset}

    def wanted(self) -> frozenset[str]:
        now = time.monotonic()
        self._leases = {
            viewer: lease
            for viewer, lease in self._leases.items()
            if now - lease.since < _GUESS_SECONDS
        }
        held = (lease.keys for lease in self._leases.values() if now - lease.since < LEASE_SECONDS)
        return frozenset[str]().union(*held)

    def next_guess(self, is_settled: Callable[[Task[Any]], bool]) -> tuple[Task[Any], str] | None:
        """With its dataset. The page that spoke last goes first."""
        for lease in sorted(self._leases.values(), key=lambda lease: -lease.since):
            while lease.guesses and is_settled(lease.guesses[0]):
                lease.guesses.popleft()
            if lease.guesses:
                return lease.guesses[0], lease.dataset
        return None
