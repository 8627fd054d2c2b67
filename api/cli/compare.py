"""mapcheck compare"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import pandas as pd

from mapcheck._progress import running_clock
from mapcheck._results.comparison_result import Comparison, readable
from mapcheck.cli._flags import add_file_flags, add_k_flag
from mapcheck.cli._output_files import output_path, write_rows
from mapcheck.cli._runner import runner_from
from mapcheck.cli._terminal import print_json, print_table, printable
from mapcheck.compute.data.load_options import OPTIONS
from mapcheck.compute.data.row_texts import excerpt
from mapcheck.compute.data.spaces.matched_spaces import UNNAMED, Matched, match_rows
from mapcheck.compute.data.spaces.space_names import PRESENT
from mapcheck.compute.data.spaces.spelt_spaces import SpaceSource, two_spellings
from mapcheck.compute.maps.registry import USUAL_METHOD, method_for
from mapcheck.compute.studies.compare_study import ComparePlan

_GROUPS_PRINTED, _PAIRS_PRINTED, _ROWS_PRINTED, _NEIGHBOURS_PRINTED = 30, 10, 5, 3
_LONGEST_CELL = 40


def add_arguments(parser: ArgumentParser) -> None:
    add_file_flags(parser, without=["batch"])
    add = parser.add_argument
    add("other", metavar="OTHER", nargs="?", help="a second file, which holds the second space")
    add(
        "--spaces",
        metavar="A,B",
        help="each a column of vectors, an entry of an AnnData, the stem of numbered columns or "
        "'features', and then any +option=value, as in X_pca,X_pca+batch=donor (default: the "
        "obvious two)",
    )
    add("--groups", metavar="COLUMN", help="the label that the spaces should tell apart")
    add("--batch", metavar="COLUMN", help="the batches that they should mix (default: a guess)")
    add_k_flag(parser)
    add("--out", metavar="FILE", help="write each row's overlap, votes and coordinates as CSV")


def run(options: Namespace) -> None:
    out = output_path(options.out, options.file, options.other, options.meta)
    matched = _matched(options)
    method = method_for(USUAL_METHOD, len(matched), seed=options.seed)
    batch = False if options.batch == "" else options.batch
    plan = ComparePlan.of(matched, options.groups, batch, options.k, method, is_alone=True)
    result = Comparison.of(plan, runner_from(options), with_maps=bool(out))
    if out:
        write_rows(out, result.to_csv())
    if options.json:
        print_json(_as_json(result))
    else:
        _print(result)


def _matched(options: Namespace) -> Matched:
    # Here --batch names the batches, and centres nothing.
    given = {name: getattr(options, name) for name in OPTIONS if name != "batch"}
    first = second = SpaceSource(options.file, given, running_clock)
    if options.other:
        # The annotations are joined to the first file alone.
        unjoined = given | dict.fromkeys(("meta", "meta_sheet", "join_on"))
        second = SpaceSource(options.other, unjoined, running_clock)
    if options.other and options.spaces is None:
        spellings = PRESENT, PRESENT
    else:
        spellings = two_spellings(options.spaces, first.dataset, second.dataset)
    names = spellings
    if spellings[0] == spellings[1]:
        twice = spellings[0], f"{spellings[0]} (2)"
        names = _file_names(options.file, options.other) if options.other else twice
    aside = [name for name in (options.groups, options.batch) if name]
    a, b = (
        source.reference(spelling, aside, as_it_stands=bool(options.other))
        for source, spelling in zip((first, second), spellings, strict=True)
    )
    return match_rows(a, b, names)


def _file_names(first: str, second: str) -> tuple[str, str]:
    """The shortest that tell them apart."""
    a, b = Path(first), Path(second)
    rivals = (a.stem, b.stem), (a.name, b.name), (first, second)
    return next((pair for pair in rivals if pair[0] != pair[1]), UNNAMED)


def _as_json(result: Comparison) -> dict[str, Any]:
    plain = (
        *("summary", "caveat", "notes", "k", "rows", "overlap", "overlap_by_group", "label"),
        *("accuracy", "baseline", "difference", "interval", "better", "batch", "batch_mixing"),
        "boundary_summary",
    )
    moved = result.moved.assign(position=result.moved["position"] + 1)
    return {
        "spaces": result.names,
        "rows_shared": len(result.overlap_by_row),
        **{name: getattr(result, name) for name in plain},
        "groups": _records(result.groups.reset_index(), result),
        "boundaries": _records(result.boundaries, result),
        "moved": _records(_numbered_from_one(moved).rename(columns={"position": "row"}), result),
    }


def _records(table: pd.DataFrame, result: Comparison) -> list[dict[str, Any]]:
    """Columns that come one for each space become one field, by the space's name."""
    records: list[dict[str, Any]] = json.loads(table.to_json(orient="records"))
    for field in ("accuracy", "boundary", "neighbours"):
        for record in records if f"{field}_{result.names[0]}" in table else ():
            record[field] = {name: record.pop(f"{field}_{name}") for name in result.names}
    return records


def _numbered_from_one(moved: pd.DataFrame) -> pd.DataFrame:
    """Rows with no id go by their number, which on the command line counts from 1."""
    if moved["id"].dtype.kind not in "iu":
        return moved
    lists = [name for name in moved.columns if name.startswith("neighbours_")]
    shifted = {name: moved[name].map(lambda rows: [row + 1 for row in rows]) for name in lists}
    return moved.assign(id=moved["id"] + 1, **shifted)


def _print(result: Comparison) -> None:
    print(printable(result.summary), end="\n\n")
    _print_frame(readable(result.groups).reset_index(), _GROUPS_PRINTED)
    print(printable(result.boundary_summary))
    _print_frame(readable(result.boundaries), _PAIRS_PRINTED)
    if len(result.moved):
        print("The rows that moved most:")
        moved = _numbered_from_one(result.moved).drop(columns="position")
        _print_frame(readable(moved), _ROWS_PRINTED)
    print(*map(printable, (*result.notes, result.caveat)), sep="\n")


def _print_frame(table: pd.DataFrame, most: int) -> None:
    def cell(value: Any) -> str:
        if isinstance(value, list):
            value = ", ".join(map(str, value[:_NEIGHBOURS_PRINTED]))
        return "" if pd.isna(value) else excerpt(str(value), _LONGEST_CELL)

    if len(table):
        lines = table.head(most).itertuples(index=False)
        print_table([tuple(table.columns), *(tuple(map(cell, line)) for line in lines)])
    if len(table) > most:
        print(f"... and {len(table) - most:,} more, which --json lists.")
    print()
