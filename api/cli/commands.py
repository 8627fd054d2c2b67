"""What each command does and prints."""

import shlex
import signal
import sys
from argparse import Namespace
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

from mapcheck._maps import load
from mapcheck.cli._output_files import output_path, write
from mapcheck.cli._terminal import (
    islands_as_json,
    print_heading,
    print_islands,
    print_json,
    print_table,
    printable,
    progress_bar,
)
from mapcheck.compute.data.csv_export import NOT_FEATURES, rows_as_csv
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands.grouping import Grouping, grouping_by_column
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import (
    DEFAULT_K,
    METHOD_NAMES,
    OWN_PARAMETERS,
    PCA,
    Limits,
    Method,
    method_for,
)

_READING = ("meta", "sheet", "header", "encoding", "transpose")
_CHOICES = (
    *("map", "features", "exclude", "categories", "coding", "missing", "log", "batch"),
    *("scale", "components", "sample", "metric"),
)
_COLUMNS_LISTED = 60
_SCORES = ("trustworthiness", "continuity", "overlap")


def serve(options: Namespace) -> None:
    from mapcheck.app.server.access import Access
    from mapcheck.app.server.dashboard import Dashboard
    from mapcheck.app.server.logs import start_logging
    from mapcheck.compute.jobs.cluster import Remote

    start_logging(options.log_level)
    access = Access.of(
        options.host, options.allowed_hosts, options.user_header, options.trusted_proxy
    )
    if not options.scheduler and (options.tls_ca or options.tls_cert or options.tls_key):
        raise InputError("The TLS files are for a --scheduler. For the page's TLS, use a proxy.")
    remote = options.scheduler and Remote(
        options.scheduler, options.tls_ca, options.tls_cert, options.tls_key
    )
    opening = {"seed": str(options.seed)} if options.seed else {}
    if options.file is None:
        for name in filter(vars(options).get, (*_READING, *_CHOICES, "weight")):
            if name not in ("scale", "metric"):
                raise InputError(f"--{name} says how to read a FILE, but none was given.")
            opening[name] = getattr(options, name)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    dashboard = Dashboard(
        None if options.file is None else _load(options),
        access=access,
        port=options.port,
        url_prefix=options.url_prefix,
        remote=remote or None,
        opening=opening,
        exact=options.exact,
    )
    dashboard.announce(browser=not options.no_browser)
    dashboard.wait()


def inspect(options: Namespace) -> None:
    reference = _load(options)
    columns, shares = reference.columns, reference.shares
    if options.json:
        described = [
            {**column.model_dump(), "share": shares.get(column.name)} for column in columns
        ]
        print_json({**_receipt(reference), "columns": described})
        return
    print_heading(reference)
    shown = columns
    if len(columns) > _COLUMNS_LISTED:
        shown = sorted(columns, key=lambda c: (c.role != "annotation", -shares.get(c.name, 0)))
        shown = shown[:_COLUMNS_LISTED]
    heading = "share (estimate)" if reference.shares_estimated else "share"
    share = {name: f"{value:.1%}" for name, value in shares.items()}
    lines = [(c.name, c.role, share.get(c.name, ""), c.reason) for c in shown]
    print_table([("column", "role", heading, "why"), *lines])
    if len(shown) < len(columns):
        print(f"... and {len(columns) - len(shown):,} more; --json lists them all.")


def score(options: Namespace) -> None:
    reference = _load(options)
    k = _k(options, reference)
    methods = _methods(options, len(reference))
    out = output_path(options.out, options.file, options.meta)

    from mapcheck.compute.maps.mapper import Mapper

    width = max([k, *(method.graph_width for method in methods)])
    mapper = Mapper(reference.matrix, reference.metric, width, progress_bar)
    layouts: dict[str, Layout] = {}
    parameters: dict[str, dict[str, Any]] = {}
    if options.map and reference.own_map is not None:
        layouts["own"] = Layout(reference.own_map)
        parameters["own"] = {"columns": reference.choices.map}
    for method in methods:
        layouts[method.name] = mapper.fit(method)
        parameters[method.name] = method.model_dump(exclude={"name"})
    coords = [layout.coords for layout in layouts.values()]
    scored = zip(coords, mapper.score(coords, k, options.exact), strict=True)
    maps = dict(zip(layouts, scored, strict=True))

    if out:
        columns = reference.having("id", "annotation")
        _write_rows(out, rows_as_csv(reference, columns, maps, k))
    scores = [_scores(name, layouts[name], f, parameters[name]) for name, (_, f) in maps.items()]
    if options.json:
        print_json({**_receipt(reference), "estimated": scores[0]["estimated"], "maps": scores})
    else:
        print_heading(reference)
        _print_scores(scores)
        if reference.choices.map and not options.map:
            own = printable(",".join(reference.choices.map))
            print(f"\nThe data has a map of its own. To score it, add --map {shlex.quote(own)}")


def islands(options: Namespace) -> None:
    from mapcheck.compute.jobs.study import LocalRunner
    from mapcheck.compute.studies.island_study import assess
    from mapcheck.compute.studies.map_tasks import plan_map

    reference = _load(options)
    out = output_path(options.out, options.file, options.meta)
    method = _method(options, options.method or "umap", len(reference))
    runner = LocalRunner(progress_bar)
    if options.groups:
        grouping = grouping_by_column(reference, options.groups, options.labels_from)
    elif options.map and not options.method and reference.own_map is not None:
        grouping = Grouping.on_map(reference.own_map)
    else:
        grouping = Grouping.on_map(runner.shown(plan_map(reference, method).layout).coords)
    if isinstance(method, PCA):
        method = _method(options, "umap", len(reference))
    assert not isinstance(method, PCA)
    report = assess(runner, reference, grouping, None if options.no_stability else method)
    if out:
        columns = reference.having("id", "annotation")
        _write_rows(out, rows_as_csv(reference, columns, {}, 0, islands=grouping.of_each_row))
    if options.json:
        print_json({**_receipt(reference), **islands_as_json(report, reference)})
    else:
        print_heading(reference)
        print_islands(report, reference, grouping)


def lab(options: Namespace) -> int:
    from mapcheck.compute.jobs.study import LocalRunner
    from mapcheck.compute.studies.lab import Lab

    controls = Lab(LocalRunner(progress_bar)).controls()
    passed = all(control.passed for control in controls)
    if options.json:
        entries = [{**asdict(control), "passed": control.passed} for control in controls]
        print_json({"passed": passed, "controls": entries})
    else:
        lines = [(*astuple(control), "ok" if control.passed else "FAILED") for control in controls]
        print_table([("example", "control", "test", "expected", "found", ""), *lines])
    return int(not passed)


def report(options: Namespace) -> None:
    from mapcheck.app.report_file import as_html, cards_on
    from mapcheck.cli.cards import open_card, stored_cards
    from mapcheck.compute.data.row_search import most_telling_annotation
    from mapcheck.compute.jobs.study import LocalRunner
    from mapcheck.compute.studies.report_study import gather_report

    reference, held, runner = _load(options), stored_cards(), LocalRunner(progress_bar)
    name = options.out or f"{Path(options.file).name.partition('.')[0]}-report.html"
    out = output_path(name, options.file, options.meta, *options.card)
    cards = [open_card(held, given)[0] for given in options.card] or cards_on(held, reference)
    columns = [*filter(None, [most_telling_annotation(reference)])]
    if options.columns is not None:
        columns = [
            str(column_of(reference, n).name) for n in reference.dataset.find(options.columns)
        ]
    methods: dict[str, Method | None] = {"own": None} if reference.choices.map else {}
    methods |= {method.name: method for method in _methods(options, len(reference))}
    source = "own" if options.map and not options.method else [*methods][-1]
    rerun_with = _method(options, "tsne" if source == "tsne" else "umap", len(reference))
    assert out and not isinstance(rerun_with, PCA)
    found = gather_report(
        lambda doing, plan, *given: runner.run(plan(*given), doing),
        reference,
        methods,
        _k(options, reference),
        source,
        grouping_by_column(reference, options.groups, options.labels_from)
        if options.groups
        else None,
        None if options.no_stability else rerun_with,
    )
    text, contains = as_html(found, columns, not options.no_ids, cards)
    write(out, text)
    if options.json:
        print_json({"out": str(out), "cards": [card.name for card in cards], **asdict(contains)})
    else:
        print(f"Wrote {printable(str(out))}. {printable(contains.in_words)}")


def _write_rows(path: Path, text: str) -> None:
    write(path, text)
    print(f"mapcheck: {NOT_FEATURES}", file=sys.stderr)


def _k(options: Namespace, reference: Reference) -> int:
    limits = Limits(len(reference))
    k: int = min(DEFAULT_K, limits.k) if options.k is None else options.k
    limits.check_k("k", k)
    return k


def _load(options: Namespace) -> Reference:
    given = {name: getattr(options, name) for name in (*_READING, *_CHOICES)}
    given["weights"] = dict(options.weight or ())
    return load(options.file, **{name: value for name, value in given.items() if value is not None})


def _methods(options: Namespace, rows: int) -> list[Method]:
    if options.method is None:
        names = [] if options.map else list(METHOD_NAMES)
    else:
        names = [name.strip().lower().replace("-", "") for name in options.method.split(",")]
    return [_method(options, name, rows) for name in dict.fromkeys(names)]


def _method(options: Namespace, name: str, rows: int) -> Method:
    own = OWN_PARAMETERS.get(name.lower().replace("-", ""), ())
    given = {key: getattr(options, key) for key in (*own, "init", "seed")}
    return method_for(name, rows, **{k: v for k, v in given.items() if v is not None})


def _receipt(reference: Reference) -> dict[str, Any]:
    return {
        "rows": len(reference.dataset.table),
        "rows_used": len(reference),
        "features": reference.features,
        "dimensions": reference.matrix.shape[1],
        "annotations": reference.annotations,
        "joins": reference.dataset.about.joins,
        "scale": reference.scale,
        "metric": reference.metric,
        "reference": reference.choices.model_dump(),
        "warnings": reference.warnings,
    }


def _scores(
    name: str, layout: Layout, fidelity: Fidelity, parameters: dict[str, Any]
) -> dict[str, Any]:
    margin = fidelity.margin and {score: getattr(fidelity.margin, score)[-1] for score in _SCORES}
    return {
        "name": name,
        "k": int(fidelity.k[-1]),
        **{score: getattr(fidelity, score)[-1] for score in _SCORES},
        "estimated": fidelity.estimated,
        "rows_scored": fidelity.rows_scored,
        "margin": margin,
        "neighbour_recall": layout.neighbour_recall,
        "distance_correlation": fidelity.distance_correlation,
        "distance_correlation_estimated": fidelity.distance_correlation_estimated,
        "parameters": parameters,
    }


def _print_scores(scores: list[dict[str, Any]]) -> None:
    lines: list[tuple[str, ...]] = [("map", "k", *_SCORES, "distance correlation")]
    for entry in scores:
        correlation = entry["distance_correlation"]
        label = " (estimate)" if entry["distance_correlation_estimated"] else ""
        last = "undefined" if correlation is None else f"{correlation:.3f}{label}"
        margin = entry["margin"]
        cells = [f"{entry[n]:.4f}" + (f" ± {margin[n]:.4f}" if margin else "") for n in _SCORES]
        lines.append((entry["name"], str(entry["k"]), *cells, last))
    print_table(lines)
    if scores[0]["estimated"]:
        print(
            f"\nEstimates from {scores[0]['rows_scored']:,} random rows, with 95% intervals. Only "
            "those rows have errors in --out. --exact scores every row."
        )
    for entry in scores:
        if recall := entry["neighbour_recall"]:
            print(f"{entry['name']} is from approximate neighbours: recall about {recall:.1%}.")
