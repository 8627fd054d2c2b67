"""Which of the settings tried is the best, and which do as well."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from mapcheck.compute.evidence.tuning.candidates import setting_of, varied_in
from mapcheck.compute.evidence.tuning.search_log import Log, Scores, Trial
from mapcheck.compute.maps.method import Method

GLOBAL_WEIGHT, FAULT_WEIGHT = 0.5, 0.08
# Differences that are too small to matter, however steady the seeds.
_SLIGHT = {"overlap": 0.015, "geodesic": 0.03}
# Those that seeds are taken to make, until that has been measured.
_UNMEASURED = {"overlap": 0.02, "geodesic": 0.1}
# By how much a map may fall short of the default and count as no worse.
_OVERLAP_SLACK, _GEODESIC_SLACK, _SHARE_MORE_ERRORS = 0.005, 0.02, 0.05


@dataclass(frozen=True, eq=False)
class Setting:
    """With a trial for each seed. The first is the map that would be adopted."""

    trials: list[Trial]
    place: int
    """Of that first trial in the log."""

    @property
    def first(self) -> Trial:
        return self.trials[0]

    @property
    def method(self) -> Method:
        return self.first.method

    @property
    def is_judged(self) -> bool:
        return self.first.torn is not None

    @property
    def faults(self) -> int:
        """At the least, if it has not been judged."""
        return faults_of(self.first)

    def mean(self, score: str) -> float:
        return fmean(getattr(trial.scores, score) for trial in self.trials)

    def spread(self, score: str) -> float:
        values = [float(getattr(trial.scores, score)) for trial in self.trials]
        return max(values) - min(values)


def faults_of(trial: Trial) -> int:
    return (trial.torn or 0) + trial.hidden


def is_no_worse(scores: Scores, default: Scores) -> bool:
    return (
        scores.overlap >= default.overlap - _OVERLAP_SLACK
        and scores.geodesic >= default.geodesic - _GEODESIC_SLACK
        and all(
            1 - getattr(scores, name) <= (1 - getattr(default, name)) * (1 + _SHARE_MORE_ERRORS)
            for name in ("trustworthiness", "wide_trustworthiness")
        )
    )


class Ranking:
    """`hopeful` takes a map that has not been judged to tear nothing, to find the next one."""

    def __init__(
        self, log: Log, candidates: Sequence[Method], defaults: int, hopeful: bool = False
    ) -> None:
        by_setting: dict[Method, Setting] = {}
        for place, trial in enumerate(log.trials):
            by_setting.setdefault(setting_of(trial.method), Setting([], place)).trials.append(trial)
        self.settings = list(by_setting.values())
        self.defaults = [one for one in self.settings if one.method in candidates[:defaults]]
        self.default = self.defaults[0]
        self.weighs_faults = self.default.is_judged
        self._eligible = [
            one
            for one in self.settings
            if one.method in candidates
            and (hopeful or one.is_judged or not self.weighs_faults)
            and is_no_worse(one.first.scores, self.default.first.scores)
            and not self._has_more_faults(one, self.default)
        ]
        gaining = [one for one in self._eligible if self.gains(one)]
        self.top = max([self.default, *gaining], key=self.merit)
        usual = (one for one in self.defaults if one in gaining and self._equals(one, self.top))
        self.best = next(usual, self.top)

    def merit(self, setting: Setting) -> float:
        """The first fault costs most: a map that has six is hardly worse than one with five."""
        cost = FAULT_WEIGHT * math.sqrt(setting.faults) * self.weighs_faults
        return setting.mean("overlap") + GLOBAL_WEIGHT * setting.mean("geodesic") - cost

    def noise(self, score: str, setting: Setting) -> float:
        """Between the seeds of the default, or of this setting."""
        least = _SLIGHT if self.default.trials[1:] else _UNMEASURED
        return max(least[score], self.default.spread(score), setting.spread(score))

    def gains(self, setting: Setting) -> list[str]:
        """In what it beats the default by more than another seed would."""
        found = [
            score
            for score in _SLIGHT
            if setting.mean(score) - self.default.mean(score) > self.noise(score, setting)
        ]
        if self.weighs_faults:
            ours, theirs = (
                [faults_of(trial) for trial in one.trials if trial.torn is not None]
                for one in (setting, self.default)
            )
            found += ["faults"] * (max(ours, default=setting.faults) < min(theirs))
        return found

    @property
    def as_good(self) -> list[Setting]:
        """The best among them."""
        return [one for one in self._eligible if self._equals(one, self.best)]

    @property
    def range(self) -> dict[str, tuple[float, float]]:
        """How far each parameter can move alone before a setting that was tried does less well."""
        found, best, as_good = {}, self.best, self.as_good
        for name, value in varied_in(best.method).items():
            line = {
                getattr(one.method, name): one
                for one in self.settings
                if one.method.name == best.method.name
                and one.method.but(**{name: value}) == best.method
            }
            worse = [other for other, one in line.items() if one not in as_good]
            below = max((other for other in worse if other < value), default=-math.inf)
            above = min((other for other in worse if other > value), default=math.inf)
            inside = [other for other in line if below < other < above]
            found[name] = min(inside), max(inside)
        return found

    def _equals(self, setting: Setting, other: Setting) -> bool:
        return not self._has_more_faults(setting, other) and all(
            other.mean(score) - setting.mean(score) <= max(slight, other.spread(score))
            for score, slight in _SLIGHT.items()
        )

    def _has_more_faults(self, setting: Setting, other: Setting) -> bool:
        """A mended tear pays for hiding a likely boundary, but never a real one."""
        ours, theirs = ((one.first.torn or 0, one.first.likely_hidden) for one in (setting, other))
        return self.weighs_faults and (ours > theirs or setting.first.hidden > other.first.hidden)
