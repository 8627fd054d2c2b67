"""What the side panel says of nothing, of one row, and of a group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import dcc, html

from mapcheck.components.common.colouring import Colouring
from mapcheck.components.common.legend import data, swatch
from mapcheck.components.common.theme import in_either_theme
from mapcheck.components.islands.island_detail import drafting
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted
from mapcheck.compute.maps.fidelity.curves import Curves, Fidelity
from mapcheck.compute.maps.fidelity.row_neighbours import Neighbourhood
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.sampling import is_large

_ROWS_LISTED = 300
_VALUES_LISTED = 40
_GROUPS_LISTED = 5
Maps = Mapping[str, MapSpec]
_SIGNS = {"true": "●", "false": "✕", "missing": "○"}


@dataclass(frozen=True)
class GroupScores:
    """Each mapping is by the name of a map."""

    maps: Maps
    of_all_rows: Mapping[str, Fidelity]
    curves: Mapping[str, Curves]
    """The group's own, where enough of its rows were scored."""
    kept: Mapping[str, Ints]
    """For every row, how many of its k nearest are kept. Only where the scores are exact."""
    k: int


def selection_card() -> html.Aside:
    return html.Aside(
        [
            dcc.Input(id="search", type="search", placeholder="Search: id, row number or label"),
            html.P(id="search-answer", role="status"),
            html.Div(id="selection-body"),
            html.Div(
                [
                    html.Button("Download rows", id="download-rows", className="button"),
                    html.Button("Clear", id="clear-selection", className="button"),
                ],
                className="actions",
            ),
            dcc.Download(id="download"),
        ],
        className="card selection",
    )


def overview(
    reference: Reference,
    maps: Maps,
    scores: Mapping[str, Fidelity],
    k: int,
    recalls: Sequence[float] = (),
) -> list[Any]:
    parts: list[Any] = [html.H2("What these maps keep")]
    if scores:
        parts.append(html.P(f"Of a row’s {k} nearest rows in the data, on average:"))
        parts.append(_bars(maps, {name: f.overlap[k - 1] * k for name, f in scores.items()}, k))
    else:
        parts.append(html.P("The scores appear as each map is ready."))
    parts += _on_estimates(maps, scores)
    if recalls:
        approximate = (
            f"The fitted maps start from approximate neighbours: about {min(recalls):.0%} of the "
            "true ones, as measured on a sample. Scores use the true ones."
        )
        parts.append(html.P(approximate, className="hint"))
    if reference.repeats > len(reference) / 4:
        ties = "Many rows are copies. Their order is arbitrary, which lowers these counts."
        parts.append(html.P(ties, className="hint"))
    far = {
        n: f.distance_correlation for n, f in scores.items() if f.distance_correlation is not None
    }
    if len(far) > 1:
        order = sorted(far, key=far.__getitem__)
        low, high = (
            f"{far[name]:.2f} on {maps[name].label_in_sentence}" for name in (order[0], order[-1])
        )
        agreement = f"from about {low} to {high}, where 1 is perfect"
        parts.append(
            html.P(f"Over all distances, near and far, the rank correlation runs {agreement}.")
        )
    tips = (
        ("Click", " a point for its true, false and missing neighbours."),
        ("Drag", " around points, or click the legend, to score a group."),
        ("Scroll", " to zoom a map."),
        ("Drop", " a table, an embedding or an .h5ad anywhere to open it."),
    )
    return [
        *parts,
        html.P(
            "High scores do not show that islands are real: a faithful map can still tear one "
            "continuum apart.",
            className="caveat",
        ),
        html.Button("Are these islands real?", className="link", **data(tab="islands")),
        html.Ul([html.Li([html.B(verb), rest]) for verb, rest in tips], className="tips"),
    ]


def one_row(
    reference: Reference, maps: Maps, around: Neighbourhood, colouring: Colouring
) -> list[Any]:
    kinds = {name: around.kinds(name) for name in around.map_ranks}
    names = _RowNames(reference, colouring)

    def rank_cell(name: str, place: int) -> html.Td:
        kind, rank = kinds[name][place], f"{around.map_ranks[name][place]:,}"
        if kind is None:
            return html.Td(rank, className="far")
        return html.Td(f"{rank} {_SIGNS[kind]}", className=kind, title=f"{kind} neighbour")

    lines = [
        html.Tr(
            [
                names.cell(other),
                html.Td(f"{around.reference_ranks[place]:,}"),
                *(rank_cell(name, place) for name in kinds),
            ]
        )
        for place, other in enumerate(around.others)
    ]
    key = [html.Span(f"{sign} {kind}", className=kind) for kind, sign in _SIGNS.items()]
    return [
        html.H2([names.swatch(around.row), reference.ids[around.row]]),
        _values(reference, around.row, colouring.name),
        html.P(f"Of its {around.k} nearest rows in the data:"),
        _bars(maps, {name: found.count("true") for name, found in kinds.items()}, around.k),
        html.Button("Zoom to its neighbours, or back", id="zoom-to-row", className="link"),
        html.P(["Rank from this row", *key], className="kind-key"),
        _table(["Row", "Data", *(maps[name].label for name in kinds)], lines, "neighbours"),
    ]


def group(
    reference: Reference,
    rows: Ints,
    found: GroupScores,
    colouring: Colouring,
    apart: Sequence[Any],
) -> list[Any]:
    maps, scores, own, kept, k = found.maps, found.of_all_rows, found.curves, found.kept, found.k
    names = _RowNames(reference, colouring)
    compared = [
        html.Tr(
            [
                html.Td(maps[name].label),
                *(
                    html.Td(
                        [
                            f"{getattr(curves, measure)[k - 1]:.3f} ",
                            html.Span(
                                f"({getattr(scores[name], measure)[k - 1]:.3f})", className="far"
                            ),
                        ]
                    )
                    for measure in ("trustworthiness", "continuity")
                ),
            ]
        )
        for name, curves in own.items()
    ]
    lines = [
        html.Tr([names.cell(row), *(html.Td(str(counts[row])) for counts in kept.values())])
        for row in rows[:_ROWS_LISTED]
    ]
    notes = _on_estimates(maps, scores)
    if len(own) < len(scores):
        notes.append(html.P("Too few of them were sampled for an estimate.", className="hint"))
    if is_large(len(reference)):
        notes.append(html.P("A lasso or the legend picks drawn rows only.", className="hint"))
    which = f"The first {_ROWS_LISTED} rows" if len(rows) > _ROWS_LISTED else "The rows"
    return [
        html.H2(f"{counted(len(rows), 'row')} selected"),
        _make_up(colouring, rows),
        html.P(
            [
                html.Button(
                    "Test it as an island",
                    className="link",
                    **data(tab="islands", click="name-lasso"),
                ),
                drafting("selection"),
            ],
            className="links",
        ),
        *apart,
        html.H3("What the maps keep"),
        html.P(f"Of their {k} nearest rows in the data, on average:"),
        _bars(maps, {name: curves.overlap[k - 1] * k for name, curves in own.items()}, k),
        _table(["", "Trustworthiness", "Continuity"], compared, "compared"),
        html.P("The selection’s scores, with those of all rows in brackets.", className="hint"),
        *notes,
        html.P(f"{which}, and how many of their {k} nearest each map keeps:" if kept else which),
        _table(["Row", *(maps[name].label for name in kept)], lines, "members"),
    ]


def _on_estimates(maps: Maps, scores: Mapping[str, Fidelity]) -> list[html.P]:
    sizes = {maps[name].label: f.rows_scored for name, f in scores.items() if f.estimated}
    if not sizes:
        return []
    text = f"Estimates for {', '.join(sizes)}, from {min(sizes.values()):,} random rows."
    return [html.P(text, className="hint")]


class _RowNames:
    def __init__(self, reference: Reference, colouring: Colouring) -> None:
        self._ids, self._colouring = reference.ids, colouring

    def swatch(self, row: int) -> html.Span:
        return swatch(self._colouring.palette[self._colouring.codes[row]])

    def cell(self, row: int) -> html.Td:
        label = self._colouring.labels.get(int(self._colouring.codes[row]))
        title = f"{self._ids[row]}: {label}" if label else self._ids[row]
        return html.Td(
            html.Button([self.swatch(row), self._ids[row]], title=title, **data(row=row))
        )


def _bars(maps: Maps, kept: Mapping[str, float], k: int) -> html.Div:
    return html.Div(
        [
            part
            for name, value in kept.items()
            for part in (
                html.Span(f"{maps[name].label} keeps", title=maps[name].label),
                html.Div(
                    html.Div(
                        style={
                            "width": f"{value / k:.1%}",
                            "background": in_either_theme(maps[name]),
                        }
                    )
                ),
                html.B(str(value) if isinstance(value, int) else f"{value:.1f}"),
            )
        ],
        className="bars",
    )


def _values(reference: Reference, row: int, first: str) -> html.Details:
    columns = list(
        dict.fromkeys(
            [*filter(None, [first]), *reference.annotations, *reference.having("feature")]
        )
    )
    position = reference.positions[row]
    table = reference.dataset.table
    values = {
        name: as_text(table[name].iloc[[position]]).iloc[0] or "(blank)"
        for name in columns[:_VALUES_LISTED]
    }
    lines = [
        html.Tr([html.Td(name, title=name), html.Td(value, title=value)])
        for name, value in values.items()
    ]
    if len(columns) > len(values):
        lines.append(html.Tr(html.Td(f"{len(columns) - len(values):,} more in the download")))
    heading = f"{first}: {values[first]}" if first else "Its values"
    return html.Details([html.Summary(heading), html.Table(html.Tbody(lines), className="values")])


def _make_up(colouring: Colouring, rows: Ints) -> html.Div:
    counts = np.bincount(colouring.codes[rows], minlength=len(colouring.palette))
    present = sorted((c for c in colouring.labels if counts[c]), key=lambda code: -counts[code])
    parts = [
        html.Span(
            [
                swatch(colouring.palette[code]),
                html.Span(colouring.labels[code], className="legend-label"),
                html.Span(f"{counts[code]:,}", className="count"),
            ],
            className="legend-entry",
        )
        for code in present[:_GROUPS_LISTED]
    ]
    if rest := present[_GROUPS_LISTED:]:
        parts.append(html.Span(f"and {counts[rest].sum():,} in other groups", className="hint"))
    return html.Div(parts, className="make-up")


def _table(headings: Sequence[str], lines: list[html.Tr], kind: str) -> html.Table:
    head = html.Thead(html.Tr([html.Th(heading, title=heading) for heading in headings]))
    return html.Table([head, html.Tbody(lines)], className=kind)
