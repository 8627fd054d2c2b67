"""The command line. Each command is the module of its name, with `add_arguments` and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from mapcheck.compute.errors import InputError
from mapcheck.compute.garbage import spare_the_collector
from mapcheck.compute.maps.lazy_numba import allow_lazy_compilation

_COMMANDS = {
    "serve": "open the dashboard, on FILE or on an example",
    "inspect": "say how FILE is read",
    "score": "fit maps of FILE and score them",
    "tune": "recommend a method and its settings for FILE",
    "islands": "judge the islands of a map, or the groups of a column",
    "labels": "list the rows whose neighbours carry another label",
    "compare": "say which of two spaces of the same rows suits a label better",
    "check": "run a claim through the gate; exit 1 unless supported",
    "replay": "run a card again; exit 1 unless it comes out alike",
    "cards": "list, export or import the cards of the workspace",
    "summary": "write one slide: PowerPoint, PNG or SVG",
    "report": "write one HTML file that works offline",
    "datasets": "list the datasets of the workspace, or delete one",
    "lab": "run the four teaching examples, with their controls",
}
# A replay is worth something only if it is worked out anew.
_CACHING = ("score", "islands", "labels", "compare", "check", "summary", "report")


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        # Threads that spin while they wait are many times slower on busy cores.
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
        allow_lazy_compilation()
        spare_the_collector()
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        meant = get_close_matches(words[0], _COMMANDS, 1, 0.75) if words else []
        if meant and "." not in words[0] and not Path(words[0]).exists():
            print(f"mapcheck: There is no command {words[0]!r}. Try {meant[0]}.", file=sys.stderr)
            return 2
        words.insert(0, "serve")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A column name must not crash a terminal that cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parser(words[0]).parse_args(words)
        status = int(_module_of(options.command).run(options) or 0)
        # Now, while a closed pipe can still be caught.
        sys.stdout.flush()
        return status
    except InputError as error:
        print(f"mapcheck: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would try again to write at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _parser(chosen: str) -> argparse.ArgumentParser:
    """Only the chosen command is imported, as each takes a while."""
    # No abbreviations: a later flag could make one ambiguous, and break a script.
    parser = _Parser(
        prog="mapcheck",
        description="Tells whether what a 2-D map of data shows is true. "
        "`mapcheck [FILE]` is short for `mapcheck serve [FILE]`.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"mapcheck {version('mapcheck')}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, does in _COMMANDS.items():
        command = commands.add_parser(name, help=does, description=does, allow_abbrev=False)
        if name != "serve":
            command.add_argument("--json", action="store_true", help="print one JSON document")
        if name in _CACHING:
            anew = "work everything out anew, and keep no results"
            command.add_argument("--no-cache", action="store_true", help=anew)
        if name == chosen:
            _module_of(name).add_arguments(command)
    return parser


def _module_of(command: str) -> Any:
    return import_module(f"mapcheck.cli.{command}")
