"""Cards out of a workspace, and into one."""

import json
import os
from contextlib import suppress
from pathlib import Path

from mapcheck.compute.claims import data_sources
from mapcheck.compute.claims.card import Card, received
from mapcheck.compute.claims.card_store import Cards, TakenError
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.errors import InputError, joined

_READABLE = ("claim", "data", "reference", "method")


def exported(card: Card, dataset: Dataset | None, folder: Path | None = None) -> str:
    """With its data, or else only the data's hash, and its paths as seen from `folder`."""
    record = card.model_dump(mode="json")
    for source in record["data"]["files"]:
        source["path"] = _seen_from(folder, source["path"])
    folders = {name: _seen_from(folder, path) for name, path in card.data.folders.items()}
    record["data"]["folders"] = {name: path for name, path in folders.items() if path}
    if dataset:
        record["contents"] = data_sources.as_contents(dataset)
    # The long parts take one line each, so that the rest can be read and compared.
    entries = (
        f"{json.dumps(name)}: "
        + json.dumps(part, ensure_ascii=False, indent=2 if name in _READABLE else None)
        for name, part in record.items()
    )
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _seen_from(folder: Path | None, path: str | None) -> str | None:
    with suppress(ValueError):
        if path and folder:
            return Path(os.path.relpath(path, folder.resolve())).as_posix()
    return None


def imported(cards: Cards, text: bytes, called: str, folder: Path | None = None) -> Card:
    """Only with a `folder` are the paths in a card followed."""
    (card, contents), workspace = received(text, called), cards.workspace
    dataset, _ = data_sources.in_workspace(workspace, card) or (None, None)
    if dataset is None:
        found = data_sources.from_contents(contents, card) if contents else None
        found = found or (data_sources.in_files(card, folder) if folder else None)
        if found is None or not data_sources.is_data_of(card, found):
            names = joined([source.name for source in card.data.files]) or card.data.name
            raise InputError(
                f"{called} comes without its data ({names}), which "
                f"{'has changed since' if found else 'is not here'}. Open the data first, "
                "or export the card with its data."
            )
        dataset = workspace.save_dataset(found.described(choices=card.reference.choices))
    files = tuple(source.model_copy(update={"path": None}) for source in card.data.files)
    data = card.data.model_copy(update={"dataset": dataset, "files": files, "folders": {}})
    card = card.model_copy(update={"data": data})
    try:
        cards.add(card)
    except TakenError:
        with suppress(InputError):
            if (held := cards.card(card.name)).asks_the_same(card):
                return held
        # Two workspaces each made a version of this number.
        return cards.add_after(card, card.id)
    return card
