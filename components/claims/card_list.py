"""The cards of the workspace, each with all its versions, and what can be done with one."""

from collections.abc import Sequence

from mapcheck.components.claims.card_view import badge
from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.compute.claims.card import Card, CardHeading

NEW, REPORT = "new", "report"
_MOST_LISTED = 200


def card_list(
    here: Sequence[CardHeading], elsewhere: Sequence[CardHeading], chosen: str
) -> list[Element]:
    def entry(label: str, card: str) -> Element:
        view = {"card": card, "kind": "", "groups": ""}
        return study_parts.button(label, view, aria_current=chosen == card and "page", name=card)

    tree = [
        entry("+ New claim", NEW),
        entry("Report", REPORT),
        element("button", "Import a card…", id="import-card"),
    ]
    for title, headings in (("On this data", here), ("On other data", elsewhere)):
        lineages: dict[str, list[CardHeading]] = {}
        for heading in headings:
            lineages.setdefault(heading.id, []).append(heading)
        if lineages:
            tree.append(element("h2", title))
        for versions in list(lineages.values())[:_MOST_LISTED]:
            tree.append(_lineage(versions, chosen, headings is elsewhere))
    return tree


def _lineage(versions: list[CardHeading], chosen: str, with_data: bool) -> Element:
    def opening(one: CardHeading, *label: Element) -> Element:
        current = one.name == chosen and "page"
        button = study_parts.button("", {"card": one.name}, aria_current=current, name=one.name)
        button["props"] |= {"children": list(label), "title": one.statement}
        return button

    latest, *earlier = sorted(versions, key=lambda one: -one.version)
    where = f" · {latest.data}" if with_data else ""
    return element(
        "div",
        opening(
            latest,
            element("span", latest.statement, className="statement"),
            element(
                "span", badge(latest.outcome), f" version {latest.version}{where}", className="hint"
            ),
        ),
        *(
            opening(
                one,
                element("span", badge(one.outcome), f" version {one.version}", className="hint"),
            )
            for one in earlier
        ),
        className="lineage",
    )


def card_actions(card: Card, latest: int, editing: str, showing: str) -> list[Element]:
    """`editing` and `showing` are links into the card's own reference."""

    buttons = [
        element("button", "Change it, as a new version", data_link=editing, className="button"),
        element("button", "Open its maps", data_link=showing, className="button"),
        _download(card, "Export", ""),
        _download(card, "Export with its data", "?data=1"),
    ]
    newer = element(
        "p", f"This is an earlier attempt: there is a version {latest}.", className="problem"
    )
    return [
        *([newer] if latest > card.version else []),
        element("p", *buttons, className="next-steps"),
    ]


def without_data(card: Card) -> list[Element]:
    gone = f"Its data, {card.data.name}, has been deleted here, so it cannot be changed or run."
    export = element("p", _download(card, "Export", ""), className="next-steps")
    return [element("p", gone, className="problem"), export]


def _download(card: Card, label: str, query: str) -> Element:
    href = f"_cards/{card.name}{query}"
    return element("a", label, href=href, download=True, className="button")
