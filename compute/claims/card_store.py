"""The cards of a workspace. A version is never changed once it has its outcome."""

import re
from contextlib import suppress

from mapcheck.compute.claims.card import Card, CardHeading, card_in
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.storage.workspace import Workspace

_NAME = re.compile(r"([0-9a-f]{16})\.([1-9]\d{0,5})")


class TakenError(InputError):
    """Someone else has saved that version."""


class Cards:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        # Cards hold maps, and are slow to read by the hundred.
        self._finished: dict[str, CardHeading] = {}

    def add(self, card: Card) -> None:
        try:
            self.workspace.write(f"cards/{card.name}.json", _as_bytes(card), only_if_new=True)
        except FileExistsError:
            author = self.card(card.name).author or "Someone else"
            raise TakenError(f"{author} has saved version {card.version} of this card.") from None

    def add_after(self, card: Card, lineage: str) -> Card:
        """As the next version of a card, unless the latest asks the same and so stands for it."""
        while True:
            latest = self.latest(lineage)
            with suppress(InputError):
                if latest and (before := self.card(f"{lineage}.{latest}")).asks_the_same(card):
                    kept = {"version": latest, "created": before.created, "author": before.author}
                    return card.model_copy(update={"id": lineage, **kept})
            with suppress(TakenError):
                card = card.model_copy(
                    update={"id": lineage, "version": max(latest + 1, card.version)}
                )
                self.add(card)
                return card

    def finish(self, card: Card) -> None:
        if self.card(card.name).outcome is None:
            self.workspace.write(f"cards/{card.name}.json", _as_bytes(card))

    def card(self, name: str) -> Card:
        path = self.workspace.folder / f"cards/{name}.json"
        if not _NAME.fullmatch(name) or not path.is_file():
            raise InputError(f"There is no card {quoted(name)} in this workspace.")
        return card_in(path.read_bytes(), f"The card {name}")[0]

    def latest(self, lineage: str) -> int:
        return max((version for found, version in self._names() if found == lineage), default=0)

    def headings(self) -> list[CardHeading]:
        """Newest first. One that is damaged is passed over."""
        found = []
        for name in (f"{lineage}.{version}" for lineage, version in self._names()):
            with suppress(InputError, OSError):
                found.append(self._finished.get(name) or _heading(self.card(name)))
                if found[-1].outcome:
                    self._finished[name] = found[-1]
        return sorted(found, key=lambda one: (one.created.timestamp(), one.version), reverse=True)

    def _names(self) -> list[tuple[str, int]]:
        paths = self.workspace.folder.glob("cards/*.json")
        return [(name[1], int(name[2])) for path in paths if (name := _NAME.fullmatch(path.stem))]


def _heading(card: Card) -> CardHeading:
    known = card.id, card.version, card.created, card.author, card.outcome
    return CardHeading(
        *known, card.claim.statement, card.data.name, card.data.dataset, card.data.hash
    )


def _as_bytes(card: Card) -> bytes:
    return card.model_dump_json().encode()
