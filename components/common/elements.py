"""Plain HTML controls, which assets/page.js builds and assets/data.js listens to.

A table of hundreds of Dash controls takes seconds to draw.
"""

import json
from collections.abc import Iterable
from typing import Any

Element = Any
"""A dict in the form that a Dash component has on the wire, so the two can be mixed."""


def element(tag: str, *children: Any, **attributes: Any) -> Element:
    """`data_key` becomes `data-key`. An attribute that is None or False is left off."""
    given = {
        name.replace("_", "-"): "" if value is True else value
        for name, value in attributes.items()
        if value is not None and value is not False
    }
    return {"type": tag, "props": {"children": list(children), **given}}


def select(options: Iterable[tuple[Any, str]], chosen: Any, **attributes: Any) -> Element:
    """The values travel as JSON."""
    items = [
        element("option", label, value=json.dumps(value), selected=value == chosen)
        for value, label in options
    ]
    return element("select", *items, **attributes)


def number(value: float | None, least: float, **attributes: Any) -> Element:
    shown = None if value is None else f"{value:.12g}"
    return element("input", type="number", value=shown, min=least, **attributes)


def tick(checked: bool, **attributes: Any) -> Element:
    return element("input", type="checkbox", checked=checked, **attributes)


def action(label: str, kind: str = "", **attributes: Any) -> Element:
    """A button that looks like one."""
    return element("button", label, className=f"button {kind}".strip(), **attributes)
