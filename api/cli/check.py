"""mapcheck check"""

import hashlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mapcheck.cli._card_files import (
    add_card_output_flags,
    export_card,
    kept_and_run,
    print_card,
    stored_cards,
)
from mapcheck.cli._output_files import output_path
from mapcheck.cli._terminal import running_clock
from mapcheck.compute.claims import data_sources
from mapcheck.compute.claims.claim_file import read_claim
from mapcheck.compute.claims.gate import freeze
from mapcheck.compute.data.dataset import File


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("claim", metavar="CLAIM", help="a TOML file: see docs/claims.md")
    add_card_output_flags(parser)


def run(options: Namespace) -> int:
    path = Path(options.claim).expanduser()
    given, cards = read_claim(path, running_clock), stored_cards()
    out = output_path(options.out, path, *given.paths)
    files = data_sources.sources_of(
        (File(path, path.name) for path in given.paths), with_paths=True
    )
    card = freeze(given.reference, given.claim, given.spec, given.method, "", files)
    card = card.model_copy(update={"data": card.data.model_copy(update={"folders": given.folders})})
    # An edited file makes the next version of the same card.
    lineage = hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    card = kept_and_run(cards, given.reference, card, lineage)
    export_card(card, given.reference.dataset, out, options)
    print_card(card, options.json)
    return int(card.outcome != "supported")
