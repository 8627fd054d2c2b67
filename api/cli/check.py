"""mapcheck check"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mapcheck._progress import running_clock
from mapcheck.cli._card_files import (
    add_card_output_flags,
    export_card,
    print_card,
)
from mapcheck.cli._output_files import output_path
from mapcheck.cli._runner import runner_from
from mapcheck.compute.claims.checking import checked, lineage_of, stored_cards
from mapcheck.compute.claims.claim_file import read_claim


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("claim", metavar="CLAIM", help="a TOML file: see docs/claims.md")
    add_card_output_flags(parser)


def run(options: Namespace) -> int:
    path = Path(options.claim).expanduser()
    given, cards = read_claim(path, running_clock), stored_cards()
    out = output_path(options.out, path, *given.paths)
    card = checked(cards, given, lineage_of(path), runner_from(options))
    export_card(card, given.reference.dataset, out, options)
    print_card(card, options.json)
    return int(card.outcome != "supported")
