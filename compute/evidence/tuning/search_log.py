"""What a search has done so far. It goes on from this alone, in any process."""

from dataclasses import dataclass

from pydantic import BaseModel

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.maps.registry import StoredMethod


class Scores(BaseModel):
    overlap: float
    """Local fidelity: the share of a row's k nearest that the map keeps."""
    geodesic: float
    """Global fidelity: the rank correlation of distances on the map with those along the data."""
    trustworthiness: float
    wide_trustworthiness: float
    """Among more neighbours. It falls where a map lays one part of the data over another."""


class Trial(BaseModel):
    """One map."""

    method: StoredMethod
    scores: Scores
    seconds: float
    """Of its fit, without compiling."""
    islands: int
    torn: int | None = None
    """Gaps that it opens inside a continuum. None until its islands have been judged."""
    hidden: int = 0
    """Real boundaries, found on any map so far, that it does not show."""
    likely_hidden: int = 0
    """Likewise, of those that the test leans to but cannot be sure of."""


class Verdicts(BaseModel):
    """On the islands of one trial."""

    trial: int
    real: list[bool]
    """For each pair, whether it has a boundary."""
    likely: list[bool]


class Recheck(BaseModel):
    """The leader of a sample and the default, fitted again on more rows."""

    rows: int
    leader: Scores
    default: Scores


class Log(BaseModel):
    trials: list[Trial] = []
    verdicts: list[Verdicts] = []
    failed: list[StoredMethod] = []
    recheck: Recheck | None = None
    seconds: float = 0
    compiling: float = 0
    """The part of `seconds` that numba took."""
    is_complete: bool = False
    is_over: bool = False


@dataclass(frozen=True, eq=False)
class Searched:
    """In a form that can be cached. The arrays have an entry for each trial."""

    log_json: str
    coords: Floats
    islands: Ints

    @property
    def log(self) -> Log:
        return Log.model_validate_json(self.log_json)
