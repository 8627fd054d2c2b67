"""The command line: its grammar, and how it ends."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from mapcheck.cli._server_flags import add_serving_options
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.maps.registry import (
    DEFAULT_K,
    DEFAULT_MIN_DIST,
    DEFAULT_N_NEIGHBORS,
    DEFAULT_PERPLEXITY,
)

# Each is a function of its name in this module, which is imported only then.
_COMMANDS = {
    **dict.fromkeys(("serve", "inspect", "score", "islands", "report", "lab"), "commands"),
    **dict.fromkeys(("check", "replay", "cards"), "cards"),
    "datasets": "datasets",
}
_LABELS_FROM = "of --groups: features (a clustering) or elsewhere (known classes); default: a guess"
_EXACT = "score every row beyond 100,000 too, where the default is an estimate"


def main(argv: Sequence[str] | None = None) -> int:
    # Threads that spin while they wait are many times slower on busy cores.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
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
        options = _parser().parse_args(words)
        commands = import_module(f"mapcheck.cli.{_COMMANDS[options.command]}")
        return int(getattr(commands, options.command)(options) or 0)
    except InputError as error:
        print(f"mapcheck: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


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
        if name != "lab" and _COMMANDS[name] == "commands":
            _add_file_options(sub, optional=name == "serve")
        if name != "serve":
            sub.add_argument("--json", action="store_true", help="print one JSON document")
        return sub

    add_serving_options(command("serve", "open the dashboard, on FILE or on an example"), _EXACT)

    command("inspect", "say how FILE is read")

    add = command("score", "fit maps of FILE and score them").add_argument
    add("--method", help="any of pca,tsne,umap (default: all three, or none with --map)")
    add("--k", type=int, help=f"neighbourhood size (default: {DEFAULT_K})")
    _add_fit_options(add)
    add("--exact", action="store_true", help=_EXACT)
    add("--out", metavar="FILE", help="write coordinates and per-row errors as CSV")

    add = command("islands", "judge the islands of a map, or the groups of a column").add_argument
    add("--groups", metavar="COLUMN", help="judge these groups, in place of a map's islands")
    add("--labels-from", metavar="WHERE", help=_LABELS_FROM)
    add("--method", help="the map: umap (default, unless --map is given), tsne or pca")
    _add_fit_options(add)
    add("--no-stability", action="store_true", help="skip the twelve reruns")
    add("--out", metavar="FILE", help="write each row's island as CSV")

    add = command("check", "run a claim through the gate; exit 1 unless supported").add_argument
    add("claim", metavar="CLAIM", help="a TOML file: see docs/claims.md")
    _add_card_output(add)

    add = command("replay", "run a card again; exit 1 unless it comes out alike").add_argument
    add("card", metavar="CARD", help="a file, or a name from `mapcheck cards`")
    add("--data", metavar="NEW", help="test the claim on this data; exit 1 unless supported")
    add("--meta", metavar="FILE", help="annotations of the new data")
    add("--groups", metavar="COLUMN", help="the groups in the new data")
    _add_card_output(add)

    add = command("cards", "list, export or import the cards of the workspace").add_argument
    add("action", nargs="?", default="list", choices=("list", "export", "import"))
    add("card", metavar="CARD", nargs="?", help="the name to export, or the file to import")
    _add_card_output(add)

    add = command("report", "write one HTML file that works offline").add_argument
    add("--out", metavar="FILE", help="default: FILE's name with -report.html, in this folder")
    add("--method", help="any of pca,tsne,umap; the islands are those of the last")
    add("--groups", metavar="COLUMN", help="judge these groups, in place of a map's islands")
    add("--labels-from", metavar="WHERE", help=_LABELS_FROM)
    add("--k", type=int, help=f"neighbourhood size (default: {DEFAULT_K})")
    _add_fit_options(add)
    add("--no-stability", action="store_true", help="skip the twelve reruns")
    add("--columns", action="append", metavar="A,B", help="to colour by (default: one; '' is none)")
    add("--no-ids", action="store_true", help="call the rows by their numbers")
    add("--card", action="append", default=[], help="default: the workspace's cards on this data")

    add = command("datasets", "list the datasets of the workspace, or delete one").add_argument
    add("action", nargs="?", default="list", choices=("list", "delete"))
    add("id", metavar="ID", nargs="?", help="to delete, with its selections and cached results")
    add("--force", action="store_true", help="even if a card rests on it")

    command("lab", "run the four teaching examples, with their controls")
    return parser


def _add_card_output(add: Callable[..., object]) -> None:
    add("--out", metavar="CARD", help="write the card as JSON, with its data's path and hash")
    add("--with-data", action="store_true", help="put the data itself in that file")


def _add_fit_options(add: Callable[..., object]) -> None:
    add("--perplexity", type=float, help=f"for t-SNE (default: {DEFAULT_PERPLEXITY})")
    add("--gradient", help="for t-SNE: fast (default), or stock for openTSNE's own")
    add("--n-neighbors", type=int, metavar="N", help=f"for UMAP (default: {DEFAULT_N_NEIGHBORS})")
    add("--min-dist", type=float, metavar="D", help=f"for UMAP (default: {DEFAULT_MIN_DIST})")
    add("--densmap", action="store_true", help="for UMAP: keep local density too")
    add("--init", help="start of t-SNE and UMAP: pca (default), random or library")


def _add_file_options(parser: argparse.ArgumentParser, optional: bool) -> None:
    kinds = "text, Excel, Parquet, Feather, JSON, .npy, .npz, word vectors or .h5ad"
    parser.add_argument("file", metavar="FILE", nargs="?" if optional else None, help=kinds)
    add = parser.add_argument_group("reading FILE").add_argument
    add("--meta", metavar="FILE", help="annotations, joined by id or else by position")
    add("--sheet", help="of a workbook, by name or number; or an array of an .npz")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the columns have names")
    add("--encoding", help="of text, such as cp1251 (default: Unicode, or else cp1252)")
    add("--transpose", action="store_true", help="the file has one column for each row")
    add("--map", metavar="XCOL,YCOL", help="your own map: two columns, or such as obsm/X_umap")

    add = parser.add_argument_group("the reference space").add_argument
    add("--features", action="append", metavar="A,B", help="use only these columns")
    add("--exclude", action="append", metavar="A,B", help="do not use these columns")
    add("--categories", action="store_true", help="use categories too, but not likely labels")
    add("--coding", help="of categories: onehot (default), ordinal or frequency")
    add("--missing", help="fill with the median (default), mean or zero; or drop the rows")
    add("--log", action="append", metavar="A,B", help="take log(1 + x) of these, or of '*'")
    add("--batch", action="append", metavar="A,B", help="centre the features within their values")
    add("--scale", help="none, standard, robust or unit (default: chosen from the data)")
    add("--weight", action="append", type=_weight, metavar="A=2", help="multiply, after scaling")
    add("--components", type=int, metavar="N", help="reduce to so many principal components")
    add("--sample", type=int, metavar="N", help="use a seeded random sample of the rows")
    add("--metric", help="euclidean, cosine, manhattan, correlation or chebyshev")
    add("--seed", type=int, default=0, help="for t-SNE and UMAP (default: 0)")


def _weight(given: str) -> tuple[str, float]:
    name, _, number = given.rpartition("=")
    with suppress(ValueError):
        if name:
            return name, float(number)
    raise argparse.ArgumentTypeError(f"{quoted(given)} should be COLUMN=NUMBER")
