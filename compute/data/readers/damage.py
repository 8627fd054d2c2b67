"""Turn whatever a library raises on a bad file into a refusal."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from mapcheck.compute.errors import InputError


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """Parsers raise errors of every type on a damaged file, and warn of what we check ourselves."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:200].rstrip(". ")
        raise InputError(f"The {kind} file is damaged or cut short: {cause}.") from None
