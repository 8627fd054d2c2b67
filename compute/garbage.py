"""Less time in Python's garbage collector, for mapcheck's own processes."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def spare_the_collector() -> None:
    """Our libraries make a million objects as they load, which it would go over again and again."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
