"""The part of a view that says which maps are shown, and how they are fitted."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import quote, unquote

from pydantic import BaseModel, ConfigDict, Field, create_model

from mapcheck.components.maps.map_panel import MOST_PANELS
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.reference import Reference, map_named
from mapcheck.compute.maps.map_spec import OWN, MapSpec
from mapcheck.compute.maps.method import Init, NeighbourEmbedding, Seed
from mapcheck.compute.maps.parameters import NeighbourhoodSize, Parameter
from mapcheck.compute.maps.registry import DEFAULT_METHODS, METHODS, page_settings, settings_of

# Past this a fit is slow enough to be a runaway job.
WIDEST_NEIGHBOURHOOD = 200
_AXES = {"": (0, 1), "xz": (0, 2), "yz": (1, 2)}


def _field_of(parameter: Parameter) -> tuple[Any, Any]:
    rules = list(parameter.field.metadata)
    if isinstance(parameter.control, NeighbourhoodSize):
        rules = [Field(ge=parameter.lowest, le=WIDEST_NEIGHBOURHOOD)]
    return Annotated[parameter.field.annotation, *rules], parameter.default


if TYPE_CHECKING:
    _MethodSettings = BaseModel
else:
    _MethodSettings = create_model(
        "MethodSettings", **{name: _field_of(one) for name, one in page_settings().items()}
    )


class MapSettings(_MethodSettings):
    """It also has a field for each of the registry's `page_settings`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    reference: ReferenceSpec
    init: Init | Literal[""] = ""
    """Blank leaves each method its default."""
    seed: Seed = 0
    panels: str = ""
    """The names of the maps on show, as `panels_text` writes them. Blank is the usual ones."""
    axes: Literal["", "xz", "yz"] = ""
    """Which two of a 3-D map's axes are drawn. Blank is x and y."""

    def parameters_of(self, method: str) -> dict[str, Any]:
        own = {one.name: getattr(self, name) for name, one in settings_of(method).items()}
        return {**own, "init": self.init or None, "seed": self.seed}

    def map_named(self, reference: Reference, name: str) -> MapSpec:
        spec = map_named(reference, name, self.parameters_of(name))
        return spec.model_copy(update={"axes": _AXES[self.axes]}) if spec.dimensions > 2 else spec

    def rerun_method(self, spec: MapSpec, rows: int) -> NeighbourEmbedding:
        """The switches speak of our own fits, so they do not undo what suits a user's map."""
        method = spec.rerun_as
        as_users_run = {} if spec.method else method.as_users_run
        return spec.rerun_method(rows, {**self.parameters_of(method.name), **as_users_run})

    def shown_maps(self, reference: Reference) -> dict[str, MapSpec]:
        """In the order of the panels. A name that is not on offer is passed over."""
        offered, asked = maps_offered(reference), panels_in(self.panels)
        names = [name for name in offered if name in asked]
        if not names:
            own = [spec.name for spec in reference.chosen_maps][:MOST_PANELS]
            room = MOST_PANELS - len(own)
            names = [*own, *(DEFAULT_METHODS[-room:] if room else ())]
        return {name: self.map_named(reference, name) for name in names[:MOST_PANELS]}


def maps_offered(reference: Reference) -> dict[str, str]:
    """The label of every map that could be shown, by its name: the user's, and then ours."""
    ours = {name: method.label for name, method in METHODS.items() if method.is_installed()}
    return {name: spec.label for name, spec in reference.own_maps.items()} | ours


def panels_text(names: Iterable[str]) -> str:
    return " ".join(quote(name, safe=":/,") for name in names)


def panels_in(text: str) -> list[str]:
    """Commas part names too, except inside the name of a user's map."""
    words = (unquote(word) for word in text.split())
    return [
        n for word in words for n in ([word] if word.startswith(f"{OWN}:") else word.split(","))
    ]
