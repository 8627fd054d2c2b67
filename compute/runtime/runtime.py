"""One server's datasets, references and jobs."""

import threading
from pathlib import Path

from cachetools import LRUCache, cached

from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.reference import Reference, build_reference
from mapcheck.compute.runtime.cache import ResultCache
from mapcheck.compute.runtime.jobs import Jobs
from mapcheck.compute.runtime.specs import MapSpec, ReferenceSpec
from mapcheck.compute.runtime.tasks import MapTasks, plan
from mapcheck.compute.runtime.workspace import Workspace, default_home

_HELD_AT_ONCE = 8


class Runtime:
    def __init__(self, home: Path | None = None, scheduler: str | None = None) -> None:
        home = home or default_home()
        self.workspace = Workspace(home / "workspace")
        self.jobs = Jobs(ResultCache(home / "cache"), scheduler)
        # With a condition, callbacks that ask for the same thing at once build it once.
        self.dataset = cached(LRUCache(_HELD_AT_ONCE), condition=threading.Condition())(self._load)
        self.reference = cached(LRUCache(_HELD_AT_ONCE), condition=threading.Condition())(
            self._build
        )

    def tasks(self, spec: MapSpec) -> MapTasks:
        return plan(self.reference(spec.reference), spec.method)

    def close(self) -> None:
        self.jobs.close()

    def _load(self, name: str) -> Dataset:
        return EXAMPLES[name].load() if name in EXAMPLES else self.workspace.dataset(name)

    def _build(self, spec: ReferenceSpec) -> Reference:
        return build_reference(self.dataset(spec.dataset), spec.scale, spec.metric)
