"""What else explains the groups: annotations, categorical features, and the prefixes of ids."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.special import entr

from mapcheck.compute.arrays import Floats, Ints, Ints32, Mask
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.gene_columns import genes_among_annotations
from mapcheck.compute.data.columns.names import (
    names_a_batch,
    names_a_clustering,
    names_an_id,
    names_what_rows_are,
    phrase_of,
)
from mapcheck.compute.data.dataset import Column
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import text_columns_of
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.sampling import sampled_rows

EXPLAINS = 0.5
_MOST_COLUMNS = 200
_MOST_CODES = 50
_NUMBER_BINS = 10
_SHUFFLES = 5
_NEIGHBOURS = 15
_NEARLY_ALL = 0.9
_RARE = 1 / 3
_FEWEST_HELD = 10
# Of a feature's variance, the part between batches from which it is said to carry them.
_CARRIES = 0.25
_PREFIXES = (r"^(.+)[-_./: ][^-_./: ]*$", r"^([^-_./: ]+)[-_./: ]", r"^(\D+)\d")
_ROWS_PEEKED = 100

# Every lasso asks for them.
_found: WeakKeyDictionary[Reference, list["Factor"]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Factor:
    """A way to sort the rows that owes nothing to the map."""

    column: str
    kind: Literal["annotation", "feature", "id prefix", "range"]
    codes: Ints
    levels: list[str]

    @property
    def name(self) -> str:
        return f"the {self.column} prefix" if self.kind == "id prefix" else self.column


@dataclass(frozen=True, eq=False)
class Explanation:
    factor: Factor = field(repr=False)
    overall: float
    """The share of the uncertainty about a row's group that the factor removes, beyond chance."""
    each: Floats
    """The same for each group against the rest."""
    holds: Mask
    """For each group, whether it lies within one value that most other rows lack."""
    mixing: tuple[float, float, float] | None
    """How often neighbours share a value: as found, by chance, and by chance within the groups."""

    table: Ints = field(repr=False)
    """How many rows of each group have each value."""
    is_circular: bool = False
    """Whether it is a clustering of the same features, or the groups under other names."""
    is_mixing_estimated: bool = False

    @property
    def shared_in_words(self) -> str:
        """How often neighbours share a value."""
        assert self.mixing
        return f"{'about ' if self.is_mixing_estimated else ''}{self.mixing[0]:.0%}"

    @cached_property
    def between(self) -> Floats:
        """For each two groups, the total variation distance of their values, beyond chance."""
        sizes = self.table.sum(axis=1, keepdims=True).clip(1)
        shares, found = self.table / sizes, np.zeros((len(sizes),) * 2)
        for a in range(len(sizes)):
            pooled = (self.table[a] + self.table) / (sizes[a] + sizes)
            # The mean of a half-normal difference.
            spread = np.sqrt(2 / np.pi * pooled * (1 - pooled) * (1 / sizes[a] + 1 / sizes))
            chance = np.minimum(spread.sum(axis=1) / 2, 0.99)
            found[a] = (np.abs(shares[a] - shares).sum(axis=1) / 2 - chance) / (1 - chance)
        is_large = sizes >= _FEWEST_HELD
        return np.asarray(found.clip(0, 1) * (is_large & is_large.T))

    @property
    def could_be_a_batch(self) -> bool:
        """By its name; or, if that says nothing, by turning up in every group."""
        phrase = phrase_of(self.factor.column)
        if self.factor.kind != "annotation" or self.is_circular:
            return False
        if names_a_batch(phrase):
            return bool(self.between.max() >= EXPLAINS / 2) or self.hides_inside > 0
        return (
            self.hides_inside > 0
            and self.overall < EXPLAINS / 2
            and not names_what_rows_are(phrase)
        )

    @property
    def hides_inside(self) -> float:
        """How much more often neighbours share it than their groups account for, if far more."""
        found, _, within = self.mixing or (0, 0, 0)
        return found - within if found - within > max(0.3 * (1 - within), 0.05) else 0


def factors_of(reference: Reference) -> list[Factor]:
    if reference not in _found:
        _found[reference] = _all_factors(reference)
    return _found[reference]


def _all_factors(reference: Reference) -> list[Factor]:
    described = [c for c in reference.columns if c.kind != "vector" and not c.is_of_a_map]
    # Numeric features are looked at last, for those that are flags.
    described.sort(key=lambda column: column.role == "feature" and column.kind == "number")
    # A sentence that repeats is no category, and its first word no prefix.
    skipped = {*reference.choices.map_columns, *text_columns_of(reference.dataset)}
    # Genes are ranked as markers.
    skipped |= {*genes_among_annotations(reference.dataset)}
    used = [c for c in described if c.role != "ignored" and c.name not in skipped]
    return [factor for column in used[:_MOST_COLUMNS] for factor in _factors(reference, column)]


def factors_named(reference: Reference, name: str) -> list[Factor]:
    """Of a column that the user suspects, whatever its role."""
    column = next(column for column in reference.columns if column.name == name)
    found = _factors(reference, column.model_copy(update={"role": "annotation"}))
    if not found and column.kind in ("number", "date"):
        return [_in_ranges(name, reference.dataset.table[name].iloc[reference.positions])]
    return found


def _factors(reference: Reference, column: Column) -> list[Factor]:
    values, ordered = reference.dataset.table[column.name], column.kind in ("number", "date")
    peeked = reference.positions[:_ROWS_PEEKED]
    if column.role == "feature" and ordered and values.iloc[peeked].nunique() > 2:
        return []
    values, found = values.iloc[reference.positions], list[Factor]()
    distinct = values.nunique()
    if column.role == "feature":
        if distinct <= (2 if ordered else len(values) / 3):
            found.append(_factor(column.name, "feature", values))
    elif ordered and distinct > _MOST_CODES and not names_an_id(phrase_of(column.name)):
        if column.role != "id":
            found.append(_in_ranges(column.name, values))
    elif distinct <= len(values) / 2:
        found.append(_factor(column.name, "annotation", values))
    elif not ordered:
        found += _prefixes(column.name, values)
    return [factor for factor in found if len(factor.levels) > 1]


def _in_ranges(column: str, values: "pd.Series[Any]") -> Factor:
    return _factor(column, "range", (values.rank(pct=True) * _NUMBER_BINS).apply(np.ceil))


def explanations(
    factors: list[Factor], grouping: Grouping, neighbours: Ints32 | None
) -> list[Explanation]:
    """Best first, and one for each column."""
    best: dict[str, Explanation] = {}
    found = [explanation(f, grouping, neighbours) for f in factors if f.column != grouping.column]
    for one in sorted(found, key=lambda one: -round(one.overall, 2)):
        best.setdefault(one.factor.column, replace(one, is_circular=_is_circular(one, grouping)))
    return list(best.values())


def _is_circular(one: Explanation, grouping: Grouping) -> bool:
    """A batch that matches the groups exactly is no tautology, but the worst of news."""
    phrase, used = phrase_of(one.factor.column), one.table > 0
    is_renaming = used.sum(axis=0).max() == used.sum(axis=1).max() == 1
    if grouping.source == "labels" and is_renaming and one.factor.kind == "annotation":
        return not names_a_batch(phrase)
    return names_a_clustering(phrase)


def carriers(reference: Reference, column: str) -> list[str]:
    """The features that differ most between a column's values, if others would be left."""
    table, positions = reference.dataset.table, reference.positions
    batches, levels = pd.factorize(table[column].iloc[positions], use_na_sentinel=False)
    free, found = max(1, len(positions) - len(levels)), []
    for name in (c.name for c in reference.columns if c.role == "feature" and c.kind == "number"):
        values = table[name].to_numpy(float, na_value=np.nan)[positions]
        of, values = batches[np.isfinite(values)], values[np.isfinite(values)]
        if len(values) < 2 or not (variance := values.var(ddof=1)):
            continue
        means = np.bincount(of, values) / np.bincount(of).clip(1)
        if 1 - np.square(values - means[of]).sum() / free / variance >= _CARRIES:
            found.append(name)
    return found if len(found) <= len(reference.features) - 2 else []


def _factor(column: str, kind: Any, values: "pd.Series[Any]") -> Factor:
    codes, levels = pd.factorize(values, use_na_sentinel=False)
    shown = as_text(pd.Series(levels)).replace("", "blank").tolist()
    return Factor(column, kind, codes.astype(np.int64), shown)


def _prefixes(column: str, ids: "pd.Series[Any]") -> Iterator[Factor]:
    for pattern in _PREFIXES:
        prefixes = ids.str.extract(pattern, expand=False)
        if prefixes.notna().mean() > _NEARLY_ALL and prefixes.nunique() <= len(ids) / 2:
            yield _factor(column, "id prefix", prefixes)


def explanation(factor: Factor, grouping: Grouping, neighbours: Ints32 | None) -> Explanation:
    """`neighbours` may be those of a sample of the rows alone."""
    grouped, count = grouping.labels >= 0, len(grouping.names)
    labels, codes, width = grouping.labels[grouped], factor.codes[grouped], len(factor.levels)
    table = np.bincount(labels * width + codes, minlength=count * width).reshape(count, width)
    random = np.random.default_rng(0)
    by_chance = [_uncertainty(_shuffled(table, random)) for _ in range(_SHUFFLES)]
    left, expected = _uncertainty(table), np.mean(by_chance, axis=0)
    removed = np.where(expected > 1e-9, 1 - left / np.maximum(expected, 1e-9), 0).clip(0, 1)
    mixing = None
    if neighbours is not None and factor.kind in ("annotation", "id prefix"):
        own = factor.codes[sampled_rows(len(factor.codes), len(neighbours))]
        alike = factor.codes[neighbours[:, :_NEIGHBOURS]] == own[:, None]
        within = np.average([_both_alike(row) for row in table], weights=table.sum(axis=1))
        mixing = float(alike.mean()), _both_alike(np.bincount(factor.codes)), float(within)
    usual, sizes = table.argmax(axis=1), table.sum(axis=1)
    elsewhere = (table.sum(axis=0)[usual] - table.max(axis=1)) / np.maximum(sizes.sum() - sizes, 1)
    holds = (table.max(axis=1) >= 0.95 * sizes) & (elsewhere < _RARE) & (sizes >= _FEWEST_HELD)
    holds &= count > 1 and factor.kind != "range"
    is_sampled = neighbours is not None and len(neighbours) < len(factor.codes)
    return Explanation(
        factor, float(removed[0]), removed[1:], holds, mixing, table, False, is_sampled
    )


def _shuffled(table: Ints, random: np.random.Generator) -> Ints:
    """As if the values were dealt out to the rows at random, without going through the rows."""
    left, dealt = table.sum(axis=0), np.zeros_like(table)
    for group, size in enumerate(table.sum(axis=1)):
        dealt[group] = random.multivariate_hypergeometric(left, size)
        left -= dealt[group]
    return dealt


def _uncertainty(table: Ints) -> Floats:
    """Of the group, once the level is known; then of being in each group or not."""
    totals = table.sum(axis=0)
    shares = table / np.maximum(totals, 1)
    each = (entr(shares) + entr(1 - shares)) @ totals
    return np.append(entr(shares).sum(axis=0) @ totals, each)


def _both_alike(counts: Ints) -> float:
    return float((counts * (counts - 1.0)).sum() / max(1, counts.sum() * (counts.sum() - 1.0)))
