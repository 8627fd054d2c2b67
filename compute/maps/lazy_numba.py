"""Import a library without compiling the numba functions that will never be called.

umap-learn and pynndescent declare signatures for dozens of functions, and numba compiles all of
those on import. A fit uses a handful.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock

_patching = threading.RLock()


@contextmanager
def compiling_on_first_call() -> Iterator[None]:
    """Functions defined meanwhile keep their declared signatures, and so their results."""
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
    compile_one: Callable[[Any], Any] = getattr(dispatcher, "compile", None)  # type: ignore[assignment]
    if compile_one is None:
        # NUMBA_DISABLE_JIT leaves the plain function.
        return dispatcher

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
