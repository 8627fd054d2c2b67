"""mapcheck cards"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mapcheck.cli._card_files import (
    add_card_output_flags,
    export_card,
    read_card_file,
)
from mapcheck.cli._output_files import output_path
from mapcheck.cli._terminal import print_json, print_table
from mapcheck.compute.claims import data_sources, exchange
from mapcheck.compute.claims.card import CardHeading
from mapcheck.compute.claims.checking import stored_cards
from mapcheck.compute.errors import InputError, quoted


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", default="list", choices=("list", "export", "import"))
    add("card", metavar="CARD", nargs="?", help="the name to export, or the file to import")
    add_card_output_flags(parser)


def run(options: Namespace) -> None:
    held = stored_cards()
    if options.action != "list" and not options.card:
        raise InputError(f"Say which card to {options.action}. See mapcheck cards --help.")
    if options.action == "export":
        card, out = held.card(options.card), output_path(options.out)
        if out is None:
            raise InputError("Say where to write the card, with --out FILE.")
        export_card(card, data_sources.stored(held.workspace, card.data.dataset), out, options)
    elif options.action == "import":
        path = Path(options.card).expanduser()
        card = exchange.imported(held, read_card_file(path), quoted(path.name), path.parent)
    headings = [one for one in held.headings() if options.action == "list" or one.name == card.name]
    entries = [
        {
            "card": one.name,
            "created": one.created.isoformat(),
            "author": one.author,
            "outcome": one.outcome,
            "data": one.data,
            "statement": one.statement,
            "withdrawn": one.withdrawn is not None,
            "problem": one.problem or None,
        }
        for one in headings
    ]
    if options.json:
        print_json({"cards": entries})
        return
    lines = [
        (h.name, h.created.isoformat(), h.author or "-", _standing(h), h.data or "-", h.statement)
        for h in headings
    ]
    print_table([("card", "created", "author", "outcome", "data", "statement"), *lines])
    for problem in filter(None, (one.problem for one in headings)):
        print(problem)


def _standing(heading: CardHeading) -> str:
    if heading.problem:
        return "unreadable"
    return f"{heading.outcome or '-'}{', withdrawn' if heading.withdrawn else ''}"
