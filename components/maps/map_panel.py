"""One map's card: picture, progress, scores and its own sliders."""

from typing import Any

from dash import dcc, html

from mapcheck.components.common.controls import slider, switch
from mapcheck.components.common.legend import data
from mapcheck.components.common.map_figure import map_graph
from mapcheck.components.common.theme import PANELS
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.maps.fidelity.curves import Fidelity

_KEEPS = {
    "own": "as you gave it",
    "pca": "keeps linear variance",
    "tsne": "keeps probable neighbours",
    "umap": "keeps a fuzzy neighbour graph",
}
_SCORES = {
    "trustworthiness": "1 means no false neighbours; a random map scores about 0.5",
    "continuity": "1 means no missing neighbours; a random map scores about 0.5",
    "overlap": "The share of each row's k nearest that the map keeps",
}
_GRADIENTS = {"fast": "fast", "stock": "stock"}
_ON_GRADIENTS = "Stock is openTSNE's own gradient and schedule: as good, and several times slower"
_DENSMAP = {False: "plain", True: "densMAP"}
_ON_DENSMAP = "densMAP also tries to keep each row's local density"
_SHORT = {
    "trustworthiness": "trust.",
    "continuity": "cont.",
    "overlap": "overlap",
    "distance rank corr.": "dist. corr.",
}


def map_panel(name: str) -> html.Section:
    status = html.Div(
        [
            html.Span(id=f"status-{name}"),
            html.Div(html.Div(id=f"progress-{name}"), className="progress"),
            html.Button("Try again", className="button retry"),
        ],
        className="status",
        role="status",
    )
    frames = [html.Canvas(className="frames")] if name == "tsne" else []
    heading = html.H2([PANELS[name], html.Span(_KEEPS[name], className="hint")])
    densities = [html.Div(switch("densmap", _DENSMAP), title=_ON_DENSMAP)] if name == "umap" else []
    return html.Section(
        [
            html.Div([heading, *densities], className="beside"),
            html.Div(
                [map_graph(f"map-{name}"), *frames, html.Div(className="ring"), status],
                className="map",
                **data(map=name),
            ),
            html.Div(score_cells(None, 0), id=f"scores-{name}", className="scores"),
            html.Div(_settings(name), className="settings"),
            dcc.Store(id=f"points-{name}"),
        ],
        id=f"panel-{name}",
        className=panel_class(None if name == "own" else Status("waiting"), drawn=False),
    )


def _settings(name: str) -> list[Any]:
    if name == "tsne":
        return [
            slider("perplexity", "Roughly how many neighbours each row attends to"),
            html.Div(
                [
                    html.P("Sizes and gaps are not measurements.", className="hint"),
                    html.Div(switch("gradient", _GRADIENTS), title=_ON_GRADIENTS),
                ],
                className="beside",
            ),
        ]
    if name == "umap":
        return [
            slider("n_neighbors", "The size of each row's neighbourhood, itself included"),
            slider("min_dist", "How tightly points may pack on the map", step=0.01),
        ]
    if name == "pca":
        ignores = html.P("PCA ignores the metric.", className="hint")
        return [html.P(id="variance"), ignores]
    return [html.P(id="own-columns"), html.P("Shown as it is, not turned.", className="hint")]


def panel_class(status: Status | None, drawn: bool) -> str:
    """`drawn` says that the picture answers the present settings. No status hides the panel."""
    state = status.state if status else "absent"
    return f"card panel {state} {'current' if drawn else 'stale'}"


def status_text(name: str, status: Status, estimated: bool = False) -> str:
    if status.state == "failed":
        return f"{PANELS[name]} failed. {status.message}"
    if status.state == "compiling":
        how_long = "about a minute" if name == "umap" else "a few seconds"
        return (
            f"Compiling: {status.compiled:,} functions so far. This happens only on first use and "
            f"takes {how_long}; the rest of the page works meanwhile."
        )
    if status.state == "done":
        return ""
    if estimated:
        return "Refining these estimates" + ("…" if not status.share else f" {status.share:.0%}")
    return status.message + ("…" if status.share is None else f" {status.share:.0%}")


def score_cells(fidelity: Fidelity | None, k: int) -> list[html.Div]:
    def cell(label: str, value: str, explanation: str) -> html.Div:
        named = html.Span(label, **data(short=_SHORT[label]))
        return html.Div([html.B(value), named], title=f"{label.capitalize()}. {explanation}")

    def score(name: str) -> html.Div:
        value, explanation = (
            f"{getattr(fidelity, name)[k - 1]:.3f}" if fidelity else "–",
            _SCORES[name],
        )
        if fidelity and fidelity.margin:
            value = f"≈ {value}"
            explanation += (
                f". An estimate from {fidelity.rows_scored:,} random rows, to within "
                f"{getattr(fidelity.margin, name)[k - 1]:.4f} at 95% confidence"
            )
        return cell(name, value, explanation)

    cells = list(map(score, _SCORES))
    value, explanation = "–", "Rank correlation between distances in the data and on the map"
    if fidelity and fidelity.distance_correlation is None:
        value, explanation = "undefined", "All distances are equal, so they have no order"
    elif fidelity and fidelity.distance_correlation_estimated:
        value = f"≈ {fidelity.distance_correlation:.2f}"
        explanation += ", estimated from a random sample of pairs"
    elif fidelity:
        value = f"{fidelity.distance_correlation:.3f}"
    return [*cells, cell("distance rank corr.", value, explanation)]
