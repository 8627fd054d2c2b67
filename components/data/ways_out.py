"""A refusal of a file with its ways out: another sheet, or a key to join on."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dash import html

from mapcheck.components.common.legend import data
from mapcheck.compute.data.columns.join_key_search import BY_POSITION

_MOST_SHEETS, _KEY_PARTS = 20, 3


@dataclass(frozen=True)
class WaysOut:
    at: int | None = None
    """Which of the open dataset's annotations they are for. None is for the last upload."""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    """The one that a key would be for."""
    ours: Mapping[str, str] = field(default_factory=dict)
    theirs: Mapping[str, str] = field(default_factory=dict)
    """The columns of the data and of the annotations, likeliest first, each with a value."""
    has_as_many_rows: bool = False


def with_ways_out(message: str, ways: WaysOut) -> Any:
    """For the notice. assets/annotations.js listens to its buttons."""
    lines = []
    if ways.ours and ways.theirs:
        lines.append(_key_form(ways))
    if ways.sheets:
        buttons = [_button(name, ways.at, sheet=name) for name in ways.sheets[:_MOST_SHEETS]]
        lines.append(html.Span([html.Span("Try the sheet"), *buttons], className="way-out"))
    return [message, *lines] if lines else message


def _button(label: str, at: int | None, **joining: Any) -> html.Button:
    asked = json.dumps({"at": at, "joining": joining})
    return html.Button(label, className="button", **data(annotations=asked))


def _key_form(ways: WaysOut) -> html.Span:
    def pick(columns: Mapping[str, str], label: str, part: int) -> html.Select:
        options = [html.Option(f"{name}  ({value})", value=name) for name, value in columns.items()]
        named: dict[str, Any] = {"aria-label": f"{label}, part {part + 1} of the key"}
        return html.Select([html.Option("no more", value="")] * (part > 0) + options, **named)

    cells: list[Any] = [html.Span(), html.B("In the data"), html.B("In the annotations")]
    for part in range(min(_KEY_PARTS, len(ways.ours), len(ways.theirs))):
        cells += [
            html.Span("and" if part else "Join on"),
            pick(ways.ours, "In the data", part),
            pick(ways.theirs, "In the annotations", part),
        ]
    buttons = [_button("Join", ways.at, sheet=ways.sheet, on=None)]
    if ways.has_as_many_rows:
        buttons.append(_button("Join by position", ways.at, sheet=ways.sheet, on=[BY_POSITION]))
    return html.Span([*cells, html.Span(buttons, className="way-out")], className="key-form")
