"""What each command does and prints."""

import json
import shlex
import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from mapcheck.compute.data.export import rows_as_csv
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.maps.fidelity import Fidelity
from mapcheck.compute.maps.methods import (
    DEFAULT_K,
    METHOD_NAMES,
    OWN_PARAMETERS,
    Limits,
    Method,
    method_for,
)
from mapcheck.compute.maps.progress import Progress
from mapcheck.compute.maps.values import Layout
from mapcheck.functions import load

_READING = ("meta", "sheet", "header", "encoding", "transpose")
_CHOICES = (
    *("map", "features", "exclude", "categories", "coding", "missing", "log", "batch"),
    *("scale", "components", "sample", "metric"),
)
_COLUMNS_LISTED = 60
_SCORES = ("trustworthiness", "continuity", "overlap")


def serve(options: Namespace) -> None:
    from mapcheck.app.server import Dashboard

    opening = {"seed": str(options.seed)} if options.seed else {}
    if options.file is None:
        for name in filter(vars(options).get, (*_READING, *_CHOICES, "weight")):
            if name not in ("scale", "metric"):
                raise InputError(f"--{name} says how to read a FILE, but none was given.")
            opening[name] = getattr(options, name)
    dashboard = Dashboard(
        None if options.file is None else _load(options),
        host=options.host,
        port=options.port,
        url_prefix=options.url_prefix,
        scheduler=options.scheduler,
        opening=opening,
        exact=options.exact,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    dashboard.announce(browser=not options.no_browser)
    dashboard.wait()


def inspect(options: Namespace) -> None:
    reference = _load(options)
    columns, shares = reference.columns, reference.shares
    if options.json:
        described = [
            {**column.model_dump(), "share": shares.get(column.name)} for column in columns
        ]
        _print_json({**_receipt(reference), "columns": described})
        return
    _print_heading(reference)
    shown = columns
    if len(columns) > _COLUMNS_LISTED:
        shown = sorted(columns, key=lambda c: (c.role != "annotation", -shares.get(c.name, 0)))
        shown = shown[:_COLUMNS_LISTED]
    heading = "share (estimate)" if reference.shares_estimated else "share"
    share = {name: f"{value:.1%}" for name, value in shares.items()}
    lines = [(c.name, c.role, share.get(c.name, ""), c.reason) for c in shown]
    _print_table([("column", "role", heading, "why"), *lines])
    if len(shown) < len(columns):
        print(f"... and {len(columns) - len(shown):,} more; --json lists them all.")


def score(options: Namespace) -> None:
    reference = _load(options)
    limits = Limits(len(reference))
    k = min(DEFAULT_K, limits.k) if options.k is None else options.k
    limits.check_k("k", k)
    methods = _methods(options, len(reference))
    out = None if options.out is None else _output_path(options)

    from mapcheck.compute.maps.mapper import Mapper

    width = max([k, *(method.graph_width for method in methods)])
    mapper = Mapper(reference.matrix, reference.metric, width, _progress_bar)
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
        try:
            out.write_text(rows_as_csv(reference, columns, maps, k), encoding="utf-8", newline="")
        except OSError as error:
            raise InputError(f"Cannot write {quoted(options.out)}: {error.strerror}.") from None
    scores = [_scores(name, layouts[name], f, parameters[name]) for name, (_, f) in maps.items()]
    if options.json:
        _print_json({**_receipt(reference), "estimated": scores[0]["estimated"], "maps": scores})
    else:
        _print_heading(reference)
        _print_scores(scores)
        if reference.choices.map and not options.map:
            own = _printable(",".join(reference.choices.map))
            print(f"\nThe data has a map of its own. To score it, add --map {shlex.quote(own)}")


def _load(options: Namespace) -> Reference:
    given = {name: getattr(options, name) for name in (*_READING, *_CHOICES)}
    given["weights"] = dict(options.weight or ())
    return load(options.file, **{name: value for name, value in given.items() if value is not None})


def _methods(options: Namespace, rows: int) -> list[Method]:
    if options.method is None:
        names = [] if options.map else list(METHOD_NAMES)
    else:
        names = [name.strip().lower().replace("-", "") for name in options.method.split(",")]
    methods = []
    for name in dict.fromkeys(names):
        own = OWN_PARAMETERS.get(name, ())
        given = {key: getattr(options, key) for key in (*own, "init", "seed")}
        methods.append(method_for(name, rows, **{k: v for k, v in given.items() if v is not None}))
    return methods


def _output_path(options: Namespace) -> Path:
    """Checked before the fits, which can take minutes."""
    out = Path(options.out).expanduser()
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(
            f"Cannot write {quoted(options.out)}: name a file in a folder that exists."
        )
    inputs = [Path(name).expanduser() for name in (options.file, options.meta) if name]
    if out.exists() and any(map(out.samefile, inputs)):
        raise InputError(f"--out {quoted(options.out)} would overwrite an input. Use another name.")
    return out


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


def _print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def _print_heading(reference: Reference) -> None:
    print(f"{_printable(reference.dataset.about.title)}: {', '.join(reference.summary)}")
    for how in reference.dataset.about.joins:
        print(f"  annotations joined {how}")
    for warning in reference.warnings:
        print(f"  note: {warning}")
    print()


def _print_scores(scores: list[dict[str, Any]]) -> None:
    lines: list[tuple[str, ...]] = [("map", "k", *_SCORES, "distance correlation")]
    for entry in scores:
        correlation = entry["distance_correlation"]
        label = " (estimate)" if entry["distance_correlation_estimated"] else ""
        last = "undefined" if correlation is None else f"{correlation:.3f}{label}"
        margin = entry["margin"]
        cells = [f"{entry[n]:.4f}" + (f" ± {margin[n]:.4f}" if margin else "") for n in _SCORES]
        lines.append((entry["name"], str(entry["k"]), *cells, last))
    _print_table(lines)
    if scores[0]["estimated"]:
        print(
            f"\nEstimates from {scores[0]['rows_scored']:,} random rows, with 95% intervals. Only "
            "those rows have errors in --out. --exact scores every row."
        )
    for entry in scores:
        if recall := entry["neighbour_recall"]:
            print(f"{entry['name']} is from approximate neighbours: recall about {recall:.1%}.")


@contextmanager
def _progress_bar(doing: str) -> Iterator[Progress]:
    """On standard error, if that is a terminal."""
    doing += " (compiling first, if never run here)" * doing.endswith("UMAP")
    shape = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    with tqdm(desc=doing, total=1, bar_format=shape, leave=False, disable=None) as bar:

        def hear(share: float) -> None:
            bar.update(min(share, 1) - bar.n)

        yield hear


def _print_table(lines: list[tuple[str, ...]]) -> None:
    cells = [[_printable(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _printable(text: str) -> str:
    """A terminal would obey the control codes in a name."""
    return text if text.isprintable() else repr(text)
