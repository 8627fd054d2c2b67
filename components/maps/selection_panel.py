"""What the side panel says of all the rows, and of a group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import dcc, html

from mapcheck.components.common.colouring import Colouring
from mapcheck.components.common.legend import data, swatch
from mapcheck.components.islands.island_detail import drafting
from mapcheck.components.maps.side_panel_parts import Maps, RowNames, kept_bars, table_of
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted
from mapcheck.compute.maps.fidelity.curves import Curves, Fidelity

_ROWS_LISTED = 300
_GROUPS_LISTED = 5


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
        parts.append(kept_bars(maps, {name: f.overlap[k - 1] * k for name, f in scores.items()}, k))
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
        ("Drag", " around points, or click the legend, to score a group. Shift adds to it."),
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
        html.Ul([html.Li([html.B(verb), rest]) for verb, rest in tips], className="tips"),
    ]


def group(
    reference: Reference,
    rows: Ints,
    found: GroupScores,
    colouring: Colouring,
    label: str,
    holds: Sequence[Any],
    apart: Sequence[Any],
) -> list[Any]:
    maps, scores, own, kept, k = found.maps, found.of_all_rows, found.curves, found.kept, found.k
    names = RowNames(reference, colouring)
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
    which = f"The first {_ROWS_LISTED} rows" if len(rows) > _ROWS_LISTED else "The rows"
    return [
        html.H2(f"{counted(len(rows), 'row')} selected"),
        html.P(label, className="selection-label") if label else None,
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
        *holds,
        *apart,
        html.H3("What the maps keep"),
        html.P(f"Of their {k} nearest rows in the data, on average:"),
        kept_bars(maps, {name: curves.overlap[k - 1] * k for name, curves in own.items()}, k),
        table_of(["", "Trust.", "Continuity"], compared, "compared"),
        html.P("The selection’s scores, with those of all rows in brackets.", className="hint"),
        *notes,
        html.P(f"{which}, and how many of their {k} nearest each map keeps:" if kept else which),
        table_of(["Row", *(maps[name].label for name in kept)], lines, "members"),
    ]


def _on_estimates(maps: Maps, scores: Mapping[str, Fidelity]) -> list[html.P]:
    sizes = {maps[name].label: f.rows_scored for name, f in scores.items() if f.estimated}
    if not sizes:
        return []
    text = f"Estimates for {', '.join(sizes)}, from {min(sizes.values()):,} random rows."
    return [html.P(text, className="hint")]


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
