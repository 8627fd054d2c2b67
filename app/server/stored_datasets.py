"""The stored datasets, for the Data tab and the command line: listing them, and deleting one."""

import logging
from collections.abc import Iterable

from flask import Flask, g, request

from mapcheck.app.runtime import Runtime
from mapcheck.components.data.stored_list import StoredDataset
from mapcheck.compute.claims.card import CardHeading
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.storage.dataset_removal import bytes_of
from mapcheck.compute.storage.entries import entries, versions_of

log = logging.getLogger(__name__)


def listing(cards: Cards) -> list[StoredDataset]:
    workspace, headings = cards.workspace, cards.headings()
    return [
        StoredDataset(
            one.latest.id,
            one.latest.name,
            one.latest.saved,
            bytes_of(workspace, one.ids),
            _cards_on(one.ids, headings),
        )
        for one in entries(workspace)
    ]


def delete(runtime: Runtime, cards: Cards, name: str, warned_of: float, remedy: str) -> None:
    """With its earlier readings. `warned_of` is how many cards the user knows to rest on them."""
    versions = versions_of(runtime.workspace, name)
    headings = cards.headings()
    resting = _cards_on(versions, headings)
    if resting > warned_of:
        is_sure = resting == _cards_on(versions, (h for h in headings if h.dataset))
        raise InputError(
            f"This {'is' if is_sure else 'may be'} the data of {counted(resting, 'card')}, which "
            f"could no longer be replayed or changed. {remedy}"
        )
    for version in versions:
        runtime.delete(version)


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


def _cards_on(datasets: list[str], headings: Iterable[CardHeading]) -> int:
    """The versions of one card count once. A damaged one whose data is not known may be on any."""
    return len({one.id for one in headings if one.dataset in datasets or not one.dataset})
