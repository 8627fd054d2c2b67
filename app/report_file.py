"""A report as one file, for the command and for the button."""

from collections.abc import Collection, Iterable, Sequence
from importlib.resources import files

from mapcheck.components.report.disclosure import Disclosure
from mapcheck.components.report.document import document
from mapcheck.components.report.linked_maps import LinkedMaps
from mapcheck.compute.claims.card import Card, CardHeading
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.evidence.report_content import ReportContent

_STYLES = ("map_view.css", "report.css", "card.css", "slide.css")
_SCRIPTS = (
    *("map_arrays.js", "map_gestures.js", "map_marks.js", "map_raster.js", "map_view.js"),
    *("tag_layout.js", "report.js"),
)


def as_html(
    found: ReportContent,
    columns: Sequence[str],
    with_ids: bool,
    cards: Sequence[Card],
    cards_left_out: int = 0,
) -> tuple[str, Disclosure]:
    if not found.grouping.captions:
        cards = [_without_labels(card) for card in cards]
    if not with_ids:
        cards = [_without_ids(card) for card in cards]
    assets, contents = files("mapcheck.assets"), Disclosure.of(found, columns, with_ids, cards)
    css, script = (
        "".join((assets / name).read_text("utf-8") for name in names)
        for names in (_STYLES, _SCRIPTS)
    )
    linked = LinkedMaps.of(found, columns, with_ids)
    return document(found, linked, contents, cards, cards_left_out, css, script), contents


def _without_labels(card: Card) -> Card:
    groups = tuple(group.model_copy(update={"label": ""}) for group in card.groups)
    return card.model_copy(update={"groups": groups})


def _without_ids(card: Card) -> Card:
    """Notes on reading can quote rows. Before format 6, so did the picture of branch points."""
    checks = list(card.checks)
    for at, check in enumerate(checks):
        if (
            (check.name, check.part) == ("branches", "property")
            and check.picture
            and card.format < 6
        ):
            bars = enumerate(check.picture.series, 1)
            renamed = tuple(bar.model_copy(update={"name": f"branch point {n}"}) for n, bar in bars)
            picture = check.picture.model_copy(update={"series": renamed})
            checks[at] = check.model_copy(update={"picture": picture})
    reference = card.reference.model_copy(update={"warnings": ()})
    return card.model_copy(update={"checks": tuple(checks), "reference": reference})


def latest_on(headings: Iterable[CardHeading], data_hash: str) -> list[CardHeading]:
    """The latest version of each card on the very same values, newest first."""
    found = [one for one in headings if one.hash == data_hash]
    latest = {one.id: one for one in sorted(found, key=lambda one: one.version)}
    return [one for one in found if latest[one.id] is one]


def cards_on(cards: Cards, data_hash: str, but: Collection[str] = ()) -> tuple[list[Card], int]:
    """All versions of the cards that stand, newest first, and how many cards that leaves out."""
    headings = cards.headings()
    latest = latest_on(headings, data_hash)
    kept = {one.id for one in latest if not (one.withdrawn or one.problem or one.id in but)}
    listed = [h for h in headings if h.hash == data_hash and h.id in kept and not h.problem]
    return [cards.card(one.name) for one in listed], len(latest) - len(kept)
