"""What every result of the Python functions can do."""

from __future__ import annotations

import html
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST_REPR = 300
_ROWS_SHOWN, _LONGEST_CELL = 30, 90


class Result(ABC):
    """A dataclass that inherits this needs `repr=False`."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The result as a table."""

    @abstractmethod
    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the result on `ax`, or on a new figure, and give those axes."""

    @abstractmethod
    def _headline(self) -> str:
        """The answer, in a sentence or two."""

    def _table(self) -> pd.DataFrame | None:
        """What a notebook shows under the headline."""
        return self.to_frame()

    def _notes(self) -> Sequence[str]:
        """What it shows under the table."""
        return []

    def __repr__(self) -> str:
        words = textwrap.shorten(self._headline(), _LONGEST_REPR, placeholder=" …")
        return f"<{type(self).__name__}: {words}>"

    def _repr_html_(self) -> str:
        parts = [f"<p><b>{html.escape(self._headline())}</b></p>"]
        if (table := self._table()) is not None and not table.empty:
            parts.append(_as_html(table))
        parts += [
            f'<p style="opacity: 0.75; margin: 0.3em 0">{html.escape(note)}</p>'
            for note in self._notes()
            if note
        ]
        # The classes keep MathJax from reading "$1 to $2" as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def axes_for(ax: Axes | None, size: tuple[float, float] = (6.4, 4.8)) -> Axes:
    """New axes are pyplot's, which a notebook shows by itself. `size` is in inches."""
    from matplotlib import pyplot

    if ax is not None:
        return ax
    _, new = pyplot.subplots(figsize=size, layout="constrained")
    return new


def _as_html(table: pd.DataFrame) -> str:
    def cell(value: object) -> object:
        is_long = isinstance(value, str) and len(value) > _LONGEST_CELL
        return f"{str(value)[:_LONGEST_CELL]}…" if is_long else value

    return table.map(cell).to_html(
        max_rows=_ROWS_SHOWN,
        index=any(table.index.names),
        na_rep="",
        border=0,
        float_format=lambda number: f"{number:.3f}",
    )
