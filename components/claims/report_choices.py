"""What a report will hold, with a choice of its cards."""

from collections.abc import Mapping, Sequence

from mapcheck.components.claims.card_view import badge, definitions
from mapcheck.components.common.elements import Element, element, tick
from mapcheck.compute.claims.card import CardHeading


def report_choices(
    contains: str, facts: Mapping[str, str], cards: Sequence[CardHeading], left_out: Sequence[str]
) -> list[Element]:
    listed = [_card(one, one.id not in left_out) for one in cards]
    entries: dict[str, list[Element]] = {name: [fact] for name, fact in facts.items()}
    entries["Cards"] = [element("div", *listed, id="report-cards") if listed else "none yet"]
    download = element("button", "Download the report", id="get-report", className="button primary")
    return [
        element("h2", "Report"),
        element(
            "p", "One HTML file that works offline, with linked maps, curves, verdicts and cards."
        ),
        definitions(entries),
        element("p", contains, className="problem"),
        element("p", download),
    ]


def _card(card: CardHeading, is_wanted: bool) -> Element:
    bar = "It cannot be opened" if card.problem else "Withdrawn" if card.withdrawn else ""
    box = tick(is_wanted and not bar, name=f"card-{card.id}", value=card.id, disabled=bool(bar))
    sign = element("span", bar, className="hint") if bar else badge(card.outcome)
    return element("label", box, element("span", card.statement, " ", sign))
