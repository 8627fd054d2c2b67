"""The Data tab's table: each column's role and its reason, and each feature's say."""

import json
from typing import Any

import numpy as np
from dash import html

from mapcheck.components.common.elements import Element, element, number, select, tick
from mapcheck.compute.data.choices import EVERY_FEATURE, ROLES
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.preprocess.missing_values import missing_per_row
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.short_labels import told_apart
from mapcheck.compute.errors import counted, quoted

_COLUMNS_LISTED = 150
_SHORTEST_FULL_BAR = 0.05
_LONGEST_VALUE, _MOST_DIGITS = 28, 10


def column_table(reference: Reference, wanted: str) -> list[Any]:
    shares, words = reference.shares, wanted.strip().casefold()
    found = [column for column in reference.columns if words in column.name.casefold()]
    if not found:
        return [html.P(f"No column’s name contains {quoted(wanted)}.", className="hint")]
    shown, listing = found, counted(len(found), "column")
    if len(found) > _COLUMNS_LISTED:
        shown = sorted(
            found, key=lambda c: (c.role not in ("id", "annotation"), -shares.get(c.name, 0))
        )
        shown = shown[:_COLUMNS_LISTED]
        listing = (
            f"{len(shown)} of {len(found):,} columns, the features with the largest shares among "
            "them. Search for the others"
        )
    largest = max(*shares.values(), _SHORTEST_FULL_BAR)
    share = "Share of the distances" + (" (estimate)" if reference.shares_estimated else "")
    headings = ("Column", "Role", "Why", share, "Weight", "Log", "Blank", "First values")
    every = select(
        [(None, f"Set these {len(shown)} to…"), *((role, role) for role in ROLES)],
        None,
        data_choice="roles",
        data_columns=json.dumps([column.name for column in shown]),
        aria_label="The role of every listed column",
    )
    return [
        html.Table(
            [
                html.Thead(html.Tr([html.Th(heading) for heading in headings])),
                html.Tbody([_line(reference, column, largest) for column in shown]),
            ]
        ),
        html.Div([html.Span(f"{listing}.", className="hint"), every], className="bar"),
    ]


def _line(reference: Reference, column: Column, largest: float) -> html.Tr:
    name, choices = column.name, reference.choices

    def sets(part: str, label: str) -> dict[str, str]:
        return {
            "data_choice": part,
            "data_column": name,
            "data_key": f"{part} {name}",
            "aria_label": f"{label} of {name}",
        }

    roles = ("feature", "ignored") if column.kind == "vector" else ROLES
    shown = column.role if column.role in roles else "ignored"
    is_a_map = name in choices.map_columns and column.kind == "vector"
    own_map = {"ignored": "your map"} if is_a_map else {}
    role = select(
        ((r, own_map.get(r, r)) for r in roles), shown, className=shown, **sets("roles", "Role")
    )
    say: list[Any] = [None, None, None]
    if column.role == "feature":
        share, all_logged = reference.shares[name], EVERY_FEATURE in choices.log
        say[0] = _bar(share, largest)
        say[1] = number(choices.weights.get(name, 1), 0, step="any", **sets("weights", "Weight"))
        if column.kind in ("number", "vector"):
            logged = all_logged or name in choices.log
            say[2] = tick(logged, disabled=all_logged, **sets("log", "Log"))
    blank, values = _contents(reference.dataset, name)
    return html.Tr(
        [
            html.Td(name, title=name),
            html.Td(role),
            html.Td(column.reason, title=column.reason, className="why"),
            *(html.Td(cell) for cell in say),
            html.Td(f"{blank:,}" if blank else ""),
            html.Td(values, title=values, className="first-values"),
        ]
    )


def _bar(share: float, largest: float) -> Element:
    fill = element("div", style={"width": f"{share / largest:.1%}"})
    label = "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}".replace("100.0", "100")
    return element("div", element("div", fill), element("span", label), className="share")


def _contents(dataset: Dataset, name: str) -> tuple[int, str]:
    if vectors := dataset.vectors.get(name):
        first = ", ".join(f"{value:.3g}" for value in vectors.dense(slice(1))[0, :4])
        more = ", …" if vectors.width > 4 else ""
        return int(np.count_nonzero(missing_per_row(vectors.values))), f"[{first}{more}]"
    column = dataset.table[name]
    seen = column.iloc[:2000].dropna().drop_duplicates().head(3)
    values = told_apart(as_text(seen).tolist(), _LONGEST_VALUE)
    if seen.dtype.kind == "f":
        values = [
            t if len(t) <= _MOST_DIGITS else f"≈{v:.5g}" for t, v in zip(values, seen, strict=True)
        ]
    return int(column.isna().sum()), " · ".join(values)
