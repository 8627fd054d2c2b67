"""mapcheck tells whether what a 2-D map of data shows is true."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mapcheck.compute.errors import InputError

if TYPE_CHECKING:
    from mapcheck import stability, structure
    from mapcheck._islands import boundary, islands
    from mapcheck._maps import fidelity, load, project, show
    from mapcheck.structure import intrinsic_dimension

__all__ = [
    "InputError",
    "boundary",
    "fidelity",
    "intrinsic_dimension",
    "islands",
    "load",
    "project",
    "show",
    "stability",
    "structure",
]
_HOMES = {"boundary": "_islands", "islands": "_islands", "intrinsic_dimension": "structure"}


def __getattr__(name: str) -> Any:
    # Every worker and `mapcheck --help` import this module, and neither needs pandas.
    if name in ("stability", "structure"):
        return import_module(f"mapcheck.{name}")
    if name in __all__:
        return getattr(import_module(f"mapcheck.{_HOMES.get(name, '_maps')}"), name)
    raise AttributeError(f"module 'mapcheck' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
