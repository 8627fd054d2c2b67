"""What the commands on claims and cards share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from mapcheck.cli._output_files import write
from mapcheck.cli._terminal import print_json, printable
from mapcheck.compute.claims import exchange
from mapcheck.compute.claims.card import Card, received
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.checks import PARTS
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.size_limits import check_bytes
from mapcheck.compute.errors import InputError, quoted


def add_card_output_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="CARD", help="write the card as JSON, with its data's path and hash")
    add("--with-data", action="store_true", help="put the data itself in that file")


def open_card(held: Cards, given: str) -> tuple[Card, Any, Path | None]:
    """A file, with any data inside it and its folder; or a card of the workspace, by its name."""
    path = Path(given).expanduser()
    if not path.exists() and path.suffix[1:].isdecimal():
        return held.card(given), None, None
    return *received(read_card_file(path), quoted(path.name)), path.parent


def read_card_file(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size, "The card")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(path))}: {error.strerror}.") from None


def export_card(card: Card, dataset: Dataset, out: Path | None, options: Namespace) -> None:
    if out:
        write(out, exchange.exported(card, dataset if options.with_data else None, out.parent))


def print_card(card: Card, as_json: bool, **more: Any) -> None:
    if as_json:
        fields = card.model_dump(mode="json", include={"outcome", "summary", "cannot_show"})
        hidden = {"picture", "survives"}
        entries = [check.model_dump(mode="json", exclude=hidden) for check in card.checks]
        print_json({"card": card.name, **fields, "checks": entries, **more})
        return
    print(printable(card.claim.statement))
    if card.withdrawn:
        print(printable(card.withdrawn.in_words))
    print(f"{printable(card.data.name)}: {', '.join(card.reference.summary)}")
    if embedded := card.data.embedded:
        print(printable(f"{embedded.column!r} is embedded by {embedded.in_words}"))
    print(printable(f"The map is {card.map_spec.described(card.reference.rows_used)}"))
    print(f"\n{str(card.outcome).upper()}. {printable(card.summary)}")
    for part, title in PARTS.items():
        if checks := [check for check in card.checks if check.part == part]:
            print(f"\n{title}")
        for one in checks:
            numbers = f": {one.found} (needed: {one.needed})" if one.found else ""
            print(f"  {one.status:8} {printable(one.title + numbers)}")
            print(f"  {'':8} {printable(one.finding)}")
    print(f"\n{card.cannot_show}\nCard {card.name}")
