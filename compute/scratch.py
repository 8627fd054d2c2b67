"""Temporary folders that name their process, so that those of a killed one can be cleared."""

import re
import socket
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import psutil

_IN_TEMP, _ELSEWHERE = "mapcheck-scratch-", ".draft-"
_MAKER = re.compile(r"-on([0-9a-f]{8})-by(\d+)-")
# Of the clocks that time a process and a file.
_SECONDS_OF_SLACK = 2


def scratch_folder(within: Path | None = None) -> "tempfile.TemporaryDirectory[str]":
    prefix = f"{_ELSEWHERE if within else _IN_TEMP}on{_machine()}-by{psutil.Process().pid}-"
    return tempfile.TemporaryDirectory(dir=within, prefix=prefix)


def scratch_folders(within: Path | None = None) -> list[Path]:
    if within:
        return list(within.glob(f"{_ELSEWHERE}*"))
    return list(Path(tempfile.gettempdir()).glob(f"{_IN_TEMP}*"))


def is_abandoned(folder: Path) -> bool:
    """False for that of another machine, which may well be in use."""
    maker = _MAKER.search(folder.name)
    if not maker or maker[1] != _machine():
        return False
    with suppress(OSError, psutil.AccessDenied):
        try:
            began = psutil.Process(int(maker[2])).create_time()
        except psutil.NoSuchProcess:
            return True
        # The number has gone to a new process, as it does at each start of a container.
        return began > folder.stat().st_mtime + _SECONDS_OF_SLACK
    return False


def _machine() -> str:
    return f"{zlib.crc32(socket.gethostname().encode()):08x}"
