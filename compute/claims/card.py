"""A claim with its evidence and outcome. docs/claims.md describes the format."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field, ValidationError

from mapcheck.compute.claims.checks import Check, Outcome
from mapcheck.compute.claims.claim import CANNOT_SHOW, Claim, Frozen
from mapcheck.compute.data.choices import Choices
from mapcheck.compute.data.embedding.embedded import Embedded
from mapcheck.compute.data.load_options import Joining, Reading
from mapcheck.compute.errors import DamagedError, InputError
from mapcheck.compute.maps.map_spec import OWN, MapSpec
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.maps.registry import StoredEmbedding

FORMAT = 6
# Raise this with any change to the boundary test that can alter its answers.
BOUNDARY_TEST = 2
Id = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]


class Source(Frozen):
    name: str
    sha256: str
    path: str | None = None
    """None for an upload. In an exported card it is relative to the card."""


class Data(Frozen):
    name: str
    hash: str
    """Of the values as they were read."""
    rows: int
    dataset: str
    """Its id in the workspace, or the name of an example."""
    files: tuple[Source, ...] = ()
    """The data's, and then those of its annotations."""
    reading: Reading = Reading()
    joinings: tuple[Joining, ...] = ()
    """Of each table of annotations. From format 4."""
    embedded: Embedded | None = None
    """From format 5, like `folders`. The vectors are no part of `hash`."""
    folders: dict[str, str] = Field(default_factory=dict)
    """Those that a claim file names as "model" and "images", with paths as in `files`."""

    @property
    def embedding(self) -> str | None:
        return self.embedded.identity if self.embedded else None


class ReferenceRecord(Frozen):
    choices: Choices
    features: tuple[str, ...]
    rows_used: int
    summary: tuple[str, ...]
    warnings: tuple[str, ...] = ()


class Group(Frozen):
    name: str
    ids: tuple[str, ...]
    label: str = ""
    """What it holds, where its name is a letter or a number. From format 5."""
    rule: str | None = None
    """In the features, for new data. Only a group that was given by its ids has one."""
    rule_columns: tuple[str, ...] = ()
    precision: float | None = None
    coverage: float | None = None


class Drawing(Frozen):
    """A map, with its curves for k from 1."""

    x: tuple[float, ...]
    y: tuple[float, ...]
    groups: tuple[int, ...]
    """Each point's, or -1."""
    trustworthiness: tuple[float, ...]
    continuity: tuple[float, ...]
    overlap: tuple[float, ...]
    estimated: bool


class Withdrawal(Frozen):
    when: datetime
    by: str | None = None
    reason: str = Field(default="", max_length=500)

    @property
    def in_words(self) -> str:
        by, reason = f" by {self.by}" if self.by else "", f": {self.reason}" if self.reason else "."
        return f"Withdrawn on {self.when:%Y-%m-%d}{by}{reason}"


class Card(Frozen):
    format: int = FORMAT
    id: Id
    """The same for all the versions of one claim."""
    version: int = Field(ge=1, lt=10**6)
    created: datetime
    author: str | None = None
    outcome: Outcome | None = None
    """None from the moment that the claim is frozen until its evidence is in."""
    withdrawn: Withdrawal | None = None
    """From format 6. It changes no evidence, and can be undone."""
    summary: str = ""
    cannot_show: str = CANNOT_SHOW
    claim: Claim
    data: Data
    reference: ReferenceRecord
    method: StoredEmbedding
    """What the reruns and the nulls use, with its seed."""
    map: MapSpec | None = None
    """The one that the claim is about. From format 3; read it through `map_spec`."""
    seeds: dict[str, tuple[int, ...]] = Field(default_factory=dict)
    checks: tuple[Check, ...] = ()
    libraries: dict[str, str] = Field(default_factory=dict)
    boundary_test: int = 1
    """The version of that test by which the evidence was found."""
    groups: tuple[Group, ...] = ()
    maps: dict[str, Drawing] = Field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.id}.{self.version}"

    @property
    def map_spec(self) -> MapSpec:
        if self.map:
            return self.map
        if self.claim.method == OWN:
            return MapSpec(name=OWN, columns=self.reference.choices.map)
        return MapSpec.fitted(PCA() if self.claim.method == PCA.name else self.method)

    def asks_the_same(self, other: "Card") -> bool:
        ours, theirs = (
            (
                one.claim,
                one.data.hash,
                one.data.embedding,
                one.reference.choices,
                one.method,
                one.map_spec.axes,
                one.map_spec.method,
            )
            for one in (self, other)
        )
        return ours == theirs


@dataclass(frozen=True)
class CardHeading:
    id: str
    version: int
    created: datetime
    author: str | None
    outcome: Outcome | None
    statement: str
    data: str
    dataset: str
    hash: str
    withdrawn: Withdrawal | None = None
    problem: str = ""
    """Why it cannot be opened. Its `dataset` is then blank if that is not known either."""

    @property
    def name(self) -> str:
        return f"{self.id}.{self.version}"


def received(text: bytes, called: str) -> tuple[Card, Any]:
    """As `card_in`, for a file that has been through other hands."""
    card, contents = card_in(text, called)
    statuses = {check.status for check in card.checks} - {"noted"}
    if card.outcome and (not statuses or (card.outcome == "supported") != (statuses == {"passed"})):
        raise InputError(f"{called} has been altered: its checks do not give its outcome.")
    return card, contents


def card_in(text: bytes, called: str) -> tuple[Card, Any]:
    """The card, and the data that travels with it, if any."""
    try:
        record = dict(json.loads(text))
        is_newer = record["format"] > FORMAT
    except (KeyError, TypeError, ValueError, RecursionError):
        raise DamagedError(
            f"{called} is no card. A card is the JSON that mapcheck exports for a claim."
        ) from None
    if is_newer:
        raise InputError(f"{called} was saved by a newer mapcheck. Upgrade.")
    contents = record.pop("contents", None)
    try:
        return Card.model_validate(record), contents
    except ValidationError as error:
        first = error.errors()[0]
        if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
            raise InputError(f"{called} cannot be opened here. {cause}") from None
        where = ".".join(map(str, first["loc"][:3]))
        raise DamagedError(f"{called} is damaged, at {where}. Export it again.") from None
