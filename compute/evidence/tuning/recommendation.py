"""What a search concludes, for the page, the command and Python alike."""

from dataclasses import dataclass, field
from typing import Any

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.findings import Finding
from mapcheck.compute.evidence.tuning.candidates import in_brief, varied_in
from mapcheck.compute.evidence.tuning.clusterings import Clustering
from mapcheck.compute.evidence.tuning.search_log import Trial
from mapcheck.compute.maps.method import Method


@dataclass(frozen=True, eq=False)
class Tried:
    """A setting, with the scores of the map that its first seed gave."""

    trial: Trial
    seeds: int
    is_best: bool
    is_default: bool
    """Of the method to beat."""
    is_as_good: bool
    coords: Floats = field(repr=False)

    @property
    def method(self) -> Method:
        return self.trial.method

    @property
    def label(self) -> str:
        return in_brief(self.method)

    @property
    def standing(self) -> str:
        mark = "best" if self.is_best else "as good" * self.is_as_good
        return ", ".join(filter(None, (mark, "default" * self.is_default)))

    @property
    def agrees(self) -> bool:
        """Whether its islands were judged, and agree with the verdicts."""
        return self.trial.torn == self.trial.hidden == 0

    @property
    def on_islands(self) -> str:
        trial = self.trial
        islands = f"{trial.islands} island{'s' * (trial.islands != 1)}"
        if trial.torn is None:
            return f"{islands}, not judged"
        return f"{islands}, {trial.torn} torn, {trial.hidden} hidden"

    @property
    def record(self) -> dict[str, Any]:
        trial, scores = self.trial, self.trial.scores
        return {
            "method": self.method.name,
            **varied_in(self.method),
            "local": scores.overlap,
            "global": scores.geodesic,
            "trustworthiness": scores.trustworthiness,
            "islands": trial.islands,
            "torn": trial.torn,
            "hidden": trial.hidden if trial.torn is not None or trial.hidden else None,
            "seeds": self.seeds,
            "default": self.is_default,
            "best": self.is_best,
            "as_good": self.is_as_good,
        }


@dataclass(frozen=True, eq=False)
class Recommendation(Finding):
    advice: str
    """The first sentence of the summary."""
    reasons: str
    tried: list[Tried]
    range: dict[str, tuple[float, float]]
    on_range: str
    code: str
    methods: str
    clusterings: list[Clustering]
    on_clusterings: str
    k: int
    rows: Ints = field(repr=False)
    """Those of the reference that the search used."""
    on_sample: str
    """To end the label of an axis with, if they are a sample."""
    rows_rechecked: int | None
    is_final: bool
    is_complete: bool
    seconds: float

    @property
    def best(self) -> Tried:
        return next(one for one in self.tried if one.is_best)

    @property
    def default(self) -> Tried:
        return next(one for one in self.tried if one.is_default)
