"""The stored datasets, for the Data tab and the command line: listing them, and deleting one."""

import logging
from collections import Counter

from flask import Flask, g, request

from mapcheck.app.runtime import Runtime
from mapcheck.components.data.stored_list import StoredDataset
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.storage.dataset_removal import bytes_of

log = logging.getLogger(__name__)


def listing(cards: Cards) -> list[StoredDataset]:
    resting = _cards_by_dataset(cards)
    return [
        StoredDataset(e.id, e.name, e.saved, bytes_of(cards.workspace, e.id), resting[e.id])
        for e in cards.workspace.datasets()
    ]


def delete(runtime: Runtime, cards: Cards, name: str, warned_of: float, remedy: str) -> None:
    """`warned_of` is how many cards the user knows to rest on it."""
    resting = _cards_by_dataset(cards)[name]
    if resting > warned_of:
        raise InputError(
            f"This is the data of {counted(resting, 'card')}, which could no longer be replayed "
            f"or changed. {remedy}"
        )
    runtime.delete(name)


def register(server: Flask, runtime: Runtime, cards: Cards, prefix: str) -> None:
    @server.delete(f"{prefix}_datasets/<name>")
    def delete_dataset(name: str) -> dict[str, str]:
        try:
            warned_of = request.args.get("cards", 0, int)
            delete(runtime, cards, name, warned_of, "Reload the page, and delete it again.")
        except InputError as error:
            return {"problem": str(error)}
        log.info("dataset deleted", extra={"dataset": name, "user": g.get("user")})
        return {"deleted": name}


def _cards_by_dataset(cards: Cards) -> Counter[str]:
    """The versions of one card count once."""
    return Counter(dataset for dataset, _ in {(h.dataset, h.id) for h in cards.headings()})
