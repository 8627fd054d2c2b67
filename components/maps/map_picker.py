"""The menu of every map that could have a panel."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.maps.map_panel import MOST_PANELS


@dataclass(frozen=True)
class Offer:
    label: str
    about: str
    is_shown: bool
    panels: str | None
    """The view's `panels` after a click on it. None if it cannot be shown."""
    choices: dict[str, Any] | None = None
    """What that click must change in the reference."""


def map_picker(offers: Sequence[Offer], shown: int) -> list[Element]:
    limit = f"Up to {MOST_PANELS} at a time. All are scored on the same rows, in the same way."
    return [
        element("h2", "Maps on show"),
        element(
            "div", *(_entry(n, one, shown) for n, one in enumerate(offers)), className="offers"
        ),
        study_parts.hint(limit),
    ]


def _entry(number: int, offer: Offer, shown: int) -> Element:
    is_stuck = shown == (1 if offer.is_shown else MOST_PANELS)
    return element(
        "button",
        element("b", offer.label),
        element("span", offer.about, className="hint"),
        role="checkbox",
        name=f"map-{number}",
        aria_checked=str(offer.is_shown).lower(),
        disabled=offer.panels is None or is_stuck,
        data_view=json.dumps({"panels": offer.panels}),
        data_set=json.dumps(offer.choices) if offer.choices else None,
    )
