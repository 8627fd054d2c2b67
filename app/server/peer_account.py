"""Which account of this machine is at the other end of a connection. Only Linux says."""

import ipaddress
import os
import platform
import socket
import sys
from contextlib import suppress
from pathlib import Path

_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
_ROOT = 0


def can_tell_accounts(listener: socket.socket) -> bool:
    """Under WSL, all of Windows arrives through one relay, or with no entry at all."""
    if sys.platform != "linux" or "microsoft" in platform.release().lower():
        return False
    anywhere = "::" if listener.family == socket.AF_INET6 else "0.0.0.0"
    return _account_of(listener.getsockname()[:2], (anywhere, 0)) == os.geteuid()


def is_of_the_owner(connection: socket.socket) -> bool:
    """Or of root, who can read the workspace anyway, and runs the tunnels into containers."""
    try:
        theirs, ours = connection.getpeername()[:2], connection.getsockname()[:2]
    except OSError:
        return False
    return _account_of(theirs, ours) in (os.geteuid(), _ROOT)


def _account_of(local: tuple[str, int], remote: tuple[str, int]) -> int | None:
    ends = [_spellings(*local), _spellings(*remote)]
    for table in _TABLES:
        with suppress(OSError), table.open() as lines:
            for fields in map(str.split, lines):
                # A socket that its process has closed has no inode, and is listed as root's.
                if fields[1] in ends[0] and fields[2] in ends[1] and fields[9] != "0":
                    return int(fields[7])
    return None


def _spellings(host: str, port: int) -> set[str]:
    """The tables have 32-bit words in the machine's byte order. Java speaks IPv4 through IPv6."""
    address = ipaddress.ip_address(host)
    forms = [address, *([ipaddress.ip_address(f"::ffff:{host}")] if address.version == 4 else [])]
    return {
        "".join(f"{word:08X}" for word in memoryview(form.packed).cast("I")) + f":{port:04X}"
        for form in forms
    }
