"""The scores under a map. They lead with the one that needs no explaining."""

from typing import Any

from dash import html

from mapcheck.compute.maps.fidelity.curves import Fidelity

_KEPT = "Of a row’s {k} nearest rows in the data, how many are among its {k} nearest on this map"
_SCORES = {
    "trustworthiness": ("trust.", "1 means no false neighbours; a random map scores about 0.5"),
    "continuity": ("cont.", "1 means no missing neighbours; a random map scores about 0.5"),
}


def score_cells(fidelity: Fidelity | None, k: int) -> list[Any]:
    if fidelity is None:
        return [html.P("Not scored yet", className="hint")]
    about = "≈ " if fidelity.margin else ""
    kept = html.P(
        ["Keeps ", html.B(f"{about}{k * fidelity.overlap[k - 1]:.1f} of {k}"), " neighbours"],
        className="kept",
        title=f"{_KEPT.format(k=k)}, on average{_on_estimate(fidelity, 'overlap', k, k)}",
    )
    cells = [
        _cell(
            (name, short),
            f"{about}{getattr(fidelity, name)[k - 1]:.3f}",
            meaning + _on_estimate(fidelity, name, k),
        )
        for name, (short, meaning) in _SCORES.items()
    ]
    return [kept, *cells, _distances(fidelity)]


def _cell(names: tuple[str, str], value: str, explanation: str) -> html.Div:
    name, short = names
    labels = html.Span(name, className="in-full"), html.Span(short, className="in-short")
    return html.Div([*labels, " ", html.B(value)], title=f"{name.capitalize()}. {explanation}")


def _on_estimate(fidelity: Fidelity, name: str, k: int, times: int = 1) -> str:
    if not fidelity.margin:
        return ""
    margin = times * getattr(fidelity.margin, name)[k - 1]
    return (
        f". An estimate from {fidelity.rows_scored:,} random rows, to within {margin:.4f} at 95% "
        "confidence"
    )


def _distances(fidelity: Fidelity) -> html.Div:
    names, found = ("distance correlation", "dist."), fidelity.distance_correlation
    meaning = "The rank correlation between distances in the data and on the map"
    if found is None:
        return _cell(names, "undefined", "All distances are equal, so they have no order")
    if fidelity.distance_correlation_estimated:
        return _cell(names, f"≈ {found:.2f}", f"{meaning}, estimated from a sample of pairs")
    return _cell(names, f"{found:.3f}", meaning)
