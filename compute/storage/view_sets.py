"""Sets of saved views, by name.

A deck is a set as it once stood, and never changes, so a link shows what its sender saw. A set
points at its latest deck, and only the browser that made it can move it on.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count

from mapcheck.compute.storage.workspace import Workspace, content_id

_FORMAT = 3
USUAL_TITLE = "My views"


@dataclass(frozen=True)
class ViewSet:
    title: str
    deck: str
    views: int
    owner: str
    """As `owner_of` gives it."""
    author: str | None = None


def owner_of(browser: str) -> str:
    """From the random word that a browser keeps."""
    return content_id(browser.encode())


def view_sets(workspace: Workspace) -> list[ViewSet]:
    """The last to be changed comes first."""
    found = []
    for path in workspace.folder.glob("view_sets/*.json"):
        with suppress(OSError, ValueError, TypeError, KeyError):
            one = ViewSet(**json.loads(path.read_bytes())["set"])
            found.append((path.stat().st_mtime_ns, one))
    return [one for _, one in sorted(found, key=lambda entry: -entry[0])]


def save_set(
    workspace: Workspace,
    owner: str,
    before: str,
    title: str,
    views: list[dict[str, str]],
    author: str | None = None,
) -> str:
    """In place of the owner's set that is at the deck `before`, or else as a new set of theirs.

    Gives the new deck. No views remove the set.
    """
    own = [one for one in view_sets(workspace) if one.owner == owner]
    changed = next((one for one in own if one.deck == before), None)
    deck = ""
    if views:
        others = {one.title: one.deck for one in own if one is not changed}
        title = title or USUAL_TITLE
        for numbered in (title if n == 1 else f"{title} {n}" for n in count(1)):
            deck = workspace.save_deck(views, numbered)
            # The same deck under that title is this very request, sent twice.
            if others.get(numbered, deck) == deck:
                break
        saved = ViewSet(numbered, deck, len(views), owner, author)
        record = json.dumps({"format": _FORMAT, "set": asdict(saved)})
        workspace.write(_place_of(saved), record.encode())
        if changed and changed.title == saved.title:
            return deck
    if changed:
        workspace.remove(_place_of(changed))
    return deck


def drop_sets_without_views(workspace: Workspace) -> None:
    for one in view_sets(workspace):
        if not (workspace.folder / f"decks/{one.deck}.json").exists():
            workspace.remove(_place_of(one))


def _place_of(one: ViewSet) -> str:
    name = content_id(json.dumps([one.owner, one.title]).encode())
    return f"view_sets/{name}.json"
