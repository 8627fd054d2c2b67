"""The command line: its grammar, and how it ends."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from mapcheck.compute.errors import InputError
from mapcheck.compute.maps.methods import (
    DEFAULT_K,
    DEFAULT_MIN_DIST,
    DEFAULT_N_NEIGHBORS,
    DEFAULT_PERPLEXITY,
)

_COMMANDS = ("serve", "inspect", "score")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        words.insert(0, "serve")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A column name must not crash a terminal that cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parser().parse_args(words)
        from mapcheck import commands

        getattr(commands, options.command)(options)
    except InputError as error:
        print(f"mapcheck: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _parser() -> argparse.ArgumentParser:
    # No abbreviations: a later flag could make one ambiguous, and break a script.
    parser = _Parser(
        prog="mapcheck",
        description="Tells whether what a 2-D map of data shows is true. "
        "`mapcheck [FILE]` is short for `mapcheck serve [FILE]`.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"mapcheck {version('mapcheck')}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, does: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=does, description=does, allow_abbrev=False)
        _add_file_options(sub, optional=name == "serve")
        return sub

    add = command("serve", "open the dashboard, on FILE or on an example").add_argument
    add("--host", default="127.0.0.1", help="address to listen on; others need MAPCHECK_SECRET")
    add("--port", type=int, help="default: 8050, or a free one if that is taken")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--url-prefix", default="/", metavar="PATH", help="serve under this path")
    add("--scheduler", metavar="ADDRESS", help="run the fits on this dask cluster")

    add = command("inspect", "say how FILE is read").add_argument
    add("--json", action="store_true", help="print one JSON document")

    add = command("score", "fit maps of FILE and score them").add_argument
    add("--method", help="any of pca,tsne,umap (default: all three, or none with --map)")
    add("--k", type=int, help=f"neighbourhood size (default: {DEFAULT_K})")
    add("--perplexity", type=float, help=f"for t-SNE (default: {DEFAULT_PERPLEXITY})")
    add("--n-neighbors", type=int, metavar="N", help=f"for UMAP (default: {DEFAULT_N_NEIGHBORS})")
    add("--min-dist", type=float, metavar="D", help=f"for UMAP (default: {DEFAULT_MIN_DIST})")
    add("--init", help="start of t-SNE and UMAP: pca (default), random or library")
    add("--out", metavar="FILE", help="write coordinates and per-row errors as CSV")
    add("--json", action="store_true", help="print one JSON document")
    return parser


def _add_file_options(parser: argparse.ArgumentParser, optional: bool) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?" if optional else None, help="a table")
    add = parser.add_argument_group("reading FILE").add_argument
    add("--meta", metavar="FILE", help="annotations, joined by id or else by position")
    add("--features", action="append", default=[], metavar="A,B", help="use only these columns")
    add("--exclude", action="append", default=[], metavar="A,B", help="do not use these columns")
    add("--transpose", action="store_true", help="the file has one column for each row")
    add("--scale", help="none, standard, robust or unit (default: chosen from the data)")
    add("--metric", help="euclidean, cosine, manhattan, correlation or chebyshev")
    add("--seed", type=int, default=0, help="for t-SNE and UMAP (default: 0)")
    add("--map", metavar="XCOL,YCOL", help="your own map, in two columns of either file")
