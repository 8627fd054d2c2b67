"""The choices that turn a dataset into a reference, and their spelling in a link."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, Field, field_validator

from mapcheck.compute.errors import as_input_error
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.neighbours.metrics import MetricName, metric_named

Role = Literal["feature", "annotation", "id", "ignored"]
Scale = Literal["none", "standard", "robust", "unit"]
Missing = Literal["median", "mean", "zero", "drop"]
Coding = Literal["onehot", "ordinal", "frequency"]
Normalising = Literal["none", "depth", "total", "shares", "clr"]
ROLES: tuple[Role, ...] = get_args(Role)
EVERY_FEATURE = "*"
MOST_COMPONENTS = 500
MAP_DIMENSIONS = (2, 3)
REDUCING = ("components", "first_component", "last_component")
CHANGING_VALUES = (
    *("variable_features", "normalise", "arcsinh", "log", "batch", "more_batches", "scale"),
    *("weights", *REDUCING),
)

_LISTS = ("features", "log", "map", "more_batches")


class Choices(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    scale: Scale = "none"
    metric: MetricName = "euclidean"
    features: tuple[str, ...] = ()
    """If any are named, these and no others."""
    categories: bool = False
    """Whether categories are features. Likely labels never are, unless they are named."""
    roles: dict[str, Role] = {}
    """Set column by column, over all else."""
    missing: Missing = "median"
    coding: Coding = "onehot"
    variable_features: int | None = Field(default=None, ge=2)
    """Keep only so many of the dimensions, those that vary most."""
    normalise: Normalising = "none"
    """By each row's total."""
    arcsinh: float | None = Field(default=None, gt=0)
    """Its cofactor."""
    log: tuple[str, ...] = ()
    weights: dict[str, Annotated[float, Field(ge=0, le=1e6)]] = {}
    batch: str | None = None
    more_batches: tuple[str, ...] = ()
    """Further columns to centre within, together with `batch`."""
    components: int | None = Field(default=None, ge=2, le=MOST_COMPONENTS)
    first_component: int | None = Field(default=None, ge=1)
    last_component: int | None = Field(default=None, ge=1)
    """The range that is kept, from 1: of those components, or else of the features themselves."""
    sample: int | None = Field(default=None, ge=FEWEST_ROWS)
    even_by: str | None = None
    """A column whose values get equal shares of the sample, as far as their rows go."""
    map: tuple[str, ...] = ()
    """The user's own: two or three columns of numbers, or one of vectors."""
    more_maps: tuple[tuple[str, ...], ...] = ()
    """Further ones. The rows in use are those that all of them place."""

    @field_validator("scale", "missing", "coding", "normalise", mode="before")
    @classmethod
    def _in_any_case(cls, word: object) -> object:
        return word.lower().replace("-", "") if isinstance(word, str) else word

    def __hash__(self) -> int:
        return hash(json.dumps(self.model_dump(), sort_keys=True))

    @property
    def batches(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.batch, *self.more_batches))))

    @property
    def maps(self) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(filter(None, (self.map, *self.more_maps))))

    @property
    def map_columns(self) -> list[str]:
        return [name for columns in self.maps for name in columns]

    def but(self, **changes: Any) -> "Choices":
        with as_input_error():
            return Choices(**{**self.model_dump(), **changes})

    def with_metric(self, name: str) -> "Choices":
        """Without the steps that the metric cannot follow."""
        metric = metric_named(name)
        cleared: tuple[str, ...] = ()
        if metric.takes_plain_values:
            cleared = CHANGING_VALUES
        elif metric.recodes_values:
            cleared = REDUCING
        elif not metric.suits_any_data:
            cleared = ("scale", "batch", "more_batches", *REDUCING)
            cleared += ("normalise",) if self.normalise == "clr" else ()
        defaults = Choices().model_dump(include=set(cleared))
        return self.but(
            **defaults, metric=name, categories=self.categories or metric.name == "gower"
        )

    def query(self, usual: "Choices | None" = None) -> str:
        """Scale and metric, and whatever else differs from the usual. A blank means none."""
        ours, theirs = self.model_dump(), (usual or Choices()).model_dump()
        pairs: list[tuple[str, Any]] = []
        for name, value in ours.items():
            if value == theirs[name] and name not in ("scale", "metric"):
                continue
            if isinstance(value, dict):
                value = tuple(f"{column}:{setting}" for column, setting in sorted(value.items()))
            if name == "more_maps":
                value = tuple(json.dumps(columns, separators=(",", ":")) for columns in value)
            if isinstance(value, bool):
                value = int(value)
            values = value if isinstance(value, tuple) else () if value is None else (value,)
            pairs += [(name, item) for item in values or ("",)]
        return urlencode(pairs, safe=":/*")


class ReferenceSpec(BaseModel):
    """A stored dataset or an example, by its id, and the choices that make its reference."""

    model_config = ConfigDict(frozen=True)

    dataset: str
    choices: Choices


def centring(columns: Sequence[str]) -> dict[str, Any]:
    """The choices that centre within these columns."""
    return {"batch": next(iter(columns), None), "more_batches": tuple(columns[1:])}


def choices_in(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The reverse of `Choices.query`, not yet checked."""
    given: dict[str, list[str]] = {}
    for name, value in pairs:
        if name in Choices.model_fields:
            given.setdefault(name, []).extend([value] if value else [])
    found: dict[str, Any] = {}
    for name, values in given.items():
        if name in ("roles", "weights"):
            found[name] = dict(value.rpartition(":")[::2] for value in values)
        elif name == "more_maps":
            found[name] = list(map(_list_in, values))
        elif name in _LISTS:
            found[name] = values
        else:
            found[name] = values[-1] if values else Choices.model_fields[name].default
    return found


def _list_in(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
