"""The parts that legends are made of."""

from collections.abc import Sequence
from typing import Any

from dash import html


def data(**values: object) -> dict[str, Any]:
    """`data-*` attributes, which assets/ listens for."""
    return {f"data-{name}": str(value) for name, value in values.items()}


def title(text: str) -> html.Span:
    return html.Span(text, className="legend-title", title=text)


def swatch(colour: str) -> html.Span:
    return html.Span(className="swatch", style={"background": colour})


def entry(colour: str, label: str, count: int, code: int, short: str = "") -> html.Button:
    return html.Button(
        [
            swatch(colour),
            html.Span(short or label, className="legend-label"),
            html.Span(f"{count:,}", className="count"),
        ],
        className="legend-entry",
        title=f"Select: {label}",
        **data(code=code),
    )


def bar(palette: Sequence[str], ticks: Sequence[str]) -> html.Div:
    """A gradient with evenly spaced labels."""
    gradient = f"linear-gradient(to right, {', '.join(palette)})"
    return html.Div(
        [
            html.Div(className="bar", style={"background": gradient}),
            html.Div([html.Span(tick) for tick in ticks], className="ticks"),
        ],
        className="legend-bar",
    )
