"""mapcheck tells whether what a 2-D map of data shows is true."""

from typing import TYPE_CHECKING, Any

from mapcheck.compute.errors import InputError

if TYPE_CHECKING:
    from mapcheck.functions import fidelity, load, project, show
    from mapcheck.islanding import boundary, islands

__all__ = ["InputError", "boundary", "fidelity", "islands", "load", "project", "show"]


def __getattr__(name: str) -> Any:
    # Every worker and `mapcheck --help` import this module, and neither needs pandas.
    if name in ("boundary", "islands"):
        from mapcheck import islanding

        return getattr(islanding, name)
    if name in __all__:
        from mapcheck import functions

        return getattr(functions, name)
    raise AttributeError(f"module 'mapcheck' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
