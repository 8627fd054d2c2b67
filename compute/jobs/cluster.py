"""The dask cluster: warm local workers, or a team's own scheduler."""

import asyncio
import json
import logging
import os
import ssl
import subprocess
import sys
import threading
import time
from concurrent import futures
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

import dask.config
import psutil
from distributed import Client, LocalCluster, Security
from distributed.comm.core import connect
from distributed.system import MEMORY_LIMIT

from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.jobs.lanes import WORKER_LANES, Lane

log = logging.getLogger(__name__)

_CORES_PER_FITTING_WORKER = 4
_BYTES_PER_FITTING_WORKER = 4 << 30
_MOST_FITTING_WORKERS = 4
_OWN_PROCESS_GROUP: dict[str, Any]
if sys.platform == "win32":
    _OWN_PROCESS_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OWN_PROCESS_GROUP = {"process_group": 0}
_SECONDS_BEFORE_RESTART = 1.0
_SECONDS_TO_FIND_A_WORKER, _SECONDS_TO_CONNECT = 120, 10


@dataclass(frozen=True)
class Remote:
    """A team's scheduler. Without the files, dask's own configuration gives any TLS."""

    address: str
    tls_ca: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None


class Cluster:
    def __init__(self, remote: Remote | None = None) -> None:
        self.is_local = remote is None
        with ExitStack() as stack:
            self.client = _connect(remote) if remote else _start_local(stack)
            stack.callback(self.client.close)
            self._stack = stack.pop_all()
        self._first_stream = self._stream

    @property
    def _stream(self) -> object:
        """A private part of dask. Without it, a new scheduler shows only when a task fails."""
        return getattr(self.client, "scheduler_comm", None)

    @property
    def is_up(self) -> bool:
        """A client that has joined a scheduler again has lost its data and its subscriptions."""
        return self.client.status == "running" and self._stream is self._first_stream

    def has_no_workers(self) -> bool:
        """As far as the scheduler says in time."""
        with suppress(AttributeError, OSError, RuntimeError, futures.CancelledError):
            if scheduler := self.client.scheduler:
                return not self.client.sync(scheduler.ncores, callback_timeout=2)
        return False

    def why_not_ready(self) -> str:
        """Blank if every kind of task has a worker."""
        try:
            asked = self.client.scheduler.identity  # type: ignore[union-attr]
            workers = self.client.sync(asked, n_workers=-1, callback_timeout=2)["workers"]
        except (AttributeError, OSError, RuntimeError, futures.CancelledError):
            return "The dask scheduler is not answering."
        if not self.is_local:
            return "" if workers else "The dask cluster has no workers."
        lanes = {lane for worker in workers.values() for lane in worker["resources"]}
        return "" if lanes.issuperset(WORKER_LANES) else "A worker is starting."

    def placement(self, lane: Lane) -> dict[str, Any]:
        return {"resources": {lane: 1}} if self.is_local else {}

    def worker_of(self, lane: str) -> str:
        deadline = time.monotonic() + _SECONDS_TO_FIND_A_WORKER
        while time.monotonic() < deadline:
            for address, worker in self.client.scheduler_info(n_workers=-1)["workers"].items():
                if lane in worker["resources"]:
                    return str(address)
            time.sleep(0.05)
        raise InputError("No worker has started; the server's log may say why.")

    def close(self) -> None:
        self._stack.close()


def _connect(remote: Remote) -> Client:
    address, is_tls = quoted(remote.address), remote.address.startswith("tls://")
    files = {
        "tls_ca_file": remote.tls_ca,
        "tls_client_cert": remote.tls_cert,
        "tls_client_key": remote.tls_key,
    }
    given: dict[str, Any] = {name: path for name, path in files.items() if path}
    if unreadable := [path for path in given.values() if not os.access(path, os.R_OK)]:
        raise InputError(f"Cannot read {quoted(unreadable[0])}, which the scheduler's TLS needs.")
    if given and not is_tls:
        raise InputError(f"With TLS files, the scheduler {address} should start with tls://.")
    try:
        security = Security(require_encryption=is_tls or None, **given)
        try:
            how = security.get_connection_args("client")
        except ssl.SSLError:
            raise InputError("The TLS files should be PEM, with a key that fits.") from None
        asyncio.run(asyncio.wait_for(_greet(remote.address, how), _SECONDS_TO_CONNECT))
        return Client(
            remote.address, timeout=_SECONDS_TO_CONNECT, set_as_default=False, security=security
        )
    except InputError:
        raise
    except (OSError, ValueError, TypeError):
        advice = "Check --tls-ca, --tls-cert and --tls-key, start it," if is_tls else "Start it,"
        raise InputError(
            f"No dask scheduler answers at {address}. {advice} or leave out --scheduler."
        ) from None


async def _greet(address: str, how: dict[str, Any]) -> None:
    """A client would wait for ever on a port that is open but is not dask's."""
    await (await connect(address, **how)).close()


def _start_local(stack: ExitStack) -> Client:
    # Started first, so that they import while the scheduler starts.
    cores = (os.cpu_count() or 1) // _CORES_PER_FITTING_WORKER
    more = min(cores, MEMORY_LIMIT // _BYTES_PER_FITTING_WORKER, _MOST_FITTING_WORKERS) - 1
    workers = [_LocalWorker(lane) for lane in WORKER_LANES]
    workers += [_LocalWorker("fitting") for _ in range(more)]
    for worker in workers:
        stack.callback(worker.stop)

    # Whoever reaches a scheduler can run code on it, so only holders of this key may.
    security = Security.temporary()
    settings = {
        # A task that crashes its worker would only crash the next.
        "distributed.scheduler.allowed-failures": 0,
        # It keeps so many past events, and ours carry frames.
        "distributed.admin.low-level-log-length": 50,
        # Its status pages take no TLS, so any user of the machine could read them.
        "distributed.scheduler.http.routes": [],
        # It would drop a worker's copy of the data between two tasks.
        "distributed.scheduler.active-memory-manager.start": False,
    }
    with dask.config.set(settings):
        cluster = LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            protocol="tls://",
            security=security,
            silence_logs=logging.CRITICAL,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        )
    stack.callback(cluster.close)
    fields = ("require_encryption", "tls_ca_file", "tls_worker_key", "tls_worker_cert")
    credentials = {name: getattr(security, name) for name in fields}
    for worker in workers:
        worker.join({"scheduler": cluster.scheduler_address, "security": credentials})
        stack.callback(worker.stop)
    return Client(cluster, set_as_default=False)


class _LocalWorker:
    """One worker process, started again if it dies.

    dask's own nanny would import the user's script again, which runs `show` a second time in any
    script without a `__main__` guard.
    """

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._process = self._spawn()

    def join(self, orders: dict[str, Any]) -> None:
        line = json.dumps({**orders, "lane": self._lane, "server": os.getpid()}).encode() + b"\n"
        threading.Thread(target=self._supervise, args=(line,), daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
            self._process.kill()
        self._process.wait()
        self._close_input()

    def _spawn(self) -> subprocess.Popen[bytes]:
        inherited = {name: value for name, value in os.environ.items() if name != "MAPCHECK_SECRET"}
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "mapcheck.compute.jobs.worker"],
            stdin=subprocess.PIPE,
            bufsize=0,
            env={"OMP_WAIT_POLICY": "passive", **inherited},
            # Ctrl-C is for the server, which then stops its workers in order.
            **_OWN_PROCESS_GROUP,
        )
        if psutil.POSIX:
            # The page comes first, then the first picture, then the long fits.
            yielding = 4 if self._lane == "quick" else 10
            with suppress(psutil.Error):
                psutil.Process(process.pid).nice(psutil.Process().nice() + yielding)
        return process

    def _supervise(self, orders: bytes) -> None:
        while True:
            assert self._process.stdin is not None
            with suppress(OSError, ValueError):
                self._process.stdin.write(orders)
            status = self._process.wait()
            self._close_input()
            self._stopping.wait(_SECONDS_BEFORE_RESTART)
            with self._lock:
                if self._stopping.is_set():
                    return
                log.warning(
                    "A %s worker ended with status %s; starting another.", self._lane, status
                )
                self._process = self._spawn()

    def _close_input(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()
