"""What can be done with a card, and what a replay of it found."""

from mapcheck.components.common.elements import Element, action, element
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.replay import Comparison
from mapcheck.compute.errors import without_flags


def card_actions(card: Card, latest: int, editing: str, showing: str) -> list[Element]:
    """`editing` and `showing` are links. assets/cards.js hears the other buttons."""
    replay = action("Replay", data_replay=card.name, title="Work it all out again, and compare")
    buttons = [
        action("Change it, as a new version", data_link=editing),
        replay if card.outcome else None,
        action("Open its maps", data_link=showing),
        _download(card, "Export", ""),
        _download(card, "Export with its data", "?data=1"),
    ]
    newer = element(
        "p", f"This is an earlier attempt: there is a version {latest}.", className="problem"
    )
    return [
        *([newer] if latest > card.version else []),
        element("div", *buttons, _withdrawing(card, latest), className="next-steps"),
    ]


def without_data(card: Card, latest: int) -> list[Element]:
    gone = f"Its data, {card.data.name}, has been deleted here, so it cannot be changed or run."
    buttons = _download(card, "Export", ""), _withdrawing(card, latest)
    return [
        element("p", gone, className="problem"),
        element("div", *buttons, className="next-steps"),
    ]


def replay_result(found: Comparison | None, problem: str = "") -> Element:
    if found is None:
        words = f"The replay failed. {without_flags(problem)}"
        waiting = element("p", "Replaying, with no stored result…", className="on-its-way")
        body = element("p", words) if problem else waiting
        return element("div", body, className="replay", role="status")
    lead = "It replays alike." if found.is_alike else "The replay differs from the card."
    how = " The maps and checks were worked out anew, from the stored data."
    lines = [element("li", line) for line in (*found.differences, *found.notes)]
    return element(
        "div",
        element("p", element("b", lead), how),
        element("ul", *lines) if lines else None,
        className=f"replay {'alike' if found.is_alike else 'differs'}",
        role="status",
    )


def _withdrawing(card: Card, latest: int) -> Element:
    """Only of the latest version, so that an unwelcome one cannot be hidden among the others."""
    if card.withdrawn:
        return action("Restore", data_restore=card.name)
    return action("Withdraw…", data_withdraw=card.name) if card.version == latest else None


def _download(card: Card, label: str, query: str) -> Element:
    href = f"_cards/{card.name}{query}"
    return element("a", label, href=href, download=True, className="button")
