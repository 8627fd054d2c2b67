"""The cards of a workspace. A version is never changed once it has its outcome.

Beside each is a receipt, named by the hash of what was written. It holds the card's heading, so a
damaged card is still listed and still guards its data. Cards from before format 6 have none.
"""

import re
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter

from mapcheck.compute.claims.card import Card, CardHeading, Withdrawal, card_in
from mapcheck.compute.errors import DamagedError, InputError, quoted
from mapcheck.compute.storage.workspace import Workspace, content_id

_NAME = re.compile(r"([0-9a-f]{16})\.([1-9]\d{0,5})")
_RECEIPT = TypeAdapter(CardHeading)


class TakenError(InputError):
    """Someone else has saved that version."""


class Cards:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        # Cards hold maps, and are slow to read by the hundred. By name, with the file's state.
        self._headings: dict[str, tuple[tuple[int, int], CardHeading]] = {}
        self._finishing = threading.Lock()

    def add(self, card: Card) -> None:
        """A good copy of a damaged card takes its place."""
        content = _as_bytes(card)
        try:
            self.workspace.write(f"cards/{card.name}.json", content, only_if_new=True)
        except FileExistsError:
            if not self._is_a_copy_of_a_damaged_one(card):
                author = self._heading(card.name).author or "Someone else"
                raise TakenError(
                    f"{author} has saved version {card.version} of this card."
                ) from None
            self._replace(card)
        else:
            self._write_receipt(card, content)
        if card.withdrawn:
            self.withdraw(card.name, card.withdrawn)

    def add_after(self, card: Card, lineage: str) -> Card:
        """As the next version of a card, unless the latest asks the same and so stands for it."""
        while True:
            latest = self.latest(lineage)
            with suppress(InputError):
                before = self.card(f"{lineage}.{latest}")
                if before.asks_the_same(card) and not before.withdrawn:
                    kept = {"version": latest, "created": before.created, "author": before.author}
                    return card.model_copy(update={"id": lineage, **kept})
            with suppress(TakenError):
                card = card.model_copy(
                    update={"id": lineage, "version": max(latest + 1, card.version)}
                )
                self.add(card)
                return card

    def finish(self, card: Card) -> None:
        with self._finishing:
            if (frozen := self.card(card.name)).outcome is None:
                # It may have none, and must stay whole if only the next receipt gets written.
                self._write_receipt(frozen, self._path(card.name).read_bytes())
                self._replace(card)

    def withdraw(self, name: str, withdrawal: Withdrawal) -> None:
        self._path(name)
        self.workspace.write(f"withdrawn/{name}.json", withdrawal.model_dump_json().encode())

    def restore(self, name: str) -> None:
        self._path(name)
        self.workspace.remove(f"withdrawn/{name}.json")

    def card(self, name: str) -> Card:
        # The card first: the receipt of a new content is written before it.
        content, receipts = self._path(name).read_bytes(), self._receipts(name)
        with suppress(DamagedError):
            card = card_in(content, f"The card {name}")[0]
            if not receipts or content_id(content) in {path.stem for path in receipts}:
                return card.model_copy(update={"withdrawn": self._withdrawal(name)})
        raise DamagedError(f"The card {name} is damaged. Import a good copy to repair it.")

    def latest(self, lineage: str) -> int:
        names = (name.partition(".") for name in self._names())
        return max((int(version) for found, _, version in names if found == lineage), default=0)

    def headings(self) -> list[CardHeading]:
        """Newest first, with those that cannot be opened."""
        found = []
        for name in self._names():
            with suppress(InputError, OSError):
                found.append(replace(self._heading(name), withdrawn=self._withdrawal(name)))
        return sorted(found, key=lambda one: (one.created.timestamp(), one.version), reverse=True)

    def _heading(self, name: str) -> CardHeading:
        status = self._path(name).stat()
        state = status.st_size, status.st_ctime_ns
        if name not in self._headings or self._headings[name][0] != state:
            try:
                heading = _heading_of(self.card(name))
            except (InputError, OSError) as error:
                known = self._heading_on_receipt(name) or _unknown(name, status.st_mtime)
                cause = str(error) if isinstance(error, InputError) else "It cannot be read."
                return replace(known, outcome=None, problem=cause)
            self._headings[name] = state, heading
        return self._headings[name][1]

    def _is_a_copy_of_a_damaged_one(self, card: Card) -> bool:
        try:
            self.card(card.name)
        except DamagedError:
            known = self._heading_on_receipt(card.name)
            if known is None:
                # With nothing to know it by, only a card that has been run can be its copy.
                return card.outcome is not None
            return (known.created, known.statement) == (card.created, card.claim.statement)
        return False

    def _replace(self, card: Card) -> None:
        self._write_receipt(card, content := _as_bytes(card))
        self.workspace.write(f"cards/{card.name}.json", content)

    def _write_receipt(self, card: Card, content: bytes) -> None:
        place = f"card_receipts/{card.name}/{content_id(content)}.json"
        self.workspace.write(place, _RECEIPT.dump_json(_heading_of(card)))

    def _receipts(self, name: str) -> list[Path]:
        return list(self.workspace.folder.glob(f"card_receipts/{name}/*.json"))

    def _heading_on_receipt(self, name: str) -> CardHeading | None:
        for path in self._receipts(name):
            with suppress(OSError, ValueError):
                return _RECEIPT.validate_json(path.read_bytes())
        return None

    def _withdrawal(self, name: str) -> Withdrawal | None:
        path = self.workspace.folder / f"withdrawn/{name}.json"
        try:
            return Withdrawal.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError:
            when = datetime.fromtimestamp(path.stat().st_mtime, UTC)
            return Withdrawal(when=when, reason="the record of who and why is damaged")

    def _path(self, name: str) -> Path:
        path = self.workspace.folder / f"cards/{name}.json"
        if not _NAME.fullmatch(name) or not path.is_file():
            raise InputError(f"There is no card {quoted(name)} in this workspace.")
        return path

    def _names(self) -> list[str]:
        paths = self.workspace.folder.glob("cards/*.json")
        return [path.stem for path in paths if _NAME.fullmatch(path.stem)]


def _heading_of(card: Card) -> CardHeading:
    known = card.id, card.version, card.created, card.author, card.outcome
    return CardHeading(
        *known, card.claim.statement, card.data.name, card.data.dataset, card.data.hash
    )


def _unknown(name: str, changed: float) -> CardHeading:
    lineage, _, version = name.partition(".")
    when = datetime.fromtimestamp(changed, UTC).replace(microsecond=0)
    return CardHeading(lineage, int(version), when, None, None, f"The card {name}", "", "", "")


def _as_bytes(card: Card) -> bytes:
    return card.model_dump_json(exclude={"withdrawn"}).encode()
