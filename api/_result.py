"""What every result of the Python functions can do."""

from __future__ import annotations

import html
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from pandas.api import types

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST_REPR = 300
_ROWS_SHOWN, _LONGEST_CELL = 30, 400


class Result(ABC):
    """List it first among the bases. A new dataclass that inherits it needs `repr=False`."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The result as a table."""

    @abstractmethod
    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the result on `ax`, or on a new figure, and give those axes."""

    @abstractmethod
    def _headline(self) -> str:
        """The answer, in a sentence or two."""

    def _opening(self) -> Sequence[str]:
        """What a notebook shows between the headline and the table."""
        return []

    def _table(self) -> pd.DataFrame | None:
        """The table that it shows."""
        return self.to_frame()

    def _notes(self) -> Sequence[str]:
        """What it shows under the table."""
        return []

    def _small_print(self) -> Sequence[str]:
        """What it folds away under that."""
        return []

    @classmethod
    def _from(cls, value: Any, **hidden: Any) -> Self:
        """With the fields of the dataclass that it extends. `hidden` are kept beside them."""
        result = cls(**{field.name: getattr(value, field.name) for field in fields(value)})
        vars(result).update(hidden)
        return result

    def __repr__(self) -> str:
        words = textwrap.shorten(self._headline(), _LONGEST_REPR, placeholder=" …")
        # A terminal would obey the control codes in a name.
        words = "".join(letter if letter.isprintable() else "?" for letter in words)
        return f"<{type(self).__name__}: {words}>"

    def _repr_html_(self) -> str:
        parts = [f"<p><b>{html.escape(self._headline())}</b></p>"]
        parts += [f"<p>{html.escape(words)}</p>" for words in self._opening() if words]
        if (table := self._table()) is not None and not table.empty:
            parts.append(_as_html(table))
        parts.append(_as_notes(self._notes()))
        if folded := _as_notes(self._small_print()):
            parts.append(f"<details><summary>How it was done</summary>{folded}</details>")
        # The classes keep MathJax from reading "$1 to $2" as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def axes_for(ax: Axes | None, size: tuple[float, float] = (6.4, 4.8)) -> Axes:
    """New axes are pyplot's, which a notebook shows by itself. `size` is in inches."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    _, new = pyplot.subplots(figsize=size, layout="constrained")
    return new


def _as_notes(notes: Iterable[str]) -> str:
    return "".join(
        f'<p style="opacity: 0.75; margin: 0.3em 0">{html.escape(note)}</p>'
        for note in notes
        if note
    )


def _as_html(table: pd.DataFrame) -> str:
    shown = table.head(_ROWS_SHOWN)
    shown = shown.reset_index(allow_duplicates=True) if any(table.index.names) else shown
    sides = ["right" if types.is_any_real_numeric_dtype(kind) else "left" for kind in shown.dtypes]

    def line(tag: str, values: Iterable[object]) -> str:
        cells = (
            f'<{tag} style="text-align: {side}">{html.escape(_as_words(value))}</{tag}>'
            for value, side in zip(values, sides, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line("td", values) for values in shown.itertuples(index=False))
    more = len(table) - len(shown)
    return (
        f'<table class="dataframe"><thead>{line("th", shown.columns)}</thead>'
        f"<tbody>{body}</tbody></table>"
    ) + (f"<p>… and {more:,} more rows, in <code>to_frame()</code>.</p>" if more else "")


def _as_words(value: Any) -> str:
    if isinstance(value, list | tuple):
        value = ", ".join(map(_as_words, value))
    if not isinstance(value, str) and np.ndim(value) == 0 and pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return f"{value:,.0f}" if value.is_integer() and abs(float(value)) > 1 else f"{value:.3f}"
    text = str(value)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
