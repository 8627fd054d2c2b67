"""What the views of the studies are made of."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mapcheck.components.common.elements import Element, element, select
from mapcheck.components.common.packing import packed
from mapcheck.compute.arrays import Ints
from mapcheck.compute.errors import without_flags
from mapcheck.compute.evidence.findings import Finding

# No column is called this, as names are stripped.
NONE = " "


def pills(setting: str, labels: Mapping[str, str], chosen: str) -> list[Element]:
    return [
        button(label, {setting: name}, aria_current=name == chosen and "page", name=name)
        for name, label in labels.items()
    ]


def chooser(setting: str, label: str, options: Mapping[Any, str], chosen: Any) -> Element:
    control = select(options.items(), chosen, name=setting, data_setting=True)
    return element("label", element("span", label, className="field-label"), control)


def button(label: str, view: Mapping[str, Any], **attributes: Any) -> Element:
    return element("button", label, data_view=json.dumps(view), **attributes)


def standing(name: str, problem: str) -> list[Element]:
    if problem:
        return [element("h2", name), element("p", without_flags(problem), className="problem")]
    return [element("h2", name), hint("No result yet.", "on-its-way")]


def finding(found: Finding, *body: Element) -> list[Element]:
    lead = element("p", found.summary, className="lead")
    return [lead, *body, element("p", found.caveat, className="caveat")]


def hint(text: str, kind: str = "") -> Element:
    return element("p", text, className=f"hint {kind}")


def actions(*buttons: tuple[str, Mapping[str, Any]]) -> Element:
    made = (button(label, view, className="button") for label, view in buttons)
    return element("p", *made, className="next-steps")


def figure(title: str, gloss: str, *content: Element) -> Element:
    heading = element("h3", title, element("span", gloss, className="hint"))
    return element("figure", heading, *content)


def across(*figures: Element, kind: str = "") -> Element:
    return element("div", *figures, className=f"across {kind}")


def table(headings: Sequence[str], lines: Iterable[Sequence[Any]], kind: str = "") -> Element:
    def cell(content: Any) -> Element:
        is_cell = isinstance(content, dict) and content["type"] == "td"
        return content if is_cell else element("td", content)

    head = element("thead", element("tr", *(element("th", text) for text in headings)))
    body = element("tbody", *(element("tr", *map(cell, line)) for line in lines))
    return element("table", head, body, className=kind)


def row_link(name: str, row: int) -> Element:
    return element("button", name, data_row=row, className="link", title=name)


def score(value: float | None, digits: int = 2) -> str:
    return "–" if value is None or value != value else f"{value:.{digits}f}"


def selecting(label: str, rows: Ints, look: str = "link") -> Element:
    """A button that selects these rows."""
    return element("button", label, className=look, data_rows=True, payload=packed(rows, "u4"))
