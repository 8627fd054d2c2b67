"""The Data tab: how the table was read."""

from typing import Any

from dash import html

from mapcheck.components.controls import choice, field
from mapcheck.components.legend import data
from mapcheck.compute.data.cells import as_text
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.scaling import SCALE_LABELS
from mapcheck.compute.errors import counted

_COLUMNS_LISTED = 200


def data_tab() -> html.Div:
    scaling = field(
        "Scaling", choice("scale", SCALE_LABELS), "Applied before any distance is taken"
    )
    why = "Every map and score is relative to these columns, this scaling and the metric."
    return html.Div(
        html.Section(
            [
                html.H2("The reference space"),
                html.Div([scaling, html.P(why, className="hint")], className="choices"),
                html.Div(id="receipt"),
            ],
            className="card receipt",
        ),
        id="data-tab",
    )


def summary(reference: Reference) -> list[Any]:
    parts: list[Any] = [html.Span(part) for part in reference.summary]
    if reference.warnings:
        label, title = counted(len(reference.warnings), "note"), "\n".join(reference.warnings)
        parts.append(html.Button(label, className="notes", title=title, **data(tab="data")))
    return parts


def receipt(reference: Reference) -> list[Any]:
    table, columns = reference.dataset.table, reference.dataset.about.columns
    shown = columns
    if len(columns) > _COLUMNS_LISTED:
        shown = tuple(sorted(columns, key=lambda c: c.role != "annotation")[:_COLUMNS_LISTED])
    lines = [
        html.Tr(
            [
                html.Td(column.name, title=column.name),
                html.Td(html.Span(column.role, className=f"role {column.role}")),
                html.Td(column.reason),
                html.Td(f"{table[column.name].isna().sum():,}"),
                html.Td(" · ".join(as_text(table[column.name].dropna().head(3)))),
            ]
        )
        for column in shown
    ]
    headings = ("Column", "Role", "Why", "Blank", "First values")
    listing = f"Showing {len(shown)} of {len(columns):,} columns. " * (len(shown) < len(columns))
    return [
        html.Ul([html.Li(warning) for warning in reference.warnings], className="warnings"),
        html.Table([html.Thead(html.Tr([html.Th(h) for h in headings])), html.Tbody(lines)]),
        html.P(
            f"{listing}To choose other features, start mapcheck with --features or --exclude.",
            className="hint",
        ),
    ]
