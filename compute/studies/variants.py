"""One map drawn again, with one thing changed."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, get_args

import numpy as np

from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.preprocess.scaling import SCALE_LABELS
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.jobs.study import low_priority
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import FEWEST_ROWS, TSNE, UMAP, Limits
from mapcheck.compute.neighbours.space import METRICS, Metric
from mapcheck.compute.sampling import sampled_rows
from mapcheck.compute.studies.map_tasks import Task, plan_map

Varied = Literal["perplexity", "n_neighbors", "min_dist", "seed", "metric", "scaling", "subsample"]
VARIED: tuple[Varied, ...] = get_args(Varied)
REPEATS = 4

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 10_000, 1000, 20_000_000
_STOPS = {
    "perplexity": (2, 5, 10, 20, 30, 50, 100, 200),
    "n_neighbors": (3, 5, 10, 15, 30, 50, 100, 200),
    "min_dist": (0, 0.05, 0.1, 0.25, 0.5, 0.99),
}
_SCALES = (0.5, 2 / 3, 1.5, 2.5)
_SHARES = (0.1, 0.25, 0.5, 0.75)
_SUBSAMPLE = 0.8


@dataclass(frozen=True, eq=False)
class Variant:
    reference: Reference
    method: TSNE | UMAP
    label: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    """The method's parameters that were changed; likewise the reference's choices."""
    choices: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, reference: Reference, method: TSNE | UMAP, most: int = _MOST_ROWS) -> "Variant":
        """On a random sample, if the data is large."""
        return cls(reference, method).on(subsampled(reference, most))

    @cached_property
    def layout(self) -> Task[Layout]:
        return low_priority(plan_map(self.reference, self.method).layout)

    @cached_property
    def fidelity(self) -> Task[Fidelity]:
        return low_priority(plan_map(self.reference, self.method).fidelity)

    @property
    def scale_name(self) -> str:
        return "perplexity" if isinstance(self.method, TSNE) else "n_neighbors"

    @property
    def scale(self) -> float:
        return float(getattr(self.method, self.scale_name))

    def but(self, label: str, **settings: Any) -> "Variant":
        method = self.method.model_validate({**self.method.model_dump(), **settings})
        return replace(self, label=label, method=method, settings=settings)

    def on(self, reference: Reference, label: str = "", **choices: Any) -> "Variant":
        most = getattr(Limits(len(reference)), self.scale_name)
        method = self.but("", **{self.scale_name: min(self.scale, most)}).method
        return Variant(reference, method, label, {}, choices)

    def scaled(self, factor: float) -> "Variant":
        most = getattr(Limits(len(self.reference)), self.scale_name)
        size = self.scale if factor == 1 else min(max(2, round(factor * self.scale)), most)
        return self.but(f"{size:g}", **{self.scale_name: size})

    def scales(self) -> list["Variant"]:
        return [self.scaled(factor) for factor in _SCALES]

    def starts(self) -> list["Variant"]:
        return [self.but(f"seed {seed}", init="random", seed=seed) for seed in self._seeds()]

    def metrics(self) -> list["Variant"]:
        reference = self.reference
        # In fewer dimensions, an angle between rows says next to nothing.
        usable: list[Metric] = [
            metric
            for metric in METRICS
            if reference.matrix.shape[1] > 2 or metric not in ("cosine", "correlation")
        ]
        return [
            self.on(replace(reference, choices=reference.choices.but(metric=m)), m, metric=m)
            for m in usable
        ]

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

    def sweep(self, varied: Varied, even_by: str | None = None) -> list["Variant"]:
        if varied in _STOPS:
            most = getattr(Limits(len(self.reference)), varied, 1)
            stops = [stop for stop in _STOPS[varied] if stop <= most] or [most]
            return [self.but(f"{varied} {stop:g}", **{varied: stop}) for stop in stops]
        if varied == "seed":
            starts = [("pca", 0), ("pca", 1), *(("random", seed) for seed in range(REPEATS))]
            starts += [("library", seed) for seed in (0, 1) if isinstance(self.method, UMAP)]
            names = {"pca": "PCA start", "random": "random start", "library": "UMAP’s own start"}
            return [self.but(f"{names[i]}, seed {s}", init=i, seed=s) for i, s in starts]
        if varied == "metric":
            return self.metrics()
        if varied == "scaling":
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
