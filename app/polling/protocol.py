"""What goes to and fro in a poll."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, Field

from mapcheck.app.state.url_state import View
from mapcheck.components.common.packing import Packed, as_json

if TYPE_CHECKING:
    from mapcheck.app.polling.request import PageRequest


class Selection(BaseModel):
    key: str
    """The `rows_key` of the reference that it was made in."""
    rows: list[Annotated[int, Field(ge=0, lt=2**31)]] = []
    bits: str = ""
    """In place of many rows: one bit for each row of the data, in base64."""
    search: str = Field(default="", max_length=1000)
    """The words that found them, if a search did."""


class Poll(BaseModel):
    viewer: str = Field(max_length=64)
    turn: int
    """Rises with every change on the page. A poll of an earlier turn changes nothing."""
    view: View
    theme: str = "light"
    selection: Selection | None = None
    seen: dict[str, str] = {}
    """The stamp of each piece that the page has, by its address."""
    held: frozenset[str] | None = None
    """The digests of the arrays that the page has."""
    is_ahead: bool = False
    """Whether it is for a view that is likely to come next, and not for the one on show."""
    is_follow_up: bool = False
    retry: bool = False
    cancelled: str = ""
    """The stamp of a study that the user has stopped."""


@dataclass
class Answer:
    """Pieces of the page. Each dict is by the id of an element."""

    trees: dict[str, Any] = field(default_factory=dict)
    """Plain elements, to become its children."""
    props: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For a Dash component."""
    maps: dict[str, Any] = field(default_factory=dict)
    """Points, frames, colours, overlays and lines, by their names in assets/maps.js."""
    settings: dict[str, str] = field(default_factory=dict)
    """What was chosen for settings that the view left blank, so that its link keeps to that."""

    def pieces(self) -> dict[str, Any]:
        """By address, such as "trees study-body"."""
        kinds = {"trees": self.trees, "props": self.props, "maps": self.maps}
        kinds["settings"] = self.settings
        return {f"{kind} {id}": piece for kind, some in kinds.items() for id, piece in some.items()}


@dataclass(frozen=True)
class Part:
    draw: Callable[["PageRequest"], Answer]
    """It may raise NotYetError, to leave the page as it is."""
    reads: Collection[str]
    """The fields of the view that it depends on, and any of "theme", "selected", "cancelled"."""
    status_bar: str | None = None
    """Where the progress of its studies shows, with a button to cancel them."""
    goes_first: bool = False
    """Whether the other parts' tasks wait to begin until this one has all that it asks for."""


def stamp_of(value: Any) -> str:
    return hashlib.sha256(as_json(value, Packed.by_name).encode()).hexdigest()[:12]
