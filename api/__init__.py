"""mapcheck tells whether what a 2-D map of data shows is true.

Open data with `load`, make maps with `project`, and score any map with `fidelity`. `islands` and
`boundary` say which groups are real, and `show` opens the dashboard. The modules `stability` and
`structure` have the evidence of those tabs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mapcheck.compute.errors import InputError

if TYPE_CHECKING:
    from mapcheck import stability, structure
    from mapcheck._audit import audit
    from mapcheck._check import check
    from mapcheck._islands import boundary, islands
    from mapcheck._load import load
    from mapcheck._maps import fidelity, project
    from mapcheck._show import show
    from mapcheck.structure import intrinsic_dimension

__all__ = [
    "InputError",
    "audit",
    "boundary",
    "check",
    "fidelity",
    "intrinsic_dimension",
    "islands",
    "load",
    "project",
    "show",
    "stability",
    "structure",
]
_HOMES = {
    "audit": "_audit",
    "boundary": "_islands",
    "check": "_check",
    "fidelity": "_maps",
    "intrinsic_dimension": "structure",
    "islands": "_islands",
    "load": "_load",
    "project": "_maps",
    "show": "_show",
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
