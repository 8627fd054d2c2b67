"""The cards of the workspace, each with its earlier versions a click away."""

from collections.abc import Sequence

from mapcheck.components.claims.card_view import badge
from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.compute.claims.card import CardHeading
from mapcheck.compute.errors import counted

NEW, REPORT = "new", "report"
_MOST_LISTED = 200
_UNREADABLE, _HERE, _ELSEWHERE, _WITHDRAWN = _SECTIONS = (
    "Cannot be opened",
    "On this data",
    "On other data",
    "Withdrawn",
)


def card_list(headings: Sequence[CardHeading], data_hash: str, chosen: str) -> list[Element]:
    def entry(label: str, card: str) -> Element:
        view = {"card": card, "kind": "", "groups": ""}
        return study_parts.button(label, view, aria_current=chosen == card and "page", name=card)

    lineages: dict[str, list[CardHeading]] = {}
    for heading in headings:
        lineages.setdefault(heading.id, []).append(heading)
    sections: dict[str, list[Element]] = {title: [] for title in _SECTIONS}
    for versions in lineages.values():
        versions.sort(key=lambda one: -one.version)
        section = _section_of(versions, data_hash)
        if len(sections[section]) < _MOST_LISTED:
            sections[section].append(_lineage(versions, chosen, versions[0].hash != data_hash))
    tree = [
        entry("+ New claim", NEW),
        entry("Report", REPORT),
        element("button", "Import a card…", id="import-card"),
    ]
    for title, listed in sections.items():
        tree += [element("h2", title), *listed] if listed else []
    return tree


def _section_of(versions: list[CardHeading], data_hash: str) -> str:
    if any(one.problem for one in versions):
        return _UNREADABLE
    if versions[0].withdrawn:
        return _WITHDRAWN
    return _HERE if versions[0].hash == data_hash else _ELSEWHERE


def _lineage(versions: list[CardHeading], chosen: str, with_data: bool) -> Element:
    def opening(one: CardHeading, *label: Element) -> Element:
        current = one.name == chosen and "page"
        button = study_parts.button("", {"card": one.name}, aria_current=current, name=one.name)
        button["props"] |= {"children": list(label), "title": one.statement}
        return button

    latest, *earlier = versions
    where = f" · {latest.data}" if with_data and latest.data else ""
    statement = element("span", latest.statement, className="statement")
    history = element(
        "details",
        element("summary", counted(len(earlier), "earlier version"), className="hint"),
        *(opening(one, _standing(one)) for one in earlier),
        open=any(one.name == chosen or one.problem for one in earlier),
    )
    first = opening(latest, statement, _standing(latest, where))
    return element("div", first, history if earlier else None, className="lineage")


def _standing(one: CardHeading, where: str = "") -> Element:
    sign = element("span", "unreadable", className="outcome") if one.problem else badge(one.outcome)
    withdrawn = ", withdrawn" if one.withdrawn else ""
    return element("span", sign, f" version {one.version}{withdrawn}{where}", className="hint")
