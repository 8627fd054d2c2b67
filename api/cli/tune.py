"""mapcheck tune"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

import pandas as pd

from mapcheck._maps import project
from mapcheck._results.tuning_result import Tuning
from mapcheck._tune import tune
from mapcheck.cli._flags import add_file_flags, reference_from
from mapcheck.cli._output_files import output_path, write_rows
from mapcheck.cli._terminal import print_heading, print_json, print_table, printable, receipt
from mapcheck.compute.data.csv_export import rows_as_csv
from mapcheck.compute.evidence.tuning.candidates import USUAL_METHODS
from mapcheck.compute.maps.registry import METHODS
from mapcheck.compute.studies.tuning_study import BUDGET

_MARKS = {"best": "best", "default": "default", "as_good": "as good"}


def add_arguments(parser: ArgumentParser) -> None:
    add_file_flags(parser)
    add = parser.add_argument
    add(
        "--budget",
        type=float,
        default=BUDGET,
        metavar="SECONDS",
        help=f"how long to search at most (default: {BUDGET})",
    )
    add("--method", help=f"any of {','.join(METHODS)} (default: {','.join(USUAL_METHODS)})")
    add(
        "--clusterings",
        "--groups",
        metavar="A,B,C",
        help="columns, of which to name the finest that the data supports "
        "(default: any family such as leiden_0.5 and leiden_1.0)",
    )
    add("--out", metavar="FILE", help="then fit the best setting on all rows, and write it as CSV")


def run(options: Namespace) -> None:
    reference = reference_from(options)
    out = output_path(options.out, options.file, options.meta)
    named = [] if options.clusterings == "" else options.clusterings
    found = tune(
        reference,
        budget=options.budget,
        methods=options.method,
        clusterings=named,
        seed=options.seed,
    )
    reference = found.data
    if out:
        best, columns = project(reference, found.best), reference.having("id", "annotation")
        axes = {f"{best.method}_{a}": at for a, at in zip("xy", best.coords.T, strict=True)}
        write_rows(out, rows_as_csv(reference, columns, {}, 0, results=axes))
    if options.json:
        print_json({**receipt(reference), **_as_json(found)})
        return
    print_heading(reference)
    print(printable(found.summary), end="\n\n")
    _print_settings(found.to_frame())
    if found.clusterings:
        lines = [(c.name, str(c.clusters), c.verdict, c.why) for c in found.clusterings]
        print()
        print_table([("clustering", "clusters", "verdict", "why"), *lines])
    for paragraph in (found.code, f"Methods: {found.methods}", found.caveat):
        print("", *map(printable, paragraph.split("\n")), sep="\n")


def _as_json(found: Tuning) -> dict[str, Any]:
    frame = found.to_frame().astype(object)
    plain = ("summary", "caveat", "range", "code", "methods", "finest", "complete", "seconds")
    return {
        **{name: getattr(found, name) for name in (*plain, "rows_searched", "rows_rechecked")},
        "best": {"method": found.best.method, "parameters": found.best.parameters},
        "clusterings": [asdict(one) for one in found.clusterings],
        "settings": frame.where(frame.notna(), None).to_dict("records"),
    }


def _print_settings(frame: pd.DataFrame) -> None:
    def cell(name: str, value: Any) -> str:
        if pd.isna(value):
            return ""
        return f"{value:.3f}" if name in ("local", "global", "trustworthiness") else f"{value:g}"

    names = [str(name) for name in frame.columns[1:] if name not in _MARKS]
    in_order = frame.sort_values(["method", *names[: names.index("local")]])
    in_order["as_good"] &= ~in_order["best"]
    lines = [
        (
            row["method"],
            *(cell(name, row[name]) for name in names),
            ", ".join(mark for name, mark in _MARKS.items() if row[name]),
        )
        for row in in_order.to_dict("records")
    ]
    print_table([("method", *names, ""), *lines])
    print(
        "\nlocal: the share of nearest neighbours kept. global: rank correlation with distances "
        "along the data.\ntorn: gaps inside a continuum. hidden: real boundaries not shown. "
        "A blank was not judged."
    )
