"""Colour the rows by any column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from dash import html
from pandas.api import types

from mapcheck.components.common import legend
from mapcheck.components.common.paint import paint, ramp
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.colour_columns import is_nearly_unique
from mapcheck.compute.data.columns.cells import as_text, in_natural_order
from mapcheck.compute.data.columns.names import names_a_code, phrase_of
from mapcheck.compute.data.columns.value_order import in_true_order, is_a_scale, order_of
from mapcheck.compute.data.expression import Expression, genes_with
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.short_labels import told_apart

_STEPS = 64
_MOST_CODES = 12
_COMMONEST_SHOWN = 12
_MOST_TIMES = 5000
_ROWS_PEEKED = 1000
# About two lines on a laptop.
_LETTERS_IN_A_LEGEND, _FEWEST_LETTERS = 170, 28


@dataclass(frozen=True, eq=False)
class Colouring:
    name: str
    codes: Ints
    palette: list[str]
    labels: dict[int, str]
    """The codes that stand for a named group."""
    ticks: list[str]
    """Evenly spaced labels, where the first codes are a gradient."""

    grey_from: int | None = None
    """The first of the codes for "other" and "blank"."""
    note: str = ""
    """It ends the legend."""

    def paint(self) -> dict[str, Any]:
        """Grey rows lie beneath the others, which they might bury."""
        layers = np.arange(len(self.palette)) < (self.grey_from or len(self.palette))
        return paint(self.codes, self.palette, layers)

    def legend(self) -> list[Any]:
        if not self.name:
            return [html.Span("Choose a colour column or an overlay.", className="hint advice")]
        counts = np.bincount(self.codes, minlength=len(self.palette))
        parts: list[Any] = [legend.title(self.name)]
        if self.ticks:
            parts.append(legend.bar(self.palette[:_STEPS], self.ticks))
            parts.append(html.Span(f"{counts[:_STEPS].sum():,} rows", className="count"))
        shown = {code: label for code, label in self.labels.items() if counts[code]}
        most = max(_LETTERS_IN_A_LEGEND // max(len(shown), 1), _FEWEST_LETTERS)
        for code, short in zip(shown, told_apart([*shown.values()], most), strict=True):
            parts.append(legend.entry(self.palette[code], shown[code], counts[code], code, short))
        return [*parts, html.Span(self.note, className="hint")] if self.note else parts


def uncoloured(rows: int, theme: Theme) -> Colouring:
    return Colouring("", np.zeros(rows, np.int64), [theme.plain], {}, [])


def colour_by_name(reference: Reference, name: str, theme: Theme) -> Colouring:
    """That of a column, or else of a gene."""
    dataset = reference.dataset
    if name not in dataset.table and (genes := genes_with(dataset, name)):
        levels = pd.Series(genes.of_one(name)[reference.positions], name=name)
        return _expression(levels, genes, theme)
    column = dataset.table[name].iloc[reference.positions]
    found = colour_by(column, theme, order_of(dataset, name))
    if found.ticks or not is_nearly_unique(column):
        return found
    why = f"has {column.nunique():,} different values, too many to colour by."
    return replace(uncoloured(len(column), theme), name=name, note=why)


def colour_by(column: "pd.Series[Any]", theme: Theme, order: Sequence[str] = ()) -> Colouring:
    """`order` is that of an ordered category."""
    if types.is_numeric_dtype(column):
        column = column.where(np.isfinite(column))
        # Only a few values are ever told apart, and most columns show at once that they have more.
        first = column.iloc[:_ROWS_PEEKED].dropna()
        is_measured = first.nunique() > _MOST_CODES and bool((first % 1 != 0).any())
        seen = first if is_measured else column.dropna()
        whole, distinct = bool((seen % 1 == 0).all()), seen.nunique()
        phrase = phrase_of(str(column.name))
        named = names_a_code(phrase) and "year" not in phrase
        if distinct > 2 and not (whole and (distinct <= _MOST_CODES or named)):
            return _gradient(column, theme)
        ranked = not (named or phrase.startswith("column "))
        if ranked and 2 < distinct <= _MOST_CODES:
            return _groups(column, replace(theme, categories=tuple(ramp(theme.ramp, distinct))))
    elif types.is_datetime64_any_dtype(column) and column.nunique() > _MOST_CODES:
        return _gradient(column, theme)
    elif types.is_string_dtype(values := pd.Index(column.dropna().unique())):
        ordered = in_true_order(values, order) if len(values) <= _MOST_TIMES else None
        if ordered is None or len(ordered) <= len(theme.categories):
            return _groups(column, theme, ordered)
        if is_a_scale(ordered, order):
            return _gradient_of_words(column, ordered, theme)
    return _groups(column, theme)


def _expression(levels: "pd.Series[float]", genes: Expression, theme: Theme) -> Colouring:
    """Rows in which it was not detected are grey, and lie beneath the others."""
    shown = levels.where(levels > 0) if genes.has_zeros else levels
    found = _gradient(shown, theme) if shown.nunique() > 1 else _groups(shown, theme)
    absent = {max(found.labels): "not detected"} if genes.has_zeros else {}
    return replace(found, labels=found.labels | absent, note=genes.units)


def _groups(
    column: "pd.Series[Any]", theme: Theme, ordered: "pd.Index[str] | None" = None
) -> Colouring:
    counts = column.value_counts()
    shown = counts.index
    if ordered is not None:
        shown = ordered
    elif len(counts) > len(theme.categories):
        shown = shown[:_COMMONEST_SHOWN]
    else:
        shown = shown.sort_values(key=in_natural_order if types.is_string_dtype(shown) else None)
    other, blank = len(shown), len(shown) + 1
    codes = shown.get_indexer(pd.Index(column)).astype(np.int64)
    codes[codes < 0] = other
    codes[column.isna().to_numpy()] = blank
    labels = dict(enumerate(as_text(pd.Series(shown))))
    labels |= {other: f"{len(counts) - len(shown):,} other values", blank: "(blank)"}
    palette = [*theme.categories[: len(shown)], theme.other, theme.blank]
    return Colouring(str(column.name), codes, palette, labels, [], other)


def _gradient_of_words(
    column: "pd.Series[Any]", ordered: "pd.Index[str]", theme: Theme
) -> Colouring:
    places, last = ordered.get_indexer(pd.Index(column)), len(ordered) - 1
    codes = np.where(places < 0, _STEPS, np.round(places / last * (_STEPS - 1))).astype(np.int64)
    ticks = ordered[[0, last // 2, last]].tolist()
    palette = [*ramp(theme.ramp, _STEPS), theme.blank]
    return Colouring(str(column.name), codes, palette, {_STEPS: "(blank)"}, ticks, _STEPS)


def _gradient(column: "pd.Series[Any]", theme: Theme) -> Colouring:
    dates = types.is_datetime64_any_dtype(column)
    values = ((column - column.min()).dt.total_seconds() if dates else column).to_numpy(float)
    least, low, high, most = np.nanpercentile(values, [0, 1, 99, 100])
    # A few far values would leave every other row one colour.
    reach = high - low or np.inf
    low, high = low if low - least > reach else least, high if most - high > reach else most
    shares = (values.clip(low, high) - low) / (high - low)
    codes = np.nan_to_num(np.round(shares * (_STEPS - 1)), nan=_STEPS).astype(np.int64)
    marks = np.linspace(low, high, 3)
    if dates:
        spelling = "%Y-%m-%d" if high - low > 3 * 86_400 else "%m-%d %H:%M"
        ticks = [(column.min() + pd.Timedelta(seconds=m)).strftime(spelling) for m in marks]
    else:
        digits = int(np.clip(3 + np.log10(max(abs(low), abs(high)) / (high - low)), 4, 12))
        ticks = [
            f"{m:,.0f}" if 1e3 <= abs(m) < 1e12 and high - low > 20 else f"{m:.{digits}g}"
            for m in marks
        ]
    ticks[0] = ("≤ " if low > least else "") + ticks[0]
    ticks[-1] = ("≥ " if high < most else "") + ticks[-1]
    palette = [*ramp(theme.ramp, _STEPS), theme.blank]
    return Colouring(str(column.name), codes, palette, {_STEPS: "(blank)"}, ticks, _STEPS)
