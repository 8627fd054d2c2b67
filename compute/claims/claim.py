"""A statement that can fail, with all that says how to test it."""

from typing import Annotated, Any, Literal, get_args

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator

from mapcheck.compute.maps.map_spec import OWN
from mapcheck.compute.maps.registry import METHODS, USUAL_METHOD
from mapcheck.compute.neighbours.metrics import MetricName

Kind = Literal["clusters", "trajectory", "manifold", "neighbours"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Note = Annotated[str, Field(max_length=2000)]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, le=1000)]
Names = Annotated[tuple[str, ...], Field(max_length=24)]

NOTES = {
    "origin": "Where the data comes from",
    "units": "Units",
    "period": "Period",
    "why_metric": "Why this metric",
}
CANNOT_SHOW = (
    "No projection can show that groups or orders exist outside this reference space, what caused "
    "them, that they will last, or that acting on them will help. Other columns, scaling or "
    "another metric may give another outcome."
)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Thresholds(Frozen):
    stable: Share = Field(0.75, title="share of reruns that must hold")
    effect: float = Field(0.3, ge=0, title="least difference, in standard deviations")
    p: float = Field(0.01, gt=0, le=0.5, title="largest p-value")
    order: Share = Field(0.7, title="least rank correlation between reruns")
    agreement: Share = Field(0.5, title="least rank correlation with time")
    dimension: Share = Field(0.25, title="share by which the dimension may be off")
    trustworthiness: Share = Field(0.9, title="least trustworthiness")
    continuity: Share = Field(0.9, title="least continuity")
    sharing: Share = Field(0.1, title="least sharing among neighbours, beyond chance")
    nuisance: Share = Field(0.5, title="share that another cause must stay under")


THRESHOLDS_OF: dict[Kind, tuple[str, ...]] = {
    "clusters": ("stable", "effect", "p", "nuisance"),
    "trajectory": ("order", "agreement", "nuisance"),
    "manifold": ("dimension",),
    "neighbours": ("trustworthiness", "continuity", "sharing"),
}


class Claim(Frozen):
    statement: str = Field(min_length=1, max_length=1000)
    kind: Kind
    groups: str | dict[str, str | tuple[str, ...]] | None = None
    """A column; or names, each with a rule or with row ids."""
    values: Names = ()
    """Those of the column that count, in order."""
    boundary: Literal["gap", "valley"] = "gap"
    """The least that must lie between clusters: nothing, or a dip in density."""
    found_as_islands: bool = False
    """Whether the groups are a map's islands as they were found, and so picked by no one."""
    drawn_on_map: bool = False
    """Whether the groups were chosen after looking at a map."""
    external: Names = ()
    nuisance: Names = ()
    metrics: tuple[MetricName, ...] = ()
    """Under which the boundary must hold, beside the reference's."""
    direction: Literal["forward", "backward"] = "forward"
    """In time, from the first group to the last."""
    branches: Count | None = None
    dimension: float | None = Field(default=None, gt=0, le=1000)
    components: Count | None = None
    loops: Count | None = None
    method: str = USUAL_METHOD
    """The name of the map that it is about."""
    k: int | None = Field(default=None, ge=1)
    thresholds: Thresholds = Thresholds()
    decision: Note = ""
    origin: Note = Field(default="", validation_alias=AliasChoices("origin", "provenance"))
    units: Note = ""
    period: Note = ""
    why_metric: Note = ""

    @field_validator("statement", mode="before")
    @classmethod
    def _trimmed(cls, text: object) -> object:
        return text.strip() if isinstance(text, str) else text

    @field_validator("kind", "direction", mode="before")
    @classmethod
    def _in_any_spelling(cls, word: object) -> object:
        if not isinstance(word, str):
            return word
        plain = word.strip().lower().replace("-", "").replace("neighbor", "neighbour")
        return f"{plain}s" if f"{plain}s" in KINDS else plain

    @field_validator("method", mode="before")
    @classmethod
    def _names_a_map(cls, word: object) -> object:
        if str(word).startswith(f"{OWN}:"):
            return word
        if (plain := str(word).strip().lower().replace("-", "")) not in (OWN, *METHODS):
            raise ValueError(f"should be one of: {', '.join((OWN, *METHODS))}")
        return plain

    @field_validator("boundary", mode="before")
    @classmethod
    def _in_plain_words(cls, word: object) -> object:
        plain = word.strip().lower() if isinstance(word, str) else None
        return {"separate": "gap", "distinct": "valley"}.get(plain, plain) if plain else word

    @field_validator("values", "external", "nuisance", "metrics", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return [_as_text(one) for one in (given if isinstance(given, list | tuple) else [given])]

    @field_validator("groups", mode="before")
    @classmethod
    def _ids_as_text(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given or None
        return {
            name: list(map(_as_text, rows)) if isinstance(rows, list | tuple) else rows
            for name, rows in given.items()
        }

    @field_validator("period", mode="before")
    @classmethod
    def _year_or_date(cls, given: object) -> str:
        return str(given)


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value
