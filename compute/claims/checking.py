"""Test a claim in this process, and keep its card in the workspace."""

import hashlib
from pathlib import Path

from mapcheck.compute.claims import data_sources
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.claim_file import ClaimFile
from mapcheck.compute.claims.gate import freeze, gate
from mapcheck.compute.data.dataset import File
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.home import default_home
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.storage.workspace import Workspace


def stored_cards() -> Cards:
    return Cards(Workspace(default_home() / "workspace"))


def lineage_of(path: Path) -> str:
    """An edited claim file makes the next version of the same card."""
    return hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]


def checked(cards: Cards, given: ClaimFile, lineage: str, runner: LocalRunner) -> Card:
    files = data_sources.sources_of(
        (File(path, path.name) for path in given.paths), with_paths=True
    )
    card = freeze(given.reference, given.claim, given.spec, given.method, "", files)
    card = card.model_copy(update={"data": card.data.model_copy(update={"folders": given.folders})})
    return kept_and_run(cards, given.reference, card, lineage, runner)


def kept_and_run(
    cards: Cards, reference: Reference, card: Card, lineage: str, runner: LocalRunner
) -> Card:
    data = card.data.model_copy(update={"dataset": cards.workspace.save_dataset(reference.dataset)})
    card = cards.add_after(card.model_copy(update={"data": data}), lineage)
    card = run_gate(reference, card, runner)
    cards.finish(card)
    return card


def run_gate(reference: Reference, card: Card, runner: LocalRunner) -> Card:
    return runner.run(gate(reference, card), f"Testing with {card.method.label}")
