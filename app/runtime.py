"""One server's datasets, references and jobs."""

import threading
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache, cached

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.home import cache_home, default_home
from mapcheck.compute.jobs.cluster import Remote
from mapcheck.compute.jobs.job_table import Jobs
from mapcheck.compute.storage.cache import ResultCache
from mapcheck.compute.storage.dataset_removal import delete_dataset
from mapcheck.compute.storage.workspace import Workspace
from mapcheck.compute.studies.map_tasks import preload_tasks

_SLOTS = 24
_CELLS_PER_SLOT = 4_000_000
_PARTS_ON_A_CLUSTER = 8


class Runtime:
    def __init__(
        self, home: Path | None = None, remote: Remote | None = None, exact: bool = False
    ) -> None:
        """`exact` scores every row, however many there are."""
        self.exact = exact
        self.parts_of_scoring = _PARTS_ON_A_CLUSTER if remote else 1
        self.last_selection: tuple[str, Ints] | None = None
        """A dataset, and positions in it. It is for a caller in this process, and no page."""
        home = home or default_home()
        self.workspace = Workspace(home / "workspace")
        self.jobs = Jobs(ResultCache(cache_home(home) / "cache"), remote, self.has, preload_tasks())
        self.jobs.on_forgetting.append(self._let_go)
        self._datasets = LRUCache[str, Dataset](_SLOTS, lambda d: _slots(_cells_in(d)))
        self._references = LRUCache[ReferenceSpec, Reference](
            _SLOTS, lambda reference: _slots(reference.matrix.size)
        )
        # With a condition, callbacks that ask for the same thing at once build it once.
        self._held = threading.Condition()
        self._dataset = cached(self._datasets, lambda name: name, condition=self._held)(self._load)
        self._reference = cached(self._references, lambda spec: spec, condition=self._held)(
            self._build
        )

    def dataset(self, name: str) -> Dataset:
        self._require(name)
        return self._dataset(name)

    def reference(self, spec: ReferenceSpec) -> Reference:
        self._require(spec.dataset)
        return self._reference(spec)

    def has(self, name: str) -> bool:
        try:
            self._require(name)
        except InputError:
            return False
        return True

    def delete(self, name: str) -> None:
        delete_dataset(self.workspace, name)
        self.jobs.forget(name)

    def keep(self, reference: Reference) -> str:
        """Store a reference's dataset, and hold on to the work of building it."""
        name = self.workspace.save_dataset(reference.dataset)
        dataset = self.workspace.as_stored(name, reference.dataset)
        spec = ReferenceSpec(dataset=name, choices=reference.choices)
        self.jobs.watch(name)
        with self._held:
            self._datasets[name] = dataset
            self._references[spec] = replace(reference, dataset=dataset)
        return name

    def close(self) -> None:
        self.jobs.close()

    def _let_go(self, name: str) -> None:
        with self._held:
            self._datasets.pop(name, None)
            for spec in [spec for spec in self._references if spec.dataset == name]:
                del self._references[spec]

    def _require(self, name: str) -> None:
        """What is held in memory may have been deleted by another process."""
        if name not in EXAMPLES:
            self.workspace.require(name)

    def _load(self, name: str) -> Dataset:
        self.jobs.watch(name)
        return EXAMPLES[name].load() if name in EXAMPLES else self.workspace.dataset(name)

    def _build(self, spec: ReferenceSpec) -> Reference:
        return build_reference(self.dataset(spec.dataset), spec.choices)


def _cells_in(dataset: Dataset) -> int:
    return int(dataset.table.size + sum(v.values.size for v in dataset.vectors.values()))


def _slots(cells: int) -> int:
    """Three always fit, however large: with fewer, two users would evict each other's."""
    return min(1 + cells // _CELLS_PER_SLOT, _SLOTS // 3)
