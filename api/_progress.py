"""How a long call shows that it is still at work: in a notebook, on a terminal or in a log."""

import html
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from tqdm import tqdm

from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.progress import Progress, Stage, no_stage

BAR = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
_SECONDS_UNSAID, _SECONDS_UNSAID_IN_A_LOG = 0.5, 3
_SECONDS_UNSAID_IN_A_NOTEBOOK = 1.5
_SECONDS_BETWEEN_LINES, _SECONDS_BETWEEN_FRAMES = 15, 0.5

_Show = Callable[[str, Callable[[], float], threading.Event], None]
"""Is given what is being done, a way to ask how far that is, and the event of its end."""


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def new_stage() -> Stage:
    """For one call of a Python function."""
    if os.environ.get("MAPCHECK_QUIET", "0") not in ("", "0"):
        return no_stage
    if not in_notebook():
        return running_clock
    with warnings.catch_warnings(action="ignore"):
        # Our libraries import it, and it asks in red for widgets that no bar of ours needs.
        import_module("tqdm.auto")
    line = _NotebookLine()
    return lambda doing: _watched(doing, line.show)


def new_runner() -> LocalRunner:
    return LocalRunner(new_stage())


@contextmanager
def running_clock(doing: str) -> Iterator[Progress]:
    """On standard error, and only if the work takes a while."""
    # A terminal would obey the control codes in a file's name.
    words = doing if doing.isprintable() else repr(doing)
    with _watched(words, _as_bar if sys.stderr.isatty() else _as_lines) as progress:
        yield progress


@contextmanager
def _watched(doing: str, show: _Show) -> Iterator[Progress]:
    """By a thread, so that the clock runs on where the work gives no news."""
    done, share = threading.Event(), 0.0

    def hear(news: float) -> None:
        nonlocal share
        share = min(news, 1)

    clock = threading.Thread(target=show, args=(doing, lambda: share, done), daemon=True)
    clock.start()
    try:
        yield hear
    finally:
        done.set()
        clock.join()


def _as_lines(doing: str, share: Callable[[], float], done: threading.Event) -> None:
    if done.wait(_SECONDS_UNSAID_IN_A_LOG):
        return
    print(f"{doing}...", file=sys.stderr, flush=True)
    while not done.wait(_SECONDS_BETWEEN_LINES) and share():
        print(f"{doing}: {share():.0%}", file=sys.stderr, flush=True)


def _as_bar(doing: str, share: Callable[[], float], done: threading.Event) -> None:
    if done.wait(_SECONDS_UNSAID):
        return
    with tqdm(desc=doing, total=1, bar_format="{desc} {elapsed}", leave=False) as bar:
        bar.initial = share()
        while not done.wait(_SECONDS_BETWEEN_FRAMES):
            bar.n, bar.bar_format = share(), BAR if share() else bar.bar_format
            bar.refresh()


class _NotebookLine:
    """One output for all the stages of a call. It needs no widgets."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._output: Any = None

    def show(self, doing: str, share: Callable[[], float], done: threading.Event) -> None:
        while not done.wait(_SECONDS_BETWEEN_FRAMES):
            if self._seconds >= _SECONDS_UNSAID_IN_A_NOTEBOOK:
                value = f' value="{share():.3f}"' if share() else ""
                self._write(f"{doing}: {self._seconds:.0f} s", f"<progress{value}></progress> ")
        if self._output:
            self._write(f"mapcheck worked for {self._seconds:.0f} s.")

    @property
    def _seconds(self) -> float:
        return time.monotonic() - self._start

    def _write(self, words: str, bar: str = "") -> None:
        from IPython.display import display

        markup = f'<small style="opacity: 0.7">{bar}{html.escape(words)}</small>'
        content = {"text/plain": words, "text/html": markup}
        if self._output:
            self._output.update(content, raw=True)
        else:
            self._output = display(content, raw=True, display_id=True)
