"""mapcheck datasets"""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from mapcheck.app.runtime import Runtime
from mapcheck.app.server.stored_datasets import delete, listing
from mapcheck.cli._terminal import print_json, print_table
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.data.size_limits import in_units, quota
from mapcheck.compute.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", default="list", choices=("list", "delete"))
    add("id", metavar="ID", nargs="?", help="to delete, with its selections and cached results")
    add("--force", action="store_true", help="even if a card rests on it")


def run(options: Namespace) -> None:
    runtime = Runtime()
    cards = Cards(runtime.workspace)
    if options.action == "delete":
        if not options.id:
            raise InputError("Say which dataset to delete, by its id in `mapcheck datasets`.")
        warned_of = math.inf if options.force else 0
        delete(runtime, cards, options.id, warned_of, "Add --force to delete it anyway.")
    found, used = listing(cards), runtime.workspace.bytes_used()
    if options.json:
        entries = [{**asdict(one), "saved": one.saved.isoformat()} for one in found]
        print_json({"datasets": entries, "bytes_used": used, "quota": quota()})
        return
    lines = [
        (one.id, f"{one.saved:%Y-%m-%d %H:%M}", in_units(one.bytes), str(one.cards), one.name)
        for one in found
    ]
    print_table([("id", "saved", "size", "cards", "name"), *lines])
    print(f"{in_units(used)} of {in_units(quota())} used.")
