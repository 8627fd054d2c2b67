"""The datasets that the server holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from mapcheck.components.common.elements import Element, element
from mapcheck.compute.data.size_limits import in_units
from mapcheck.compute.errors import counted


@dataclass(frozen=True)
class StoredDataset:
    id: str
    name: str
    saved: datetime
    bytes: int
    cards: int
    """How many rest on it."""


def stored_list(datasets: Sequence[StoredDataset], used: int, quota: int) -> list[Element]:
    room = element("span", f"{in_units(used)} of {in_units(quota)} used", className="hint")
    entries = element("ul", *map(_entry, datasets), id="stored")
    return [element("h2", "Stored datasets", room), entries] if datasets else []


def _entry(one: StoredDataset) -> Element:
    cards = f" · {counted(one.cards, 'card')}" if one.cards else ""
    warning = (
        f"Delete {one.name} for everyone, with its files, earlier readings, selections, saved "
        "views and cached results? Links to it will stop working."
    )
    if one.cards:
        warning += (
            f"\n\nIt is the data of {counted(one.cards, 'card')}, which will stay, but could no "
            "longer be replayed or changed. Export a card with its data to keep that."
        )
    button = element(
        "button",
        "Delete",
        className="link",
        aria_label=f"Delete {one.name}",
        data_delete=one.id,
        data_cards=str(one.cards),
        data_warning=warning,
    )
    facts = f"{one.saved:%d %b %Y %H:%M} · {in_units(one.bytes)}{cards}"
    name = element("span", one.name, element("span", facts, className="hint"), title=one.name)
    return element("li", name, button)
