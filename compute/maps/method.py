"""What a method of making maps has to say and do. registry.py lists the methods."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator

from mapcheck.compute.arrays import Floats
from mapcheck.compute.errors import InputError, as_input_error
from mapcheck.compute.maps.limits import check_at_most
from mapcheck.compute.maps.parameters import Control, NeighbourhoodSize, Parameter
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.progress import Progress, Watch

Init = Literal["pca", "random", "library"]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
# One control and one flag set these for every method that has a field of that name.
SHARED_PARAMETERS = ("init", "seed")


@dataclass(frozen=True, eq=False)
class FitInputs:
    """The rows come in a fixed shuffle, so that the order of a file cannot show in its map."""

    matrix: Floats
    """The reference space. It has no columns if the method's `reads_matrix` is false."""
    graph: Graph
    """Each row's `graph_width` nearest, in units of a typical distance."""
    pca: Floats
    """The first two principal components, scaled to lie within -1 and 1."""
    metric: MetricName
    progress: Progress
    """Call it with the share that is done. It raises if the fit is no longer wanted."""
    watch: Watch
    """Call it with the coordinates so far, for the page to show them settling."""


class Method(BaseModel):
    """A method with its parameters. It holds only its own, so perplexity never refits UMAP.

    The web process imports every method's module, so import a heavy library inside `fit`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: ClassVar[str]
    """Lower-case letters and digits, as it is written in flags, links and JSON."""
    label: ClassVar[str]
    keeps: ClassVar[str] = ""
    """A few words beside the label."""
    caution: ClassVar[str] = (
        "Read which rows lie close together. Do not read the size or density of an island, or the "
        "distance between islands; a gap on the map need not be one in the data."
    )
    colours: ClassVar[tuple[str, str]] = ("#5b6b85", "#9fb0cb")
    """Of its curves and bars, on a light and on a dark page."""
    extra: ClassVar[str | None] = None
    """An optional library that it needs. The extra in pyproject.toml has the same name."""

    def fit(self, given: FitInputs) -> Floats:
        """Two coordinates for each row. They are centred and turned to match the PCA afterwards."""
        raise NotImplementedError

    @property
    def reads_matrix(self) -> bool:
        return True

    @property
    def graph_width(self) -> int:
        """How many neighbours of each row a fit needs."""
        return 0

    @property
    def is_quick(self) -> bool:
        """Whether idle workers may fit it in case a slider moves there."""
        return True

    @property
    def compiles_slowly(self) -> bool:
        """Whether its first use compiles for long, so that other fits must not queue behind it."""
        return False

    def variant(self, rows: int) -> str:
        """Which of several algorithms a fit uses, in two or three words."""
        return ""

    def in_words(self, rows: int) -> str:
        """All that a reader needs to make the map again."""
        values = {name: value for name, value in self.model_dump().items() if value is not False}
        own_first = sorted(values, key=lambda name: name in SHARED_PARAMETERS)
        given = (f"{name} {_as_text(values[name])}" for name in own_first)
        settings, variant = ", ".join(given), self.variant(rows)
        return f"{settings} ({variant})" if variant else settings

    def but(self, **changes: Any) -> Self:
        return self.model_validate({**self.model_dump(), **changes})

    def within(self, rows: int) -> Self:
        """With no larger a neighbourhood than so many rows allow."""
        return self.but(**{n: min(getattr(self, n), most) for n, most in self.limits(rows).items()})

    @classmethod
    def for_rows(cls, rows: int, **parameters: Any) -> Self:
        """Defaults shrink to fit few rows. Values that were given do not: they are refused."""
        limits = cls.limits(rows)
        defaults = {n: min(cls.model_fields[n].default, most) for n, most in limits.items()}
        with as_input_error():
            method = cls(**{**defaults, **parameters})
        for name, most in limits.items():
            check_at_most(name, getattr(method, name), most, rows)
        return method

    @classmethod
    def parameters(cls) -> list[Parameter]:
        """Its own: those with a control."""
        return [
            Parameter(cls.name, name, field, control)
            for name, field in cls.model_fields.items()
            for control in field.metadata
            if isinstance(control, Control)
        ]

    @classmethod
    def limits(cls, rows: int) -> dict[str, int]:
        return {
            one.name: one.control.most(rows)
            for one in cls.parameters()
            if isinstance(one.control, NeighbourhoodSize)
        }

    @classmethod
    def preload(cls) -> None:
        """Import its library, while a worker has nothing else to do."""

    @classmethod
    def is_installed(cls) -> bool:
        return cls.extra is None or find_spec(cls.extra) is not None

    @classmethod
    def check_installed(cls) -> None:
        if not cls.is_installed():
            raise InputError(
                f"{cls.label} needs the extra '{cls.extra}'. Install it with "
                f'pip install "mapcheck[{cls.extra}]", or all extras with "mapcheck[all]".'
            )


class NeighbourEmbedding(Method):
    """A method with a start, a seed and one `NeighbourhoodSize`. Reruns and nulls vary those."""

    init: Init = "pca"
    seed: Seed = 0

    own_start: ClassVar[str | None] = None
    """What its library starts from by default, if that is not the PCA."""
    as_users_run: ClassVar[Mapping[str, Any]] = {}
    """The parameters under which it stands in for a map that the user made with its library."""

    @field_validator("init")
    @classmethod
    def _one_name_for_one_start(cls, init: Init) -> Init:
        return "pca" if init == "library" and cls.own_start is None else init

    @property
    def reads_matrix(self) -> bool:
        return False

    @property
    def scale_name(self) -> str:
        [name] = self.limits(0)
        return name

    @property
    def scale(self) -> float:
        return float(getattr(self, self.scale_name))

    @property
    def places_new_rows(self) -> bool:
        return False

    def fit_and_transform(
        self, metric: MetricName, train: Floats, test: Floats
    ) -> tuple[Floats, Floats]:
        """A map of `train`, and the places of `test` on it. Only if it `places_new_rows`."""
        raise NotImplementedError


def _as_text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
