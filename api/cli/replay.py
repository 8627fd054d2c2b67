"""mapcheck replay"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from mapcheck._progress import running_clock
from mapcheck.cli._card_files import (
    add_card_output_flags,
    export_card,
    open_card,
    print_card,
)
from mapcheck.cli._output_files import output_path
from mapcheck.cli._terminal import printable, progress_bar
from mapcheck.compute.claims import data_sources
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_embedding import Asked, embedded_again
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.checking import kept_and_run, run_gate, stored_cards
from mapcheck.compute.claims.gate import freeze, frozen_again
from mapcheck.compute.claims.membership import for_new_data
from mapcheck.compute.claims.replay import compared
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, joined
from mapcheck.compute.jobs.local_runner import LocalRunner


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("card", metavar="CARD", help="a file, or a name from `mapcheck cards`")
    add("--data", metavar="NEW", help="test the claim on this data; exit 1 unless supported")
    add("--meta", metavar="FILE", help="annotations of the new data")
    add("--groups", metavar="COLUMN", help="the groups in the new data")
    add("--model", metavar="NAME_OR_FOLDER", help="the card's model, to download or in a folder")
    add("--images", metavar="DIR", help="the folder of the pictures that the data names")
    add_card_output_flags(parser)


def run(options: Namespace) -> int:
    cards = stored_cards()
    then, contents, folder = open_card(cards, options.card)
    if then.outcome is None:
        raise InputError("This card has no outcome yet. Open it in the Claims tab to finish it.")
    inputs = [Path(name).expanduser() for name in (options.data, options.meta) if name]
    out = output_path(options.out, Path(options.card), *inputs)
    asked = Asked(options.model, options.images, running_clock)
    if (asked.model or asked.images) and not then.data.embedded:
        raise InputError("--model and --images are for a card on embedded text or pictures.")
    if options.data:
        reference, now = _on_new_data(cards, then, inputs, options.groups, folder, asked)
    elif options.meta or options.groups:
        raise InputError("--meta and --groups describe new data. Give it with --data.")
    else:
        reference = data_sources.reference_on(_data_of(cards, then, contents, folder, asked), then)
        now = run_gate(reference, frozen_again(reference, then), LocalRunner(progress_bar))
    found = compared(then, now)
    export_card(now, reference.dataset, out, options)
    print_card(
        now, options.json, alike=found.is_alike, differences=found.differences, notes=found.notes
    )
    if not options.json:
        lead = "It replays alike." if found.is_alike else "It differs from the card:"
        print("", lead, *(f"  {printable(n)}" for n in found.differences + found.notes), sep="\n")
    return int(now.outcome != "supported" if options.data else not found.is_alike)


def _data_of(held: Cards, card: Card, contents: Any, folder: Path | None, asked: Asked) -> Dataset:
    def as_asked(stored: Dataset) -> Dataset:
        return (
            embedded_again(stored, card, folder, asked) if asked.model or asked.images else stored
        )

    if contents:
        return as_asked(data_sources.from_contents(contents, card))
    is_unchanged = folder and data_sources.are_files_unchanged(card, folder)
    found = data_sources.in_workspace(held.workspace, card)
    # The stored values come first, as the same file may be read better today than it was.
    # Pictures in a folder of their own can change while the table stays as it was.
    if found and is_unchanged and "images" not in card.data.folders:
        return as_asked(found[1])
    if folder and (dataset := data_sources.in_files(card, folder, asked)):
        return dataset
    if found:
        return as_asked(found[1])
    names = joined([source.path or source.name for source in card.data.files]) or card.data.name
    raise InputError(
        f"The card's data ({names}) is not here. Put it beside the card, or name it with --data."
    )


def _on_new_data(
    held: Cards,
    then: Card,
    paths: list[Path],
    column: str | None,
    folder: Path | None,
    asked: Asked,
) -> tuple[Reference, Card]:
    claim = then.claim
    if column:
        values = claim.values if column == claim.groups else ()
        claim = claim.model_copy(update={"groups": column, "values": values})
    claim = for_new_data(claim, then.groups)
    files = [File(path, path.name) for path in paths]
    try:
        dataset = embedded_again(data_sources.read(then, *paths), then, folder, asked)
        reference = data_sources.reference_on(dataset, then)
        card = freeze(
            reference,
            claim,
            then.map_spec,
            then.method,
            "",
            data_sources.sources_of(files, with_paths=True),
        )
    except InputError as error:
        if len(paths) < len(then.data.files):
            raise InputError(f"{error} The card had a --meta file too.") from None
        raise
    card = card.model_copy(update={"version": then.version + 1})
    return reference, kept_and_run(held, reference, card, then.id, LocalRunner(progress_bar))
