"""The commands on claims and cards."""

import hashlib
from argparse import Namespace
from pathlib import Path
from typing import Any

from mapcheck.cli._output_files import output_path, write
from mapcheck.cli._terminal import print_json, print_table, printable, progress_bar
from mapcheck.compute.claims import data_sources, exchange
from mapcheck.compute.claims.card import Card, received
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.checks import PARTS
from mapcheck.compute.claims.claim_file import read_claim
from mapcheck.compute.claims.gate import freeze, gate
from mapcheck.compute.claims.membership import for_new_data
from mapcheck.compute.claims.replay import compared
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.limits import check_bytes
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, joined, quoted
from mapcheck.compute.jobs.study import LocalRunner
from mapcheck.compute.storage.workspace import Workspace, default_home


def check(options: Namespace) -> int:
    path = Path(options.claim).expanduser()
    given, cards = read_claim(path), stored_cards()
    out = output_path(options.out, path, *given.paths)
    files = data_sources.sources_of(
        (File(path, path.name) for path in given.paths), with_paths=True
    )
    card = freeze(given.reference, given.claim, given.method, "", files)
    # An edited file makes the next version of the same card.
    lineage = hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    card = _kept_and_run(cards, given.reference, card, lineage)
    _export(card, given.reference.dataset, out, options)
    _show(card, options.json)
    return int(card.outcome != "supported")


def replay(options: Namespace) -> int:
    cards = stored_cards()
    then, contents, folder = open_card(cards, options.card)
    if then.outcome is None:
        raise InputError("This card has no outcome yet. Open it in the Claims tab to finish it.")
    inputs = [Path(name).expanduser() for name in (options.data, options.meta) if name]
    out = output_path(options.out, Path(options.card), *inputs)
    if options.data:
        reference, now = _on_new_data(cards, then, inputs, options.groups)
    elif options.meta or options.groups:
        raise InputError("--meta and --groups describe new data. Give it with --data.")
    else:
        reference = data_sources.reference_on(_data_of(cards, then, contents, folder), then)
        again = freeze(reference, then.claim, then.method, then.data.dataset, then.data.files)
        now = _run(reference, again.model_copy(update={"id": then.id, "version": then.version}))
    found = compared(then, now)
    _export(now, reference.dataset, out, options)
    _show(now, options.json, alike=found.is_alike, differences=found.differences, notes=found.notes)
    if not options.json:
        lead = "It replays alike." if found.is_alike else "It differs from the card:"
        print("", lead, *(f"  {printable(n)}" for n in found.differences + found.notes), sep="\n")
    return int(now.outcome != "supported" if options.data else not found.is_alike)


def cards(options: Namespace) -> None:
    held = stored_cards()
    if options.action != "list" and not options.card:
        raise InputError(f"Say which card to {options.action}. See mapcheck cards --help.")
    if options.action == "export":
        card, out = held.card(options.card), output_path(options.out)
        if out is None:
            raise InputError("Say where to write the card, with --out FILE.")
        _export(card, data_sources.stored(held.workspace, card.data.dataset), out, options)
    headings = held.headings()
    if options.action != "list":
        if options.action == "import":
            path = Path(options.card).expanduser()
            card = exchange.imported(held, _read(path), quoted(path.name), path.parent)
        headings = [one for one in held.headings() if one.name == card.name]
    fields = ("card", "created", "author", "outcome", "data", "statement")
    lines = [
        (h.name, h.created.isoformat(), h.author, h.outcome, h.data, h.statement) for h in headings
    ]
    if options.json:
        print_json({"cards": [dict(zip(fields, line, strict=True)) for line in lines]})
    else:
        print_table([fields, *(tuple(cell or "-" for cell in line) for line in lines)])


def stored_cards() -> Cards:
    return Cards(Workspace(default_home() / "workspace"))


def open_card(held: Cards, given: str) -> tuple[Card, Any, Path | None]:
    """A file, with any data inside it and its folder; or a card of the workspace, by its name."""
    path = Path(given).expanduser()
    if not path.exists() and path.suffix[1:].isdecimal():
        return held.card(given), None, None
    return *received(_read(path), quoted(path.name)), path.parent


def _read(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size, "The card")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(path))}: {error.strerror}.") from None


def _data_of(held: Cards, card: Card, contents: Any, folder: Path | None) -> Dataset:
    if contents:
        return data_sources.from_contents(contents, card)
    if folder and (dataset := data_sources.in_files(card, folder)):
        return dataset
    if found := data_sources.in_workspace(held.workspace, card):
        return found[1]
    names = joined([source.path or source.name for source in card.data.files]) or card.data.name
    raise InputError(
        f"The card's data ({names}) is not here. Put it beside the card, or name it with --data."
    )


def _on_new_data(
    held: Cards, then: Card, paths: list[Path], column: str | None
) -> tuple[Reference, Card]:
    claim = then.claim
    if column:
        values = claim.values if column == claim.groups else ()
        claim = claim.model_copy(update={"groups": column, "values": values})
    claim = for_new_data(claim, then.groups)
    files = [File(path, path.name) for path in paths]
    try:
        reference = data_sources.reference_on(data_sources.read(then, *paths), then)
        card = freeze(
            reference, claim, then.method, "", data_sources.sources_of(files, with_paths=True)
        )
    except InputError as error:
        lacks_meta = len(paths) < len(then.data.files)
        raise InputError(f"{error}{' The card had a --meta file too.' * lacks_meta}") from None
    card = card.model_copy(update={"version": then.version + 1})
    return reference, _kept_and_run(held, reference, card, then.id)


def _kept_and_run(held: Cards, reference: Reference, card: Card, lineage: str) -> Card:
    data = card.data.model_copy(update={"dataset": held.workspace.save_dataset(reference.dataset)})
    card = _run(reference, held.add_after(card.model_copy(update={"data": data}), lineage))
    held.finish(card)
    return card


def _run(reference: Reference, card: Card) -> Card:
    return LocalRunner(progress_bar).run(gate(reference, card), f"Testing with {card.method.label}")


def _export(card: Card, dataset: Dataset, out: Path | None, options: Namespace) -> None:
    if out:
        write(out, exchange.exported(card, dataset if options.with_data else None, out.parent))


def _show(card: Card, as_json: bool, **more: Any) -> None:
    if as_json:
        fields = card.model_dump(mode="json", include={"outcome", "summary", "cannot_show"})
        hidden = {"picture", "survives"}
        entries = [check.model_dump(mode="json", exclude=hidden) for check in card.checks]
        print_json({"card": card.name, **fields, "checks": entries, **more})
        return
    print(printable(card.claim.statement))
    print(f"{printable(card.data.name)}: {', '.join(card.reference.summary)}")
    print(f"\n{str(card.outcome).upper()}. {printable(card.summary)}")
    for part, title in PARTS.items():
        if checks := [check for check in card.checks if check.part == part]:
            print(f"\n{title}")
        for one in checks:
            numbers = f": {one.found} (needed: {one.needed})" if one.found else ""
            print(f"  {one.status:8} {printable(one.title + numbers)}")
            print(f"  {'':8} {printable(one.finding)}")
    print(f"\n{card.cannot_show}\nCard {card.name}")
