"""A local worker process. It lives as long as the server that started it."""

import asyncio
import faulthandler
import json
import logging
import os
import sys
import threading
import time
from contextlib import suppress

import dask.config
import psutil
from distributed import Security, Worker

from mapcheck.compute.garbage import spare_the_collector
from mapcheck.compute.maps.lazy_numba import allow_lazy_compilation

# The scheduler drops a worker after five silent minutes, which would leave its lane with none.
_SECONDS_STUCK = 180
_SECONDS_BETWEEN_LOOKS = 0.5


async def _exit_if_stuck() -> None:
    """Logs where each thread stands and ends the process, so that the server starts another."""
    while True:
        faulthandler.dump_traceback_later(_SECONDS_STUCK, exit=True)
        await asyncio.sleep(5)


def _exit_with(server: int) -> None:
    """Not by reading standard input to its end: on Windows that can deadlock an import of scipy."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(server)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(0)


async def _work() -> None:
    orders = json.loads(sys.stdin.readline() or sys.exit())
    threading.Thread(target=_exit_with, args=(orders["server"],), daemon=True).start()
    allow_lazy_compilation()
    spare_the_collector()
    dask.config.set(
        {"distributed.worker.profile.enabled": False, "distributed.worker.http.routes": []}
    )
    async with Worker(
        orders["scheduler"],
        security=Security(**orders["security"]),
        resources={orders["lane"]: 1},
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        nthreads=1,
        # With a limit it would spill users' data to temporary files.
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    ) as worker:
        watch = asyncio.create_task(_exit_if_stuck())
        await worker.finished()
        watch.cancel()


if __name__ == "__main__":
    asyncio.run(_work())
