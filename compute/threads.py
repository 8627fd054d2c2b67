"""Threads for compiled loops that release the GIL.

Unlike OpenMP's, they do not spin, so they stay quick on busy cores.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Self

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

_MOST_THREADS = 16


@cache
def cores() -> int:
    return int(min(cpu_count(), _MOST_THREADS))


def one_blas_thread() -> AbstractContextManager[object]:
    """For products inside a crew, and for results that must not depend on the number of cores."""
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit


@cache
def _libraries() -> ThreadpoolController:
    # Finding them takes longer than a small search, so it is done once, with scipy's loaded too.
    import scipy.linalg  # noqa: F401

    return ThreadpoolController()


class ThreadPool:
    """The calling thread and some helpers. No result may depend on who does which piece."""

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
