"""The two steps of a search: fit and score a map, and judge its islands."""

from functools import cached_property

from mapcheck.compute import sampling
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs
from mapcheck.compute.evidence.boundary.pairs import PARTED
from mapcheck.compute.evidence.islands.detect import find_islands
from mapcheck.compute.evidence.tuning.island_faults import (
    are_alike,
    hidden_by,
    likely_boundaries,
    torn_by,
)
from mapcheck.compute.evidence.tuning.map_scores import GeodesicRanks, scores_of
from mapcheck.compute.evidence.tuning.search_log import Log, Scores, Searched, Trial, Verdicts
from mapcheck.compute.evidence.tuning.stopwatch import Stopwatch
from mapcheck.compute.maps.fidelity.scoring import score_maps
from mapcheck.compute.maps.fit import fit_map
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import DEFAULT_K, most_k
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName, metric_named
from mapcheck.compute.neighbours.search import neighbour_graph
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress, no_progress, part_of
from mapcheck.compute.studies import steps

_WIDE_K = 50


class Mapper:
    """Its maps are those of `fit_task`. With `scored`, scores are estimates from so many rows."""

    def __init__(self, matrix: Floats, metric: MetricName, scored: int | None = None) -> None:
        self.matrix, self.metric, self._scored = matrix, metric, scored
        self._space = Space.of(matrix, metric)
        self._graph: Graph | None = None

    @cached_property
    def geodesics(self) -> GeodesicRanks:
        return GeodesicRanks(self._space, self.graph(_WIDE_K))

    @cached_property
    def _pca(self) -> Layout:
        if metric_named(self.metric).norm is None:
            return steps.principal_coordinates(self.matrix, self.metric, no_progress)
        return steps.pca(self.matrix, no_progress)

    def graph(self, needed: int, progress: Progress = no_progress) -> Graph:
        width = sampling.rounded_width(needed, len(self.matrix))
        held = self._graph
        if held is None or held.width < width:
            held = self._graph = neighbour_graph(self._space, width, progress)
        return held

    def fit(self, method: Method, progress: Progress) -> Floats:
        if isinstance(method, PCA):
            return self._pca.coords
        graph = self.graph(method.graph_width, part_of(progress, 0, 0.2))
        given = method, self.matrix, self.metric, graph, self._pca, part_of(progress, 0.2, 1)
        return fit_map(*given).coords

    def scores(self, coords: Floats, geodesic: float, progress: Progress = no_progress) -> Scores:
        most, graph = most_k(len(self.matrix)), self.graph(_WIDE_K)
        wide = min(_WIDE_K, most)
        [found] = score_maps(self._space, graph, [coords], wide, progress, self._scored)
        return scores_of(found, min(DEFAULT_K, most), geodesic)


class Trials:
    """It writes to the log. A step that is stopped part way leaves no trace."""

    def __init__(
        self,
        matrix: Floats,
        metric: MetricName,
        log: Log,
        before: Searched | None,
        watch: Stopwatch,
    ) -> None:
        self._mapper, self._log, self._watch = Mapper(matrix, metric), log, watch
        self.coords: list[Floats] = list(before.coords) if before else []
        self.islands: list[Ints] = list(before.islands) if before else []

    def fit(self, method: Method, progress: Progress) -> None:
        mapper, log, watch = self._mapper, self._log, self._watch
        method.preload()
        began = watch.seconds - watch.compiling
        try:
            coords = mapper.fit(method, progress)
        except InputError:
            if not log.trials:
                raise
            log.failed.append(method)
            return
        seconds = watch.seconds - watch.compiling - began
        scores = mapper.scores(coords, mapper.geodesics.correlation(coords))
        islands = find_islands(coords)
        trial = Trial(method=method, scores=scores, seconds=seconds, islands=islands.max() + 1)
        trial.torn = 0 if trial.islands == 1 else None
        self.coords.append(coords)
        self.islands.append(islands)
        log.trials.append(trial)
        for verdicts in log.verdicts:
            self._apply(verdicts, len(log.trials) - 1)

    def judge(self, method: Method, progress: Progress) -> None:
        log, mapper = self._log, self._mapper
        place, trial = next(one for one in enumerate(log.trials) if one[1].method == method)
        judged = judge_pairs(mapper.matrix, mapper.metric, self.islands[place], progress)
        trial.torn = torn_by(judged, trial.islands)
        real = [kind in PARTED for kind in judged.kinds.tolist()]
        likely = likely_boundaries(judged, trial.islands)
        log.verdicts.append(Verdicts(trial=place, real=real, likely=likely))
        for other in range(len(log.trials)):
            self._apply(log.verdicts[-1], other)

    def _apply(self, verdicts: Verdicts, place: int) -> None:
        trial, islands = self._log.trials[place], self.islands[place]
        groups = self.islands[verdicts.trial]
        trial.hidden = max(trial.hidden, hidden_by(islands, groups, verdicts.real))
        likely = hidden_by(islands, groups, verdicts.likely)
        trial.likely_hidden = max(trial.likely_hidden, likely)
        if trial.torn is None and are_alike(islands, groups):
            trial.torn = self._log.trials[verdicts.trial].torn
