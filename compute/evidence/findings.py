"""What the studies of stability and structure conclude."""

from dataclasses import dataclass, field
from typing import Any

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.structure import affinities, distances, topology

PERSISTS = 2 / 3


@dataclass(frozen=True, eq=False)
class Finding:
    summary: str
    caveat: str
    """What it does not show, and what in it is an estimate."""


@dataclass(frozen=True, eq=False)
class SmallMap:
    label: str
    settings: dict[str, Any]
    """What was changed in the method; likewise in the reference."""
    choices: dict[str, Any]
    rows: Ints = field(repr=False)
    """Each point's row in the reference, or -1."""
    coords: Floats | None = field(default=None, repr=False)
    trustworthiness: float | None = None
    continuity: float | None = None
    islands: int | None = None
    agreement: float | None = None
    """The mean Jaccard overlap of each row's nearest with those on the present map."""


@dataclass(frozen=True, eq=False)
class Atlas(Finding):
    maps: list[SmallMap]


@dataclass(frozen=True, eq=False)
class Surface(Finding):
    scales: list[str]
    columns: list[str]
    values: Floats
    """Scales by columns."""
    means: dict[str, float]
    """With only that varied: "scale", "seed", "metric" or "sample"."""
    threshold: float
    sensitive_to: list[str]


@dataclass(frozen=True, eq=False)
class PerRow(Finding):
    values: dict[str, Floats]
    """For each map, one number a row. NaN is not measured."""


@dataclass(frozen=True, eq=False)
class NullMap:
    name: str
    """"real", "shuffled", "gaussian" or "copula"."""
    meaning: str
    coords: Floats = field(repr=False)
    """Of the first draw. The lists have an entry for each."""
    islands: list[int]
    masses: list[int]
    silhouettes: list[float]
    is_beaten: bool


@dataclass(frozen=True, eq=False)
class Nulls(Finding):
    rows: Ints = field(repr=False)
    real: NullMap
    nulls: list[NullMap]


@dataclass(frozen=True, eq=False)
class LineUp(Finding):
    maps: list[Floats] = field(repr=False)
    real: int = field(repr=False)
    """Which of them, from 0."""
    name: str = field(repr=False)
    """Differs from one line-up to the next."""


@dataclass(frozen=True, eq=False)
class Reduction(Finding):
    score: str
    """"balanced accuracy" or "R²"."""
    chance: float
    models: tuple[str, ...]
    features: Floats
    """Folds by models, as is each entry of the next two."""
    components: dict[int, Floats]
    maps: dict[str, Floats]
    left_out: list[str]


@dataclass(frozen=True, eq=False)
class Distances(Finding):
    shepard: dict[str, distances.Shepard] = field(repr=False)
    correlation: dict[str, float]
    island_correlation: dict[str, float]
    """Spearman's, of the distances between islands. NaN with under four islands."""
    between_islands: dict[str, Floats] = field(repr=False)
    """Under "data" and each map's name, as is the next."""
    components: dict[str, Ints] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Densities(Finding):
    correlation: dict[str, float]
    in_data: Floats = field(repr=False)
    """Each row's percentile, from 0 to 1."""
    on_map: dict[str, Floats] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Components(Finding):
    shown: tuple[int, int]
    """Counted from 1."""
    variances: Floats
    shares: Floats
    loadings: Floats = field(repr=False)
    coords: Floats = field(repr=False)
    reconstruction_error: Floats = field(repr=False)
    carried: Floats | None = field(repr=False)
    """Of each component's variance, the share that goes with the outcome."""
    warning: str


@dataclass(frozen=True, eq=False)
class Affinities(Finding):
    edges: affinities.Edges = field(repr=False)
    row: affinities.RowAffinities | None = field(repr=False)


@dataclass(frozen=True, eq=False)
class Dimension(Finding):
    estimate: float
    interval: tuple[float, float]
    """Of 95%, for chance alone. The estimators also run low in many dimensions."""
    enough_rows: bool
    levels_off: bool
    k: Ints = field(repr=False)
    curves: dict[str, Floats] = field(repr=False)
    """For each estimator: its values over `k`, and the low and high ends of their intervals."""
    in_words: str = field(repr=False)
    """Such as "about 2.1 dimensions (1.9 to 2.3)"."""
    on_rows: str = field(repr=False)
    """A sentence on whether the rows are enough."""


@dataclass(frozen=True, eq=False)
class BranchPoint:
    row: int
    arms: int
    recurrence: float


@dataclass(frozen=True, eq=False)
class Features:
    components: int
    loops: int
    recurrence: tuple[float, float]
    """Of those two counts, over the runs."""
    branch_points: list[BranchPoint]
    doubtful_branch_points: list[BranchPoint]
    runs: topology.TopologyRuns = field(repr=False)

    @property
    def in_words(self) -> str:
        counts = {"component": self.components, "loop": self.loops}
        runs = zip((self.runs.components, self.runs.loops), self.recurrence, strict=True)
        unsure = [
            (f" (from {n.min()} to {n.max()})" if share < PERSISTS else "") for n, share in runs
        ]
        parts = [
            counted(n, noun) + doubt
            for (noun, n), doubt in zip(counts.items(), unsure, strict=True)
        ]
        return f"{', '.join(parts)} and {counted(len(self.branch_points), 'branch point')}"


@dataclass(frozen=True, eq=False)
class Topology(Finding):
    data: Features
    map: Features | None


@dataclass(frozen=True, eq=False)
class Trajectory(Finding):
    order: Floats = field(repr=False)
    """Each row's place, from 0 at the start to 1 at the end."""
    on_the_way: Mask = field(repr=False)
    path: Ints = field(repr=False)
    is_connected: bool
    stability: float
    """The lowest rank correlation with the order in eight other graphs."""
    times: Floats | None = field(repr=False)
    agreement: float | None
    """Spearman's, with the time, over the rows on the way."""
    direction: str | None
    """"forward" or "backward" in time, if they agree."""
    warning: str
