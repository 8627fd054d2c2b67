"""The four scores under a map."""

from dash import html

from mapcheck.components.common.legend import data
from mapcheck.compute.maps.fidelity.curves import Fidelity

_SCORES = {
    "trustworthiness": "1 means no false neighbours; a random map scores about 0.5",
    "continuity": "1 means no missing neighbours; a random map scores about 0.5",
    "overlap": "The share of each row's k nearest that the map keeps",
}
_SHORT = {
    "trustworthiness": "trust.",
    "continuity": "cont.",
    "overlap": "overlap",
    "distance rank corr.": "dist. corr.",
}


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
