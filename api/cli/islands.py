"""mapcheck islands"""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from mapcheck.cli._flags import add_file_flags, add_group_flags, add_method_flags, reference_from
from mapcheck.cli._output_files import output_path, write_rows
from mapcheck.cli._runner import runner_from
from mapcheck.cli._terminal import print_heading, print_json, printable, receipt
from mapcheck.compute.data.csv_export import rows_as_csv
from mapcheck.compute.data.reference import Reference, map_named
from mapcheck.compute.data.row_texts import excerpt, texts_at
from mapcheck.compute.errors import joined
from mapcheck.compute.evidence.explain.contrast import contrast
from mapcheck.compute.evidence.explain.markers import why_no_p_values
from mapcheck.compute.evidence.islands.grouping import Grouping, grouping_by_column
from mapcheck.compute.evidence.islands.grouping_origin import ORIGINS
from mapcheck.compute.evidence.islands.island_report import Island, Report
from mapcheck.compute.evidence.naming.captions import captioned
from mapcheck.compute.maps.map_spec import OWN
from mapcheck.compute.maps.registry import USUAL_METHOD
from mapcheck.compute.studies.island_study import assess, islands_of
from mapcheck.compute.studies.map_tasks import plan_map

_COLUMNS_NAMED = 3
_TERMS_NAMED, _ROWS_QUOTED, _LONGEST_QUOTE = 6, 2, 90
_OF_AN_ISLAND = (
    *("name", "label", "size", "boundary", "nearest", "stability", "merges_with"),
    *("explained_by", "summary", "keywords"),
)
_OF_A_PAIR = (
    *("a", "b", "boundary", "decided_by", "density_ratio", "density_interval", "p_value"),
    *("overlap", "via", "estimated", "on_components", "explained_by", "summary"),
)


def add_arguments(parser: ArgumentParser) -> None:
    add_file_flags(parser)
    add_method_flags(parser, f"one of {{methods}} (default: the first --map, or {USUAL_METHOD})")
    add_group_flags(parser)
    parser.add_argument("--out", metavar="FILE", help="write each row's island as CSV")


def run(options: Namespace) -> None:
    reference, runner = reference_from(options), runner_from(options)
    out = output_path(options.out, options.file, options.meta)
    name = options.method or (OWN if options.map else USUAL_METHOD)
    spec = map_named(reference, name, vars(options))
    if options.groups:
        grouping = grouping_by_column(reference, options.groups, options.labels_from)
    else:
        grouping = islands_of(spec, runner.in_stages(plan_map(reference, spec).layout))
    grouping = captioned(reference, grouping)
    rerun_with = reference.rerun_method(spec, vars(options))
    report = assess(runner, reference, grouping, None if options.no_stability else rerun_with)
    if out:
        columns = reference.having("id", "annotation")
        write_rows(out, rows_as_csv(reference, columns, {}, 0, results=grouping.as_columns))
    if options.json:
        print_json({**receipt(reference), **_as_json(report, reference)})
        return
    print_heading(reference)
    _print_report(report, reference, grouping)
    if not options.groups:
        print(printable(f"The islands are from {spec.described(len(reference))}."))
        for other in (one for one in reference.chosen_maps[1:] if one.name != spec.name):
            flag = f"--method {shlex.quote(printable(other.name))}"
            print(f"For those of {printable(other.label_in_sentence)}, add {flag}")


def _as_json(report: Report, reference: Reference) -> dict[str, Any]:
    islands = [
        {
            **{name: getattr(island, name) for name in _OF_AN_ISLAND},
            "markers": [asdict(marker) for marker in island.markers],
            "typical_rows": (reference.positions[island.typical_rows] + 1).tolist(),
        }
        for island in report.islands
    ]
    pairs = [
        {
            **{name: getattr(pair, name) for name in _OF_A_PAIR},
            "rows_between": (reference.positions[pair.rows_between] + 1).tolist(),
        }
        for pair in report.pairs
    ]
    return {
        "summary": report.summary,
        "islands": islands,
        "pairs": pairs,
        "findings": report.findings,
        "notes": report.notes,
        "continua": [{"groups": one.groups, "why": one.why} for one in report.continua],
        "labels_from": report.labels_from,
    }


def _print_report(report: Report, reference: Reference, grouping: Grouping) -> None:
    print(printable(report.summary), end="\n\n")
    for island in report.islands:
        print(printable(island.summary))
        for line in _contents(island, reference):
            print(f"    {printable(line)}")
        found = contrast(reference, island.rows, without=grouping.column)
        for difference in found.differences[:_COLUMNS_NAMED]:
            means, effect = " against ".join(difference.values), difference.in_words
            print(
                f"    {printable(difference.name)}: {means} ({effect})"
                + (" (estimate)" if found.estimated else "")
            )
        if rule := found.rule:
            shares = f"precision {rule.precision:.0%}, coverage {rule.coverage:.0%}"
            print(f"    rule: {printable(rule.text)} ({shares} on held-out rows)")
    print()
    if any(island.markers for island in report.islands):
        print(why_no_p_values(grouping.labels_from == "features"))
    if found.on_units:
        print(found.on_units)
    if grouping.noun == "cluster":
        for one in report.continua:
            print(printable(f"Merge {joined(one.groups)}. {one.why}"))
    if grouping.source == "labels":
        origin = ORIGINS[report.labels_from]
        print(f"The labels are taken to come from {origin}. --labels-from changes that.")
    for line in (*report.findings, *report.notes):
        print(printable(line))


def _contents(island: Island, reference: Reference) -> Iterator[str]:
    if island.keywords:
        yield f"keywords: {', '.join(island.keywords[:_TERMS_NAMED])}"
    if markers := island.markers[:_TERMS_NAMED]:
        yield f"markers: {', '.join(f'{one.name} ({one.effect:+.1f} sd)' for one in markers)}"
    for position in reference.positions[island.typical_rows[:_ROWS_QUOTED]]:
        for text in [*texts_at(reference.dataset, position).values()][:1]:
            yield f"typical: {excerpt(text, _LONGEST_QUOTE)}"
