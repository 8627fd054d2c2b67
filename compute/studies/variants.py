"""One map drawn again, with one thing changed."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.preprocess.scaling import SCALE_LABELS
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.jobs.task import Task, low_priority
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.maps.method import Method, NeighbourEmbedding
from mapcheck.compute.maps.parameters import Slider
from mapcheck.compute.neighbours.metrics import METRICS, PRECOMPUTED
from mapcheck.compute.sampling import sampled_rows
from mapcheck.compute.studies.map_tasks import plan_map

# What the atlas can vary in any method, beside its own sliders.
VARIED_IN_ALL = {
    "seed": "seed and initialisation",
    "metric": "metric",
    "scaling": "scaling",
    "subsample": "subsample",
}
REPEATS = 4

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 10_000, 1000, 20_000_000
_SCALES = (0.5, 2 / 3, 1.5, 2.5)
_SHARES = (0.1, 0.25, 0.5, 0.75)
_SUBSAMPLE = 0.8


@dataclass(frozen=True, eq=False)
class Variant:
    reference: Reference
    method: NeighbourEmbedding
    label: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    """The method's parameters that were changed; likewise the reference's choices."""
    choices: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, reference: Reference, method: NeighbourEmbedding, most: int = _MOST_ROWS
    ) -> "Variant":
        """On a random sample, if the data is large."""
        return cls(reference, method).on(subsampled(reference, most))

    @cached_property
    def layout(self) -> Task[Layout]:
        return low_priority(plan_map(self.reference, self.method).layout)

    @cached_property
    def fidelity(self) -> Task[Fidelity]:
        return low_priority(plan_map(self.reference, self.method).fidelity)

    def but(self, label: str, **settings: Any) -> "Variant":
        return replace(self, label=label, method=self.method.but(**settings), settings=settings)

    def on(self, reference: Reference, label: str = "", **choices: Any) -> "Variant":
        return Variant(reference, self.method.within(len(reference)), label, {}, choices)

    def scaled(self, factor: float) -> "Variant":
        name, size = self.method.scale_name, self.method.scale
        if factor != 1:
            size = min(max(2, round(factor * size)), self.method.limits(len(self.reference))[name])
        return self.but(f"{size:g}", **{name: size})

    def scales(self) -> list["Variant"]:
        return [self.scaled(factor) for factor in _SCALES]

    def starts(self) -> list["Variant"]:
        return [self.but(f"seed {seed}", init="random", seed=seed) for seed in self._seeds()]

    def metrics(self) -> list["Variant"]:
        reference = self.reference
        if reference.metric == PRECOMPUTED:
            return []
        # In fewer dimensions, an angle between rows says next to nothing.
        is_narrow = reference.matrix.shape[1] <= 2
        usable = [
            name
            for name, metric in METRICS.items()
            if (metric.suits_any_data or name == reference.metric)
            and not (metric.is_angular and is_narrow)
        ]
        if reference.metric == "gower":
            # Its columns are scaled in its own way, which would not be so under the others.
            return self._rebuilt([(metric, {"metric": metric}) for metric in usable])
        return [
            self.on(replace(reference, choices=reference.choices.but(metric=m)), m, metric=m)
            for m in usable
        ]

    def check_has_other_metrics(self) -> None:
        if self.reference.metric == PRECOMPUTED:
            raise InputError("The distances are given, so there is no other metric to try.")

    def subsamples(self) -> list["Variant"]:
        """Without replacement, as copies would make islands."""
        parts = (_subsample(self.reference, seed) for seed in self._seeds())
        return [self.on(part, f"sample {n}") for n, part in enumerate(parts, 1)]

    def reruns(self) -> dict[str, list["Variant"]]:
        return {
            "random start": self.starts(),
            "scale": self.scales(),
            "subsample": self.subsamples(),
        }

    def sweep(self, varied: str, even_by: str | None = None) -> list["Variant"]:
        if slider := sliders_of(self.method).get(varied):
            most = self.method.limits(len(self.reference)).get(varied, np.inf)
            stops = [stop for stop in slider.sweep or slider.stops if stop <= most] or [most]
            return [self.but(f"{varied} {stop:g}", **{varied: stop}) for stop in stops]
        if varied == "seed":
            starts = [("pca", "PCA start", seed) for seed in (0, 1)]
            starts += [("random", "random start", seed) for seed in range(REPEATS)]
            if own := self.method.own_start:
                starts += [("library", own, seed) for seed in (0, 1)]
            return [self.but(f"{name}, seed {s}", init=init, seed=s) for init, name, s in starts]
        if varied == "metric":
            self.check_has_other_metrics()
            return self.metrics()
        if varied == "scaling":
            if METRICS[metric := self.reference.metric].recodes_values:
                raise InputError(f"The {metric} distance allows no other scaling.")
            changes = [(label, {"scale": scale}) for scale, label in SCALE_LABELS.items()]
            return self._rebuilt(changes)
        return self._rebuilt(self._samples(even_by))

    def _samples(self, even_by: str | None) -> list[tuple[str, Any]]:
        """Shares of the whole table, so that the sweep stays the same when one is adopted."""
        table = len(self.reference.dataset.table)
        rows = min(table, _most_rows(self.reference))
        sizes = sorted({max(FEWEST_ROWS, round(share * rows)) for share in _SHARES})
        evenings = [(None, ""), *([(even_by, ", evened out")] if even_by else [])]
        samples: list[tuple[str, Any]] = [
            (f"{size:,} rows{how}", {"sample": size, "even_by": column})
            for column, how in evenings
            for size in sizes
        ]
        return samples + (
            [("all rows", {"sample": None, "even_by": None})] if rows == table else []
        )

    def _rebuilt(self, changes: list[tuple[str, Any]]) -> list["Variant"]:
        found, problem = [], None
        for label, choices in changes:
            try:
                built = build_reference(
                    self.reference.dataset, self.reference.choices.but(**choices)
                )
            except InputError as error:
                problem = error
                continue
            if "sample" not in choices:
                built = built.part(np.flatnonzero(self.reference.rows_of(built) >= 0))
            found.append(self.on(built, label, **choices))
        if problem and not found:
            raise problem
        return found

    def _seeds(self) -> list[int]:
        return [(self.method.seed + 1 + n) % 2**32 for n in range(REPEATS)]


def sliders_of(method: Method) -> dict[str, Slider]:
    return {one.name: one.control for one in method.parameters() if isinstance(one.control, Slider)}


def variable_in(method: Method) -> dict[str, str]:
    """What an atlas can vary, each with its label."""
    return {name: name for name in sliders_of(method)} | VARIED_IN_ALL


# Every scale of a surface uses the same few, and each is a copy of most of the matrix.
@lru_cache(REPEATS)
def _subsample(reference: Reference, seed: int) -> Reference:
    size = max(FEWEST_ROWS, round(_SUBSAMPLE * len(reference)))
    return reference.part(np.sort(np.random.default_rng(seed).permutation(len(reference))[:size]))


def subsampled(reference: Reference, most: int = _MOST_ROWS) -> Reference:
    return reference.part(sampled_rows(len(reference), min(most, _most_rows(reference))))


def _most_rows(reference: Reference) -> int:
    return min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_CELLS // reference.matrix.shape[1]))


def on_sample(part: Reference, whole: Reference) -> str:
    """The label of an estimate, to end a caveat with."""
    return f" Estimated on {len(part):,} random rows." if len(part) < len(whole) else ""
