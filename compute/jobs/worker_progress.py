"""How a task on a worker tells the server where it is, and learns that it should stop."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from distributed import get_worker
from distributed.utils import sync

from mapcheck.compute.arrays import Floats
from mapcheck.compute.jobs.scatter import MissingOnWorker, WorkerCopies
from mapcheck.compute.sampling import ROWS_OF_A_FRAME, sampled_rows

TOPIC = "mapcheck-progress"
_SECONDS_BETWEEN_REPORTS = 0.1
# The server and the browser may draw each frame on the very cores that fit the map.
_SECONDS_BETWEEN_FRAMES = 0.25
# A frame takes time to make, in proportion to the rows.
_SECONDS_PER_FRAME_ROW = 4e-6
# numba's parallel code is not safe to enter from two threads, which a team's workers may have.
_ONE_AT_A_TIME = threading.Lock()


class AbandonedError(Exception):
    """Nobody waits for this result any more."""


class WorkerProgress:
    """Call it with the share that is done."""

    def __init__(self) -> None:
        self._worker = get_worker()
        self._key = self._worker.get_current_task()
        self._next_share = self._next_frame = 0.0
        self._announce_start()

    def __call__(self, share: float) -> None:
        if self._is_cancelled():
            raise AbandonedError
        if time.monotonic() > self._next_share:
            self._next_share = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            self._send(share=float(share))

    def frame(self, coords_now: Callable[[], Floats]) -> None:
        if time.monotonic() > self._next_frame:
            coords = coords_now()
            pause = max(_SECONDS_BETWEEN_FRAMES, len(coords) * _SECONDS_PER_FRAME_ROW)
            self._next_frame = time.monotonic() + pause
            self._send(frame=as_frame(coords))

    def reporting_compiles(self) -> AbstractContextManager[None]:
        """numba sends these events only for code that is not in its cache."""
        from numba.core import event

        send = self._send

        class Counter(event.Listener):
            count = 0

            def on_start(self, _event: event.Event) -> None:
                self.count += 1
                send(share=None, compiled=self.count)

            def on_end(self, _event: event.Event) -> None:
                return

        listening: AbstractContextManager[None] = event.install_listener("numba:compile", Counter())
        return listening

    def _is_cancelled(self) -> bool:
        """dask only marks a running task, in a private place. Without that, it runs to its end."""
        try:
            return bool(self._worker.state.tasks[self._key].state == "cancelled")
        except (AttributeError, KeyError):
            return False

    def _announce_start(self) -> None:
        """Waits until the scheduler has it, as other reports go in batches that a crash loses.

        The server tells by this one whether a task was running when its worker died.
        """
        message = {"key": self._key, "share": None}
        sync(self._worker.loop, self._worker.scheduler.log_event, topic=TOPIC, msg=message)

    def _send(self, **news: Any) -> None:
        self._worker.log_event(TOPIC, {"key": self._key, **news})


def as_frame(coords: Floats) -> bytes:
    """x and y in turn, as 16-bit integers, of the sample of rows that frames show."""
    coords = coords[sampled_rows(len(coords), ROWS_OF_A_FRAME)]
    centred = coords - (coords.min(axis=0) + coords.max(axis=0)) / 2
    scaled = centred * (np.iinfo(np.int16).max / (np.abs(centred).max() or 1))
    return bytes(scaled.astype("<i2").tobytes())


def run_on_worker(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a task's function, telling the server how it is getting on."""
    values = [value.value() if isinstance(value, WorkerCopies) else value for value in arguments]
    if missing := [value for value in values if isinstance(value, MissingOnWorker)]:
        return missing[0]
    with _ONE_AT_A_TIME:
        progress = WorkerProgress()
        with progress.reporting_compiles():
            return function(*values, progress)
