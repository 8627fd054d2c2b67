"""A report as one file, for the command and for the button."""

from collections.abc import Sequence
from importlib.resources import files

from mapcheck.components.report.disclosure import Disclosure
from mapcheck.components.report.document import document
from mapcheck.components.report.linked_maps import LinkedMaps
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.evidence.report_content import ReportContent

_STYLES = ("map_view.css", "report.css", "card.css", "slide.css")
_SCRIPTS = (
    *("map_arrays.js", "map_gestures.js", "map_marks.js", "map_raster.js", "map_view.js"),
    *("tag_layout.js", "report.js"),
)


def as_html(
    found: ReportContent, columns: Sequence[str], with_ids: bool, cards: Sequence[Card]
) -> tuple[str, Disclosure]:
    if not found.grouping.captions:
        cards = [_without_labels(card) for card in cards]
    assets, contents = files("mapcheck.assets"), Disclosure.of(found, columns, with_ids, cards)
    css, script = (
        "".join((assets / name).read_text("utf-8") for name in names)
        for names in (_STYLES, _SCRIPTS)
    )
    linked = LinkedMaps.of(found, columns, with_ids)
    return document(found, linked, contents, cards, css, script), contents


def _without_labels(card: Card) -> Card:
    groups = tuple(group.model_copy(update={"label": ""}) for group in card.groups)
    return card.model_copy(update={"groups": groups})


def cards_on(cards: Cards, data_hash: str) -> list[Card]:
    """Those on the very same values, newest first."""
    return [cards.card(one.name) for one in cards.headings() if one.hash == data_hash]
