"""The teaching examples, with controls that must show something and controls that must not."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.confounds import carriers
from mapcheck.compute.evidence.islands.grouping import Grouping, grouping_by_column
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.stability.null_models import draw_null
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.maps.registry import DEFAULT_METHODS, method_for
from mapcheck.compute.studies.island_study import assess
from mapcheck.compute.studies.map_tasks import plan_map

_PLANTED_SIGMAS = 12


@dataclass(frozen=True)
class Control:
    example: str
    kind: str
    """"positive" or "negative"."""
    test: str
    expected: str
    found: str

    @property
    def passed(self) -> bool:
        return self.found == self.expected


class Lab:
    def __init__(self, runner: LocalRunner) -> None:
        self._runner = runner

    def controls(self) -> list[Control]:
        examples = {
            "sparse-bridge": self._bridge,
            "three-populations": self._populations,
            "gaussian-null": self._null,
            "case-estate": self._estate,
        }
        return [
            Control(name, *row) for name, run in examples.items() for row in run(_example(name))
        ]

    def _bridge(self, data: Reference) -> Iterator[tuple[str, str, str, str]]:
        def ends(reference: Reference, *stretches: tuple[float, float]) -> str:
            t = reference.dataset.table["t"].to_numpy()
            labels = np.select([(low <= t) & (t < high) for low, high in stretches], [0, 1], -1)
            return _kinds(self._judged(reference, _named(labels)))

        yield "positive", "the two ends", "valley", ends(data, (0, 0.3), (0.7, 1))
        broken = _example("sparse-bridge-0")
        yield "positive", "the same, with no bridge", "gap", ends(broken, (0, 0.3), (0.7, 1))
        yield "negative", "two halves of one end", "none", ends(data, (0, 0.2), (0.2, 0.4))

    def _populations(self, data: Reference) -> Iterator[tuple[str, str, str, str]]:
        for name in DEFAULT_METHODS:
            report = self._judged(data, Grouping.on_map(self._map(data, name)))
            found = f"{len(report.islands)}, {_kinds(report)}"
            yield "positive", f"the islands of {method_for(name, len(data)).label}", "3, gap", found
        null = replace(data, matrix=draw_null("gaussian", data.matrix, 0))
        yield "negative", "3-means on a matched Gaussian", "none", self._cut(null, 3)

    def _null(self, data: Reference) -> Iterator[tuple[str, str, str, str]]:
        shifted = data.matrix.copy()
        shifted[::2, 0] += _PLANTED_SIGMAS
        yield (
            "positive",
            "2-means, with a planted shift",
            "gap",
            self._cut(replace(data, matrix=shifted), 2),
        )
        yield "negative", "3-means on t-SNE", "none", self._cut(data, 3)

    def _estate(self, data: Reference) -> Iterator[tuple[str, str, str, str]]:
        report = self._judged(data, Grouping.on_map(self._map(data, "tsne")))
        causes = {column for island in report.islands for column in island.explained_by}
        yield "positive", "what explains the islands", "source", ", ".join(sorted(causes))
        carrying = carriers(data, "source")
        remedies = {
            "source, as it comes": data.choices,
            "source, centred within it": data.choices.but(batch="source"),
            f"source, without its {len(carrying)} fields": data.choices.but(
                roles=dict.fromkeys(carrying, "ignored")
            ),
        }
        for test, choices in remedies.items():
            reference = build_reference(data.dataset, choices)
            found = _kinds(self._judged(reference, grouping_by_column(reference, "source")))
            kind, expected = (
                ("positive", "gap") if choices is data.choices else ("negative", "none")
            )
            yield kind, test, expected, found

    def _map(self, data: Reference, name: str) -> Floats:
        return self._runner.in_stages(plan_map(data, method_for(name, len(data))).layout).coords

    def _cut(self, data: Reference, count: int) -> str:
        from sklearn.cluster import KMeans

        labels = KMeans(count, n_init=3, random_state=0).fit_predict(self._map(data, "tsne"))
        return _kinds(self._judged(data, _named(labels)))

    def _judged(self, data: Reference, grouping: Grouping) -> Report:
        return assess(self._runner, data, grouping, None)


def _example(name: str) -> Reference:
    return build_reference(EXAMPLES[name].load())


def _named(labels: Ints) -> Grouping:
    return Grouping(tuple(map(str, range(labels.max() + 1))), labels.astype(np.int64))


def _kinds(report: Report) -> str:
    return ", ".join(sorted({pair.boundary for pair in report.pairs}))
