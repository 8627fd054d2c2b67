"""mapcheck score"""

import shlex
from argparse import ArgumentParser, Namespace
from typing import Any

from mapcheck.cli._flags import (
    EXACT,
    add_file_flags,
    add_k_flag,
    add_method_flags,
    flag_of,
    k_from,
    methods_from,
    reference_from,
)
from mapcheck.cli._output_files import output_path, write_rows
from mapcheck.cli._runner import runner_from
from mapcheck.cli._terminal import (
    print_heading,
    print_json,
    print_table,
    printable,
    receipt,
)
from mapcheck.compute.data.csv_export import rows_as_csv
from mapcheck.compute.data.own_maps import named_apart
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.registry import DEFAULT_METHODS, all_parameters, method_from
from mapcheck.compute.studies.map_tasks import fit_task, given_map, scores_task

_SCORES = ("trustworthiness", "continuity", "overlap")


def add_arguments(parser: ArgumentParser) -> None:
    add_file_flags(parser)
    usual = ",".join(DEFAULT_METHODS)
    add_method_flags(parser, f"any of {{methods}} (default: {usual}, or none with --map)")
    add_k_flag(parser)
    parser.add_argument("--exact", action="store_true", help=EXACT)
    parser.add_argument("--out", metavar="FILE", help="write coordinates and per-row errors as CSV")


def run(options: Namespace) -> None:
    reference, runner = reference_from(options), runner_from(options)
    k = k_from(options, reference)
    own = named_apart(reference.chosen_maps) if options.map else []
    methods = [
        method_from(name, len(reference), reference.method_parameters(name, vars(options)))
        for name in methods_from(options)
    ]
    out = output_path(options.out, options.file, options.meta)

    # One search serves every fit and the scores.
    width = max([k, *(method.graph_width for method in methods)])
    tasks = [given_map(reference.map_coordinates(spec.columns)) for spec in own]
    tasks += [fit_task(reference, method, width) for method in methods]
    layouts = [runner.in_stages(task) for task in tasks]
    scores = runner.in_stages(scores_task(reference, tasks, k, options.exact, width))
    maps = list(zip([*own, *map(MapSpec.fitted, methods)], layouts, scores, strict=True))

    if out:
        by_name = {spec.name: (layout.coords, fidelity) for spec, layout, fidelity in maps}
        write_rows(out, rows_as_csv(reference, reference.having("id", "annotation"), by_name, k))
    entries = [_entry(*one, len(reference)) for one in maps]
    if options.json:
        print_json({**receipt(reference), "estimated": scores[0].estimated, "maps": entries})
        return
    print_heading(reference)
    _print_scores(entries)
    _on_unused_flags(options, methods)
    scored = [spec.columns for spec in own]
    _offer([spec for spec in reference.own_maps.values() if spec.columns not in scored], bool(own))


def _entry(spec: MapSpec, layout: Layout, fidelity: Fidelity, rows: int) -> dict[str, Any]:
    margin = fidelity.margin and {score: getattr(fidelity.margin, score)[-1] for score in _SCORES}
    return {
        "name": spec.name,
        "method": spec.method and spec.method.name,
        "variant": (spec.method.variant(rows) if spec.method else None) or None,
        "dimensions": spec.dimensions,
        "k": int(fidelity.k[-1]),
        **{score: getattr(fidelity, score)[-1] for score in _SCORES},
        "estimated": fidelity.estimated,
        "rows_scored": fidelity.rows_scored,
        "margin": margin,
        "neighbour_recall": layout.neighbour_recall,
        "distance_correlation": fidelity.distance_correlation,
        "distance_correlation_estimated": fidelity.distance_correlation_estimated,
        "parameters": spec.method.model_dump() if spec.method else {"columns": spec.columns},
    }


def _print_scores(scores: list[dict[str, Any]]) -> None:
    lines: list[tuple[str, ...]] = [("map", "k", *_SCORES, "distance correlation", "")]
    for entry in scores:
        correlation = entry["distance_correlation"]
        label = " (estimate)" if entry["distance_correlation_estimated"] else ""
        last = "undefined" if correlation is None else f"{correlation:.3f}{label}"
        margin = entry["margin"]
        cells = [f"{entry[n]:.4f}" + (f" ± {margin[n]:.4f}" if margin else "") for n in _SCORES]
        lines.append((entry["name"], str(entry["k"]), *cells, last, entry["variant"] or ""))
    print_table(lines)
    if scores[0]["estimated"]:
        print(
            f"\nEstimates from {scores[0]['rows_scored']:,} random rows, with 95% intervals. Only "
            "those rows have errors in --out. --exact scores every row."
        )
    for entry in scores:
        name = printable(entry["name"])
        if entry["dimensions"] > 2:
            print(f"{name} is scored in all of its {entry['dimensions']} dimensions.")
        if recall := entry["neighbour_recall"]:
            print(f"{name} is from approximate neighbours: recall about {recall:.1%}.")


def _on_unused_flags(options: Namespace, methods: list[Method]) -> None:
    used = {name for method in methods for name in type(method).model_fields}
    for one in all_parameters():
        if getattr(options, one.name) is not None and one.name not in used:
            flag = flag_of(one.name)
            print(f"{flag} had no effect, as no such map was fitted. Add --method {one.method}.")
            used.add(one.name)


def _offer(unscored: list[MapSpec], has_scored_others: bool) -> None:
    if not unscored:
        return
    flags = " ".join(f"--map {shlex.quote(printable(','.join(s.columns)))}" for s in unscored)
    one = "another map" if has_scored_others else "a map"
    many = f"{len(unscored)} more maps" if has_scored_others else f"{len(unscored)} maps"
    what, them = (many, "them") if unscored[1:] else (one, "it")
    print(f"\nThe data has {what} of its own. To score {them}, add {flags}")
