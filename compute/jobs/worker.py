"""A local worker process. It lives as long as its standard input stays open."""

import asyncio
import faulthandler
import json
import logging
import os
import sys
import threading

import dask.config
from distributed import Security, Worker

# The scheduler drops a worker after five silent minutes, which would leave its lane with none.
_SECONDS_STUCK = 180


async def _exit_if_stuck() -> None:
    """Logs where each thread stands and ends the process, so that the server starts another."""
    while True:
        faulthandler.dump_traceback_later(_SECONDS_STUCK, exit=True)
        await asyncio.sleep(5)


def _exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


async def _work() -> None:
    orders = json.loads(sys.stdin.readline() or sys.exit())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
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
