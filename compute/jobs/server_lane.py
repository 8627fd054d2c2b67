"""Steps that read the user's table, as jobs on the server's own few threads.

The table never goes to a worker, and these steps would hold up a thread that answers the browser.
"""

import threading
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache
from pydantic import BaseModel

from mapcheck.compute.arrays import digest_of
from mapcheck.compute.errors import InputError
from mapcheck.compute.jobs.study import Study
from mapcheck.compute.jobs.task import Task
from mapcheck.compute.progress import no_progress
from mapcheck.compute.storage.cache import key_of

T = TypeVar("T")

_THREADS = 4
# A study's plan can hold several copies of a matrix.
_SLOTS, _SLOTS_OF_A_PLAN = 128, 16
_names: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
_naming = threading.Lock()


@dataclass(frozen=True, eq=False)
class Returned(Generic[T]):
    """What a call gave, or why it refused. Either is worth keeping."""

    _value: Any
    _refusal: str | None = None

    @property
    def value(self) -> T:
        if self._refusal is not None:
            raise InputError(self._refusal)
        found: T = self._value
        return found


def server_task(
    call: Callable[[], T], identity: object, doing: str = "Working"
) -> Task[Returned[T]]:
    """`identity` holds all that the call depends on."""

    def run(_progress: object) -> Returned[T]:
        try:
            return Returned(call())
        except InputError as error:
            return Returned(None, str(error))

    return Task(key_of(_as_json(identity)), Returned, doing, "server", run, ())


class ServerLane:
    """Its results are whole objects, so they stay in memory and never go to the disk."""

    def __init__(self) -> None:
        self._threads = threading.Semaphore(_THREADS)
        self._results = LRUCache[str, Returned[Any]](_SLOTS, _slots_of)
        self._lock = threading.Lock()

    def submit(self, task: Task[Any], is_wanted: Callable[[], bool]) -> Future[Any]:
        """`is_wanted` is asked when the task's turn comes."""
        future: Future[Any] = Future()

        def run() -> None:
            try:
                with self._threads:
                    result = task.function(no_progress) if is_wanted() else None
                if result is not None:
                    with self._lock:
                        self._results[task.key] = result
                future.set_result(result)
            except Exception as error:
                future.set_exception(error)

        # Not a pool's thread, which would hold up the server's exit until it had finished.
        threading.Thread(target=run, daemon=True).start()
        return future

    def result(self, key: str) -> Any:
        with self._lock:
            return self._results.get(key)

    def clear(self) -> None:
        with self._lock:
            self._results.clear()


def _slots_of(result: Returned[Any]) -> int:
    return _SLOTS_OF_A_PLAN if isinstance(result._value, Study) else 1


def _as_json(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Task):
        return value.key
    if isinstance(value, np.ndarray):
        return digest_of(value)
    if isinstance(value, BaseModel):
        return [type(value).__name__, value.model_dump()]
    if isinstance(value, Mapping):
        return _as_json(list(value.items()))
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    # Any other object counts by its identity, for as long as it lives.
    with _naming:
        return _names.setdefault(getattr(value, "__func__", value), uuid.uuid4().hex)
