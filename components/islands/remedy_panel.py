"""A map before and after a batch is taken out."""

import json
from dataclasses import replace
from typing import Any, Protocol

from dash import html

from mapcheck.components.common.colouring import Colouring, colour_by_name
from mapcheck.components.common.legend import data, swatch
from mapcheck.components.common.small_map import dots
from mapcheck.components.common.theme import Theme
from mapcheck.components.islands.island_detail import sets
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, joined, listed
from mapcheck.compute.evidence.explain.confounds import Explanation
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.maps.layout import Layout

_MOST_IN_KEY = 8


class Side(Protocol):
    @property
    def reference(self) -> Reference: ...
    @property
    def layout(self) -> Layout | None: ...
    @property
    def grouping(self) -> Grouping | None: ...
    @property
    def explained(self) -> list[Explanation] | None: ...


def text(
    remedy: str,
    before: Side | None,
    after: Side | None,
    changes: dict[str, Any],
    problem: str,
    theme: Theme,
) -> list[Any]:
    if not remedy:
        return []
    close = html.Button("Close", className="button", **sets(remedy=""))
    if before is None or after is None:
        return [html.P(problem), close]
    column = remedy.partition(":")[2]
    batches = after.reference.choices.batches
    dropped = [name for name in before.reference.features if name not in after.reference.shares]
    done = f"Without {listed(dropped, 6)}" if dropped else f"Centred within {joined(batches)}"
    adopt = html.Button(
        "Use this reference", className="button", **data(set=json.dumps(changes)), **sets(remedy="")
    )
    colouring = _colouring(before.reference, column, theme)
    used = [code for code in colouring.labels if (colouring.codes == code).any()][:_MOST_IN_KEY]
    key = [
        html.Span([swatch(colouring.palette[c]), colouring.labels[c]], className="legend-entry")
        for c in used
    ]
    return [
        html.H2(done),
        html.P([html.B("Before, above: "), _standing(before, column)]),
        html.P([html.B("After, below: "), _standing(after, column)]),
        html.P(key, className="links"),
        html.Div([adopt, close], className="actions"),
    ]


def picture(side: Side | None, remedy: str, theme: Theme) -> list[Any]:
    if side is None or side.layout is None:
        return []
    reference, column = side.reference, remedy.partition(":")[2]
    return [dots(side.layout.coords, paint=_colouring(reference, column, theme).paint())]


def _colouring(reference: Reference, column: str, theme: Theme) -> Colouring:
    """The first colours stand for the islands, in the list beside it."""
    later = replace(theme, categories=theme.categories[3:] + theme.categories[:3])
    return colour_by_name(reference, column, later)


def _standing(side: Side, column: str) -> str:
    if side.grouping is None or side.explained is None:
        return "on its way."
    count = len(side.grouping.names)
    found = next((one for one in side.explained if one.factor.column == column), None)
    if found is None or found.mixing is None:
        return f"{counted(count, 'island')}."
    explains = f", which {column} explains to {found.overall:.0%}" if count > 1 else ""
    return (
        f"{counted(count, 'island')}{explains}. {found.shared_in_words.capitalize()} of "
        f"neighbours share {column}, against {found.mixing[1]:.0%} by chance."
    )
