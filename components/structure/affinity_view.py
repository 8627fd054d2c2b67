"""The weights that t-SNE and UMAP gave one row's neighbours, and the fuzzy graph on a map."""

from typing import Any

import numpy as np

from mapcheck.components.common import charts, study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.legend import swatch
from mapcheck.components.common.map_marks import Mark, lines
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.findings import Affinities
from mapcheck.compute.evidence.structure.affinities import STRONG, RowAffinities, membership

_HEADINGS = ("neighbour", "distance", "t-SNE: p out", "p in", "UMAP: out", "in", "union")


def graph_on(
    coords: Floats, found: Affinities, row: int | None, theme: Theme
) -> tuple[list[Mark], list[Any]]:
    """The lines, and their legend."""
    edges = found.edges
    is_strong = (edges.weights >= STRONG) & ~edges.is_torn
    kinds = {
        "weak edge": (edges.ends[edges.weights < STRONG], theme.other, 0.5, 0.15),
        "strong edge": (edges.ends[is_strong], theme.muted, 0.7, 0.35),
        "torn": (edges.ends[edges.is_torn], theme.kinds["false"], 1, 0.8),
    }
    if found.row and row is not None:
        others = found.row.others[found.row.union > 0]
        kinds["this row’s"] = np.c_[np.full(len(others), row), others], theme.ink, 1.5, 1
    marks = [
        lines(name, coords[ends], colour, width, opacity)
        for name, (ends, colour, width, opacity) in kinds.items()
    ]
    key = [
        element("span", swatch(colour), name, className="legend-entry lines")
        for name, (_, colour, *_) in kinds.items()
    ]
    return marks, key


def affinity_graphs(
    found: Affinities, reference: Reference, row: int | None, theme: Theme
) -> list[Element]:
    seen, names = found.row, reference.ids
    if seen is None or row is None:
        ends = found.edges.ends[found.edges.is_torn]
        rows, counts = np.unique(ends, return_counts=True)
        tried = rows[np.argsort(-counts, kind="stable")[:6]].tolist() or [0]
        lead = "Or start with a row whose edges are torn: " if len(ends) else "Or start with "
        links = element(
            "p", lead, *(study_parts.row_link(names[r], r) for r in tried), className="links"
        )
        prompt = element("p", "Click a point on the map to see how each method weighs its nearest.")
        return study_parts.finding(found, prompt, links)
    weights = (seen.p_out, seen.p_in, seen.membership_out, seen.membership_in, seen.union)
    lines = [
        [study_parts.row_link(names[other], int(other)), f"{far:.4g}", *(f"{w:.3f}" for w in own)]
        for other, far, *own in zip(seen.others, seen.distances, *weights, strict=True)
    ]
    reading = (
        "Out is from this row to its neighbour, and in is the reverse. UMAP’s membership is "
        "exp(−(d − rho) / sigma), and the union of a and b is a + b − ab."
    )
    return study_parts.finding(
        found,
        element("h2", f"From {names[row]}"),
        study_parts.across(*_curves(seen, theme)),
        study_parts.hint(reading),
        study_parts.table(_HEADINGS, lines),
    )


def _curves(seen: RowAffinities, theme: Theme) -> list[Element]:
    def dots(values: Floats, name: str, method: str, symbol: str) -> charts.Trace:
        marker = {"color": theme.methods.get(method, theme.ink), "size": 7, "symbol": symbol}
        return charts.trace(seen.distances, values, name, mode="markers", marker=marker)

    along = np.linspace(seen.distances.min(), seen.distances.max(), 60)
    kernel = membership(along, np.array(seen.rho), np.array(max(seen.sigma, 1e-300)))
    tsne = [dots(seen.p_out, "out", "tsne", "circle"), dots(seen.p_in, "in", "tsne", "circle-open")]
    umap = [
        charts.line(along, kernel, "", theme.blank),
        dots(seen.membership_out, "out", "umap", "circle"),
        dots(seen.membership_in, "in", "umap", "circle-open"),
        dots(seen.union, "union", "neither", "line-ew-open"),
    ]
    across, scale = charts.axis("distance"), f"rho {seen.rho:.4g}, sigma {seen.sigma:.4g}"
    return [
        study_parts.figure("t-SNE", "probabilities", charts.chart(tsne, across, {}, theme)),
        study_parts.figure("UMAP", f"memberships · {scale}", charts.chart(umap, across, {}, theme)),
    ]
