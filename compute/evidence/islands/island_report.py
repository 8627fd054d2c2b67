"""The values that a report on some groups is made of."""

from dataclasses import dataclass, field

from mapcheck.compute.arrays import Ints
from mapcheck.compute.evidence.boundary.pairs import DecidedBy, Kind
from mapcheck.compute.evidence.explain.markers import Marker
from mapcheck.compute.evidence.islands.grouping_origin import LabelsFrom
from mapcheck.compute.evidence.naming.caption import Caption


@dataclass(frozen=True, eq=False)
class Pair:
    a: str
    b: str
    boundary: Kind
    decided_by: DecidedBy
    density_ratio: float | None
    """The density where it is thinnest between them, as a share of the thinner side's."""
    density_interval: tuple[float, float] | None
    """Its 90% confidence interval."""
    p_value: float | None = field(repr=False)
    overlap: float | None
    """The share of held-out rows that their neighbours take for the other group."""
    via: list[str]
    """The groups that join the two, in order."""
    rows_between: Ints = field(repr=False)
    distance: float = field(repr=False)
    astray: int = field(repr=False)
    """Rows of either group that lie on the other's side of the boundary."""
    estimated: bool = field(repr=False)
    """Whether a sample of their rows was tested."""
    on_components: dict[int, Kind] = field(repr=False)
    """The boundary on fewer principal components, if this is some group's weakest pair."""
    explained_by: list[str] = field(repr=False)
    summary: str = field(default="", repr=False)

    def other(self, name: str) -> str:
        return self.b if name == self.a else self.a


@dataclass(frozen=True, eq=False)
class Island:
    name: str
    label: str
    """A few words on what it holds."""
    rows: Ints = field(repr=False)
    boundary: Kind
    """Its weakest, which is with `nearest`."""
    nearest: str | None
    stability: float | None
    """The share of the reruns in which it holds."""
    merges_with: list[str]
    explained_by: list[str]
    summary: str
    described_by: str | None = field(repr=False)
    """The column that says most about it."""
    caption: Caption = field(repr=False)

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def typical_rows(self) -> list[int]:
        """The most central, and then those that best stand for the others."""
        return list(self.caption.typical)

    @property
    def keywords(self) -> list[str]:
        return list(self.caption.keywords)

    @property
    def markers(self) -> list[Marker]:
        return list(self.caption.markers)


@dataclass(frozen=True)
class Continuum:
    groups: list[str]
    why: str
    weakest: Pair | None = field(repr=False)
    """Of its pairs with the groups outside it."""


@dataclass(frozen=True, eq=False)
class Report:
    lead: str
    """The answer, in one sentence."""
    details: str
    islands: list[Island]
    pairs: list[Pair]
    findings: list[str]
    """What else explains the islands, and what hides inside them."""
    notes: list[str]
    continua: list[Continuum]
    """Groups with no boundary among them. Of a clustering, these are the clusters to merge."""
    labels_from: LabelsFrom
    columns_named: list[str] = field(repr=False)
    """Those that the findings speak of."""
    count_shown_apart: int = field(repr=False)
    """So many groups all have a boundary with one another."""

    @property
    def summary(self) -> str:
        return f"{self.lead} {self.details}".strip()

    @property
    def names_by_continuum(self) -> list[str]:
        """The groups' names, with those of each continuum together."""
        mates = {name: one.groups for one in self.continua for name in one.groups}
        return [*dict.fromkeys(n for one in self.islands for n in mates.get(one.name, [one.name]))]

    def pair(self, a: str, b: str | None) -> Pair | None:
        return next((pair for pair in self.pairs if {pair.a, pair.b} == {a, b}), None)
