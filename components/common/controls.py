"""Labelled controls. Their values and ranges arrive with the view."""

from collections.abc import Mapping
from typing import Any

from dash import dcc, html


def options(labels: Mapping[Any, str]) -> list[Any]:
    return [{"label": label, "value": value} for value, label in labels.items()]


def field(label: str, control: Any, explanation: str, kind: str = "") -> html.Div:
    named: dict[str, Any] = {"aria-label": label}
    return html.Div(
        [html.Span(label, className="field-label", title=explanation), control],
        className=f"field {kind}",
        role="group",
        **named,
    )


def slider(
    name: str, explanation: str, step: float = 1, kind: str = "inline", label: str = ""
) -> html.Div:
    control = dcc.Slider(id=name, min=0, max=1, step=step, value=0, marks=None)
    return field(label or name, control, explanation, f"slider {kind}")


def choice(name: str, labels: Mapping[Any, str], searchable: bool = False) -> dcc.Dropdown:
    return dcc.Dropdown(
        id=name,
        options=options(labels),
        clearable=False,
        searchable=searchable,
        placeholder="",
        maxHeight=420,
    )


def switch(name: str, labels: Mapping[Any, str], kind: str = "switch") -> dcc.RadioItems:
    return dcc.RadioItems(id=name, options=options(labels), inline=True, className=kind)
