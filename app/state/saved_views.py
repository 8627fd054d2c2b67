"""Views that are saved with a note each, in named sets, to step through in a meeting."""

import threading
from typing import Any

from flask import Flask, g, request
from pydantic import BaseModel, Field

from mapcheck.compute.errors import InputError, as_input_error
from mapcheck.compute.storage.view_sets import USUAL_TITLE, owner_of, save_set, view_sets
from mapcheck.compute.storage.workspace import Workspace

_MOST_VIEWS = 100
_MOST_SETS_OF_OTHERS = 100


class _SavedView(BaseModel):
    link: str = Field(max_length=20_000)
    note: str = Field(max_length=1000)


class _Asked(BaseModel):
    browser: str = Field(min_length=1, max_length=64)
    deck: str = ""
    views: list[_SavedView] | None = None
    """What the deck is to become. None only reads it."""
    title: str = Field(default="", max_length=80)


def register(server: Flask, workspace: Workspace, prefix: str) -> None:
    saving = threading.Lock()

    def saved(asked: _Asked, views: list[_SavedView]) -> str:
        if len(views) > _MOST_VIEWS:
            raise InputError(f"The limit is {_MOST_VIEWS} views in a set. Start another.")
        title, records = " ".join(asked.title.split()), [view.model_dump() for view in views]
        with saving:
            owner = owner_of(asked.browser)
            return save_set(workspace, owner, asked.deck, title, records, g.get("user"))

    @server.post(f"{prefix}_views")
    def saved_views() -> dict[str, Any]:
        """For assets/view_sets.js."""
        try:
            with as_input_error():
                asked = _Asked.model_validate(request.get_json(silent=True))
            deck = asked.deck if asked.views is None else saved(asked, asked.views)
        except InputError as error:
            return {"problem": str(error)}
        return {"sets": _listed(workspace, owner_of(asked.browser)), **_opened(workspace, deck)}


def _opened(workspace: Workspace, deck: str) -> dict[str, Any]:
    nothing: dict[str, Any] = {"deck": "", "title": "", "views": []}
    if not deck:
        return nothing
    try:
        title = workspace.deck_title(deck) or USUAL_TITLE
        return {"deck": deck, "title": title, "views": workspace.deck(deck)}
    except InputError as error:
        cause = str(error).replace("deck", "set of views")
        return nothing | {"problem": f"The saved views of this link did not open. {cause}"}


def _listed(workspace: Workspace, owner: str) -> list[dict[str, Any]]:
    sets = view_sets(workspace)
    own = [one for one in sets if one.owner == owner]
    others = [one for one in sets if one.owner != owner]
    return [
        {"title": s.title, "deck": s.deck, "views": s.views, "author": s.author, "isOwn": s in own}
        for s in (*own, *others[:_MOST_SETS_OF_OTHERS])
    ]
