"""Start mapcheck as a user does."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def serving(
    home,
    *words,
    program=(sys.executable, "-m", "mapcheck", "--no-browser", "--port", "0"),
    **options,
):
    """Yields the process and its address."""
    environment = {**os.environ, "MAPCHECK_HOME": str(home)}
    command = [*map(str, program), *map(str, words)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=environment, **options
    ) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("mapcheck is running at "), line
            yield process, line.split()[-1]
        finally:
            process.terminate()
            process.wait(60)
