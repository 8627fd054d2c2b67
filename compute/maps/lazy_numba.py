"""Import a library without compiling the numba functions that will never be called.

umap-learn, pynndescent and pacmap declare signatures for dozens of functions, and numba compiles
all of those on import. A fit uses a handful. Putting that off changes private parts of numba's
dispatchers, so it is done only in mapcheck's own processes, never in a user's script or notebook.
"""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from operator import attrgetter
from typing import Any

log = logging.getLogger(__name__)

_patching = threading.RLock()
_is_our_process = threading.Event()
_PARTS_USED = (
    "compile",
    "disable_compile",
    "nopython_signatures",
    "overloads",
    "typingctx.resolve_overload",
)


def allow_lazy_compilation() -> None:
    _is_our_process.set()


def import_compiled(name: str) -> Any:
    """Where the lazy import fails, as it may under another numba, this imports plainly."""
    if _is_our_process.is_set() and name not in sys.modules:
        before = set(sys.modules)
        try:
            with compiling_on_first_call():
                return import_module(name)
        except Exception as error:
            log.warning("Compiling all of %s, as that could not be put off (%r).", name, error)
            for added in sys.modules.keys() - before:
                if added.partition(".")[0] in (name.partition(".")[0], "pynndescent"):
                    del sys.modules[added]
    return import_module(name)


@contextmanager
def compiling_on_first_call() -> Iterator[None]:
    """Functions defined meanwhile keep their declared signatures, and so their results."""
    import numba

    with _patching:
        eager = numba.njit

        def njit(*arguments: Any, **options: Any) -> Any:
            if not arguments or hasattr(arguments[0], "__code__"):
                return eager(*arguments, **options)
            declared = arguments[0] if isinstance(arguments[0], list) else [arguments[0]]
            return lambda function: _deferred(eager(**options)(function), declared)

        numba.njit = njit
        try:
            yield
        finally:
            numba.njit = eager


def _deferred(dispatcher: Any, declared: list[Any]) -> Any:
    from numba.core.compiler_lock import global_compiler_lock

    compile_one: Callable[[Any], Any] = getattr(dispatcher, "compile", None)  # type: ignore[assignment]
    if compile_one is None:
        # NUMBA_DISABLE_JIT leaves the plain function.
        return dispatcher
    # Raises now, during the import, if numba has dropped a part that the first call will need.
    attrgetter(*_PARTS_USED)(dispatcher)

    def compile_declared(given: tuple[Any, ...]) -> Any:
        """numba calls this with the types of the first call, from Python or from compiled code."""
        with global_compiler_lock:
            if dispatcher.__dict__.pop("compile", None):
                for signature in declared:
                    compile_one(signature)
                dispatcher.disable_compile()
        best = dispatcher.typingctx.resolve_overload(
            dispatcher.py_func, dispatcher.nopython_signatures, given, {}
        )
        if best is None:
            raise TypeError(f"No declared signature of {dispatcher.__name__} takes {given}")
        return dispatcher.overloads[best.args].entry_point

    dispatcher.compile = compile_declared
    return dispatcher
