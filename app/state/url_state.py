"""The view: all that a link holds."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.map_settings import MapSettings
from mapcheck.components.maps.error_overlay import Overlay, RowMeasure
from mapcheck.components.page.page_header import Tab
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.maps.limits import DEFAULT_K, LARGEST_K
from mapcheck.compute.maps.registry import USUAL_METHOD

Json = dict[str, Any]
"""As the browser holds it."""


class View(MapSettings):
    k: int = Field(default=DEFAULT_K, ge=1, le=LARGEST_K)
    overlay: Overlay | RowMeasure = "none"
    colour: str = ""
    tab: Tab = "maps"
    islands: str = USUAL_METHOD
    """A map's name, "lassos", or "column:" and a column's."""
    lassos: str = ""
    island: str = ""
    against: str = ""
    names: str = ""
    """Changes with each renaming of a group, so that the names are read again."""
    tags: Literal["", "off"] = ""
    """Whether the Maps tab writes the names on its maps."""
    remedy: str = ""
    origin: Literal["", "features", "elsewhere"] = ""
    """Where the groups' labels come from. Blank asks for a guess."""
    # The studies' controls. What each can hold depends on the data, so "" stands for its default.
    stability: str = ""
    structure: str = ""
    labels: str = ""
    audited: str = ""
    """The column of the Labels tab and of its overlay."""
    sort: str = ""
    page: str = ""
    cell: str = ""
    """Of the matrix of labels: "data" or "map", and two labels, as JSON."""
    panel: str = ""
    vary: str = ""
    even: str = ""
    by: str = ""
    measure: str = ""
    null: str = ""
    round: str = ""
    guess: str = ""
    outcome: str = ""
    across: str = ""
    up: str = ""
    time: str = ""
    start: str = ""
    end: str = ""
    # The Compare tab.
    space_a: str = ""
    space_b: str = ""
    compared: str = ""
    """The label."""
    mixed: str = ""
    """The batch."""
    painted: str = ""
    compare: str = ""
    # The recommendation of settings.
    budget: str = ""
    # The Summary tab, which also has `islands` and `outcome`.
    slide_map: str = ""
    event: str = ""
    """The outcome, "=", and the value of it that is counted."""
    # The other tabs.
    card: str = ""
    """A card's name, "new", "report", or a version that is being changed."""
    kind: str = ""
    groups: str = ""
    replay: str = ""
    """The card that is being replayed, ":", and a word that no earlier replay had."""
    revised: str = ""
    """Changes when a card is withdrawn, restored or imported, so that the cards are read again."""
    include: str = ""
    left_out: str = ""
    """The ids of the cards that the report is to leave out."""
    deck: str = ""
    """The id of the saved views."""
    enlarged: str = ""
    """The one map that has all the room of the Maps tab."""
    only: str = ""
    """The one map of a presentation."""
    row: int | None = Field(default=None, ge=1, lt=2**31)
    """The selected row's number in the file, from 1."""
    selection: str | None = None


# Each has a control with its name for an id, whose value the browser writes into the link.
SETTINGS = tuple(
    name for name in View.model_fields if name not in ("reference", "row", "selection")
)


def selected_in(runtime: Runtime, view: View, reference: Reference) -> Ints:
    positions = [view.row - 1] if view.row else []
    if view.selection:
        positions = runtime.workspace.selection(view.reference.dataset, view.selection)
    rows = np.flatnonzero(np.isin(reference.positions, positions))
    if positions and not rows.size:
        raise InputError("The selected rows are not among the rows in use.")
    return rows


def rows_key(spec: ReferenceSpec, reference: Reference) -> str:
    """Whatever is sent per row carries this, so the browser never mixes two sets of rows."""
    return f"{spec.dataset}-{reference.rows_digest[:12]}"
