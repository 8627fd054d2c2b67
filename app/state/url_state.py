"""The view: all that a link holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from mapcheck.app.runtime import Runtime
from mapcheck.components.common.theme import PANELS
from mapcheck.components.maps.error_overlay import Overlay, RowMeasure
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.choices import Choices
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_search import most_telling_annotation
from mapcheck.compute.errors import InputError, as_input_error, quoted
from mapcheck.compute.maps import registry
from mapcheck.compute.maps.registry import GradientName, Init, Limits, Seed, method_for
from mapcheck.compute.studies.map_tasks import LARGEST_K
from mapcheck.compute.studies.specs import MapSpec, ReferenceSpec

# Past these a fit is slow enough to be a runaway job.
_WIDEST = 200
_ROWS_FOR_WIDEST = 5000
_SEEDS = 20


class Fits(BaseModel):
    """The part of a view that needs workers."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    reference: ReferenceSpec
    perplexity: float = Field(default=registry.DEFAULT_PERPLEXITY, ge=1, le=_WIDEST)
    n_neighbors: int = Field(default=registry.DEFAULT_N_NEIGHBORS, ge=2, le=_WIDEST)
    min_dist: float = Field(default=registry.DEFAULT_MIN_DIST, ge=0, le=1)
    init: Init = "pca"
    seed: Seed = 0
    gradient: GradientName = "fast"
    densmap: bool = False

    def maps(self, reference: Reference) -> dict[str, MapSpec]:
        specs = {}
        if reference.own_map is not None:
            specs["own"] = MapSpec(reference=self.reference, method=None)
        for name, own in registry.OWN_PARAMETERS.items():
            given = self.model_dump(include={*own, "init", "seed"})
            method = method_for(name, len(reference), **given)
            specs[name] = MapSpec(reference=self.reference, method=method)
        return specs


class View(Fits):
    k: int = Field(default=registry.DEFAULT_K, ge=1, le=LARGEST_K)
    overlay: Overlay | RowMeasure = "none"
    colour: str = ""
    tab: Literal["maps", "islands", "stability", "structure", "claims", "data"] = "maps"
    islands: str = "umap"
    """A map's name, "lassos", or "column:" and a column's."""
    lassos: str = ""
    island: str = ""
    against: str = ""
    remedy: str = ""
    origin: Literal["", "features", "elsewhere"] = ""
    """Where the groups' labels come from. Blank asks for a guess."""
    # The studies' controls. What each can hold depends on the data, so "" stands for its default.
    stability: str = ""
    structure: str = ""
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
    card: str = ""
    """A card's name, "new", "report", or a version that is being changed."""
    kind: str = ""
    groups: str = ""
    include: str = ""
    deck: str = ""
    """The id of the saved views."""
    only: str = ""
    """The one map of a presentation."""
    row: int | None = Field(default=None, ge=1, lt=2**31)
    """The selected row's number in the file, from 1."""
    selection: str | None = None


@dataclass(frozen=True, eq=False)
class OpenView:
    view: View
    reference: Reference
    selected: Ints
    problems: list[str]
    """What was asked for and could not be given."""

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        rows = len(self.reference)
        return {**slider_ranges(self.view, rows), "k": (1, min(LARGEST_K, Limits(rows).k))}


def slider_ranges(fits: Fits, rows: int) -> dict[str, tuple[float, float]]:
    limits, widest = Limits(rows), _WIDEST if rows >= _ROWS_FOR_WIDEST else _WIDEST // 2
    return {
        "perplexity": (
            min(2, fits.perplexity, max(1, limits.perplexity - 1)),
            max(fits.perplexity, min(widest, limits.perplexity)),
        ),
        "n_neighbors": (2, max(fits.n_neighbors, min(widest, limits.n_neighbors))),
        "min_dist": (0, 1),
        "seed": (0, max(_SEEDS, fits.seed)),
    }


def open_view(runtime: Runtime, asked: Mapping[str, Any]) -> OpenView:
    """The nearest view to what was asked: `data`, choices and settings, in one mapping.

    Raises only where there is no reference to show.
    """
    dataset = str(asked["data"])
    choices, problems = runtime.dataset(dataset).about.choices, []
    for name in (name for name in Choices.model_fields if name in asked):
        try:
            choices = choices.but(**{name: asked[name]})
        except InputError as error:
            problems.append(f"{error} Using the default.")
    values: dict[str, Any] = {"reference": ReferenceSpec(dataset=dataset, choices=choices)}
    for name in (n for n in View.model_fields if asked.get(n) is not None and n != "reference"):
        try:
            with as_input_error():
                values[name] = getattr(View(**{**values, name: asked[name]}), name)
        except InputError as error:
            problems.append(f"{error} Using the default.")

    view = View(**values)
    reference = runtime.reference(view.reference)
    limits, changes = Limits(len(reference)), dict[str, Any]()
    for name in ("perplexity", "n_neighbors", "k"):
        if (value := getattr(view, name)) > (most := getattr(limits, name)):
            changes[name] = most
            if name in values:
                problems.append(
                    f"{name} is {value:g}, but {limits.rows:,} rows allow at most {most}."
                )
    unknown = view.colour and view.colour not in reference.dataset.table
    if unknown:
        problems.append(f"There is no column {quoted(view.colour)} to colour by.")
    if unknown or "colour" not in values:
        changes["colour"] = most_telling_annotation(reference) or ""
    if view.islands not in island_sources(reference):
        problems.append(f"There are no islands from {quoted(view.islands)}. Using UMAP’s.")
        changes["islands"] = "umap"
    try:
        selected = selected_in(runtime, view, reference)
    except InputError as error:
        problems.append(str(error))
        selected = np.empty(0, np.int64)
    return OpenView(view.model_copy(update=changes), reference, selected, problems)


def island_sources(reference: Reference) -> dict[str, str]:
    maps = [name for name in reversed(PANELS) if name != "own" or reference.choices.map]
    columns = [
        c
        for c in reference.columns
        if c.kind in ("category", "label") or (c.role == "annotation" and c.kind != "vector")
    ]
    return {
        **{name: PANELS[name] for name in maps},
        "lassos": "Your lassos",
        **{f"column:{column.name}": f"Column: {column.name}" for column in columns},
    }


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
    return f"{spec.dataset}-{reference.digest[:12]}"
