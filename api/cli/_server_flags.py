"""The settings of a server. Each is a flag, and a variable that the flag overrides."""

import argparse
import os
from typing import Any

from mapcheck.cli._flags import EXACT
from mapcheck.compute.errors import InputError, quoted

_LEVELS = ("debug", "info", "warning", "error")
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def add_server_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("serving (also as MAPCHECK_HOST, MAPCHECK_PORT and so on)")

    def add(flag: str, does: str, default: Any = None, **details: Any) -> None:
        given = os.environ.get(_variable(flag), "").strip()
        group.add_argument(flag, help=does, default=given or default, **details)

    def switch(flag: str, does: str) -> None:
        given = os.environ.get(_variable(flag), "").strip().lower() or "no"
        if given not in (*_YES, *_NO):
            raise InputError(f"{_variable(flag)} is {quoted(given)}, but it should be 1 or 0.")
        group.add_argument(flag, help=does, action="store_true", default=given in _YES)

    add("--host", "address to listen on; any but loopback needs sign-in", "127.0.0.1")
    add("--port", "default: 8050, or a free one if that is taken", type=_port)
    switch("--no-browser", "do not open a browser")
    add("--url-prefix", "serve under this path", "/", metavar="PATH")
    add("--allowed-hosts", "other names by which it is reached", metavar="A,B")
    add("--user-header", "sign in by this header, such as X-Forwarded-User", metavar="NAME")
    add("--trusted-proxy", "the addresses or networks that may send it", metavar="A,B")
    add("--scheduler", "run the fits on this dask cluster", metavar="ADDRESS")
    add("--tls-ca", "for a tls:// scheduler: its certificate authority", metavar="FILE")
    add("--tls-cert", "our certificate", metavar="FILE")
    add("--tls-key", "our key, unless the certificate's file has it", metavar="FILE")
    add("--log-level", "debug, info, warning (default) or error", "warning", type=_level)
    switch("--exact", EXACT)


def _variable(flag: str) -> str:
    return f"MAPCHECK_{flag[2:].upper().replace('-', '_')}"


def _port(given: str) -> int:
    try:
        return int(given)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{quoted(given)} (or MAPCHECK_PORT) is no number"
        ) from None


def _level(given: str) -> str:
    if given.lower() not in _LEVELS:
        raise argparse.ArgumentTypeError(f"{quoted(given)} should be one of {', '.join(_LEVELS)}")
    return given.lower()
