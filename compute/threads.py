"""Our own threads, and borrowing those of BLAS, OpenMP and numba without changing them for good."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from typing import Any, Generic, Self, TypeVar

from mapcheck.compute.errors import InputError

T = TypeVar("T")

_MOST_THREADS = 16
_IMPORTED_IN = os.getpid()


@cache
def cores() -> int:
    from joblib import cpu_count

    return int(min(cpu_count(), _MOST_THREADS))


def _is_forked() -> bool:
    return os.getpid() != _IMPORTED_IN


def openmp_threads() -> int:
    """After a fork, GNU OpenMP waits for ever on the threads that the parent had."""
    return 1 if _is_forked() else cores()


class SharedContext(Generic[T]):
    """A change to the whole process, made by the first thread in and undone by the last one out.

    If each thread undid its own, the second would take the first one's change for the original.
    """

    def __init__(self, change: Callable[[], AbstractContextManager[T]]) -> None:
        self._change = change
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._lock, self._users, self._undo = threading.Lock(), 0, ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[T]:
        with self._lock:
            if not self._users:
                self._value = self._undo.enter_context(self._change())
            self._users += 1
        try:
            yield self._value
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._undo.close()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For products inside a pool, and for results that must not depend on the number of cores.

    Some builds of BLAS have one limit for the process, and some have one for each thread.
    """
    with _process_wide_limit(), _limit():
        yield


@SharedContext
@contextmanager
def _process_wide_limit() -> Iterator[None]:
    # threadpoolctl lets only the thread that set a limit lift it.
    with ThreadPoolExecutor(1) as keeper:
        undo = ExitStack()
        keeper.submit(lambda: undo.enter_context(_limit())).result()
        try:
            yield
        finally:
            keeper.submit(undo.close).result()


def _limit() -> AbstractContextManager[object]:
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit


@cache
def _libraries() -> Any:
    # Finding them takes longer than a small search, so it is done once, with scipy's loaded too.
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _NumbaState:
    # numba's plainest threading layer aborts the process if two threads enter it.
    lock = threading.RLock()
    is_unusable = False

    @classmethod
    def after_fork(cls) -> None:
        cls.lock, cls.is_unusable = threading.RLock(), _numba_runs_on_openmp()


def _numba_runs_on_openmp() -> bool:
    try:
        return bool(sys.modules["numba"].threading_layer() == "omp")
    except (KeyError, ValueError):
        return False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_NumbaState.after_fork)


@contextmanager
def numba_parallel(threads: int | None = None) -> Iterator[None]:
    """Around a library's parallel numba code. The caller's number of threads is put back."""
    import numba

    if _NumbaState.is_unusable:
        # numba would end the process, and a pool would wait for ever for its result.
        raise InputError(
            "This method cannot run in a process that was forked after OpenMP had started. Make "
            'the pool with multiprocessing.get_context("spawn"), or before the first fit.'
        )
    with _NumbaState.lock:
        before = numba.get_num_threads()
        numba.set_num_threads(threads or before)
        try:
            yield
        finally:
            numba.set_num_threads(before)


class ThreadPool:
    """The calling thread and some helpers, for compiled loops that release the GIL.

    Unlike OpenMP's, they do not spin, so they stay quick on busy cores. No result may depend on
    who does which piece.
    """

    def __init__(self, most: int = _MOST_THREADS) -> None:
        self.size = max(1, min(cores(), most))
        self._helpers = ThreadPoolExecutor(self.size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._helpers.shutdown()

    def run(
        self, pieces: Sequence[Callable[[], object]], hear: Callable[[float], None] | None = None
    ) -> None:
        """`hear` gets the share that has been begun, in this thread. It may raise, to stop."""
        waiting = enumerate(pieces, 1)

        def work(hear: Callable[[float], None] | None = None) -> None:
            try:
                for number, piece in waiting:
                    piece()
                    if hear:
                        hear(number / len(pieces))
            finally:
                for _ in waiting:
                    pass

        helping = [self._helpers.submit(work) for _ in range(min(self.size, len(pieces)) - 1)]
        work(hear)
        for helper in helping:
            if not helper.cancel():
                helper.result()
