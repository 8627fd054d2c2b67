"""mapcheck labels"""

from argparse import ArgumentParser, Namespace
from typing import Any

from mapcheck.cli._flags import add_file_flags, add_method_flags, reference_from
from mapcheck.cli._output_files import output_path, write
from mapcheck.cli._runner import runner_from
from mapcheck.cli._terminal import (
    print_heading,
    print_json,
    print_table,
    printable,
    receipt,
)
from mapcheck.compute.data.reference import Reference, map_named
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.labels.label_column import label_columns
from mapcheck.compute.evidence.labels.label_findings import Audit, Mixing
from mapcheck.compute.maps.map_spec import OWN
from mapcheck.compute.studies import label_audit
from mapcheck.compute.studies.map_tasks import plan_map

_ROWS_PRINTED, _LONGEST_CELL = 20, 40
_MOST_LABELS_IN_A_MATRIX = 100


def add_arguments(parser: ArgumentParser) -> None:
    add_file_flags(parser)
    add_method_flags(parser, "one of {methods}, to compare its mixing (default: the first --map)")
    add = parser.add_argument
    add("--groups", metavar="COLUMN", help="the labels (default: the likeliest column)")
    add("--out", metavar="FILE", help="write every labelled row as CSV, most suspect first")


def run(options: Namespace) -> None:
    reference, runner = reference_from(options), runner_from(options)
    out = output_path(options.out, options.file, options.meta)
    column = options.groups or next(iter(label_columns(reference)), None)
    if column is None:
        raise InputError("No column looks like labels. Name one with --groups, or add --meta.")
    layout, called = None, ""
    if options.method or options.map:
        spec = map_named(reference, options.method or OWN, vars(options))
        layout, called = plan_map(reference, spec).whole, spec.label_in_sentence
    audit, mixed = label_audit.run(runner, reference, column, layout, called)
    if out:
        write(out, audit.as_csv(reference, audit.ranking))
    if options.json:
        print_json(_as_json(reference, audit, mixed))
    else:
        _print(reference, audit, mixed)


def _as_json(reference: Reference, audit: Audit, mixed: Mixing) -> dict[str, Any]:
    about, ranking = receipt(reference), audit.ranking
    fields = {"row": reference.positions + 1}
    fields |= {name: audit.columns[name] for name in ("label", "likely", "score")}
    lines = zip(*(values[ranking].tolist() for values in fields.values()), strict=True)
    shown, shares = mixed.table(_MOST_LABELS_IN_A_MATRIX)
    return {
        "rows_in_file": about.pop("rows"),
        **about,
        "groups": audit.labels.column,
        "summary": audit.summary,
        "caveat": audit.caveat,
        "notes": [*audit.warnings, *audit.notes],
        "suspects": len(audit.suspects),
        "kappa": audit.kappa,
        "neighbour_recall": audit.recall,
        "mixing": {
            "summary": mixed.summary,
            "labels": [audit.labels.names[code] for code in shown],
            "map": None,
            **{where: matrix.round(6).tolist() for where, matrix in shares.items()},
        },
        "rows": [dict(zip(fields, line, strict=True)) for line in lines],
    }


def _print(reference: Reference, audit: Audit, mixed: Mixing) -> None:
    print_heading(reference)
    print(*map(printable, (audit.summary, *audit.warnings)), sep="\n", end="\n\n")
    if len(top := audit.suspects[:_ROWS_PRINTED]):
        cells = {"row": [str(position + 1) for position in reference.positions[top]]}
        if reference.having("id"):
            cells["id"] = [reference.ids[row] for row in top]
        cells |= {name: audit.columns[name][top].tolist() for name in ("label", "likely")}
        cells["score"] = [f"{score:.2f}" for score in audit.score[top]]
        lines = zip(*(map(_cut, column) for column in cells.values()), strict=True)
        print_table([tuple(cells), *lines])
        if more := len(audit.suspects) - len(top):
            print(f"... and {more:,} more. --out and --json list every row.")
        print()
    print(*map(printable, (mixed.summary, *audit.notes, audit.caveat)), sep="\n")


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 3]}..."
