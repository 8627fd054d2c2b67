"""What is said of the reference on every tab: its outline, its notes, and what we offer to do."""

import json
from typing import Any

from dash import html

from mapcheck.components.common.legend import data
from mapcheck.compute.data.preprocess.diagnostics import unused_categories
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted


def summary(reference: Reference) -> list[Any]:
    parts: list[Any] = [html.Span(part) for part in reference.summary]
    if not isinstance(reference.drawn, slice):
        parts.append(html.Span(f"drawing a random {len(reference.drawn):,}"))
    if reference.warnings:
        label, title = counted(len(reference.warnings), "note"), "\n".join(reference.warnings)
        parts.append(html.Button(label, className="notes", title=title, **data(tab="data")))
    return parts


def offers(reference: Reference) -> list[Any]:
    def offer(text: str, label: str, **attributes: Any) -> html.Div:
        button = html.Button(label, className="button", **attributes)
        return html.Div([html.Span(text), button], className="offer")

    found = []
    if reference.dataset.about.looks_transposed and reference.dataset.files:
        text = "This looks like genes by samples, so the maps show genes."
        found.append(offer(text, "Transpose", value="true", **data(reading="transpose")))
    if spare := unused_categories(reference.columns):
        text = f"{counted(spare, 'column')} of categories are not in the maps."
        found.append(offer(text, "Use them", **data(set=json.dumps({"categories": True}))))
    return found


def notes(reference: Reference) -> list[Any]:
    items = [html.Li(warning) for warning in reference.warnings]
    return [html.Ul(items, className="warnings"), *offers(reference)]
