"""mapcheck tells whether what a 2-D map of data shows is true.

`audit` scores a map and says which of its groups are real, in one call. `compare` says which of two
embeddings is better, `tune` recommends settings, `labels` finds wrong labels, `check` tests a claim
and `show` opens the dashboard. Results have `to_frame()` and `plot()`.

The steps of an audit are `load`, `project`, `fidelity`, `islands` and `boundary`. The modules
`stability` and `structure` have the evidence of those tabs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mapcheck.compute.errors import InputError

if TYPE_CHECKING:
    from mapcheck import stability, structure
    from mapcheck._audit import audit
    from mapcheck._check import check
    from mapcheck._compare import compare
    from mapcheck._islands import boundary, islands
    from mapcheck._labels import labels
    from mapcheck._load import load
    from mapcheck._maps import fidelity, project
    from mapcheck._show import show
    from mapcheck._tune import tune
    from mapcheck.structure import intrinsic_dimension

__all__ = [
    "InputError",
    "audit",
    "boundary",
    "check",
    "compare",
    "fidelity",
    "intrinsic_dimension",
    "islands",
    "labels",
    "load",
    "project",
    "show",
    "stability",
    "structure",
    "tune",
]
_HOMES = {
    "audit": "_audit",
    "boundary": "_islands",
    "check": "_check",
    "compare": "_compare",
    "fidelity": "_maps",
    "intrinsic_dimension": "structure",
    "islands": "_islands",
    "labels": "_labels",
    "load": "_load",
    "project": "_maps",
    "show": "_show",
    "tune": "_tune",
}


def __getattr__(name: str) -> Any:
    # Every worker and `mapcheck --help` import this module, and neither needs pandas.
    if name in _HOMES:
        return getattr(import_module(f"mapcheck.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"mapcheck.{name}")
    raise AttributeError(f"module 'mapcheck' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
