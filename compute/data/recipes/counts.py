"""Counts of genes in cells or samples, of taxa in communities, and their like."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mapcheck.compute.data.choices import EVERY_FEATURE
from mapcheck.compute.data.dataset import Column, Dataset, Measures
from mapcheck.compute.data.preprocess.row_totals import totals_of
from mapcheck.compute.data.recipes.feature_sample import FeatureSample
from mapcheck.compute.data.recipes.recipe import UNSCALED, Recipe, Step
from mapcheck.compute.data.table import unique_names

_VARIABLE_FEATURES, _COMPONENTS = 2000, 50
_FEWEST_ROWS_FOR_VARIANCES = 20
_FEWEST_NAMED, _FEWEST_UNNAMED, _WIDE, _VERY_WIDE = 5, 20, 50, 200
_FEWEST_CELLS, _FEW_COUNTS = 100, 5
_MOST_AT_ONE_CEILING = 0.6
# Logs of amounts stay below this.
_LARGEST_LOG = 50
# Bray-Curtis takes the slow way to neighbours, and needs the matrix dense.
_MOST_ROWS_FOR_BRAY_CURTIS = 20_000


def recipes_for_counts(sample: FeatureSample, measures: Measures) -> list[Recipe]:
    """The likeliest first; none if these are no counts or shares."""
    if not are_amounts(sample, measures):
        if not _are_shares(sample):
            return []
        why = "Every row sums to the same, so these look like shares of a whole."
        return [composition(why, measures == "taxa"), log_ratios(why)]
    what = "counts" if _are_whole(sample) else "amounts"
    why = f"These are {what} of {measures}" if measures else f"These are {what}"
    why += "." if _have_one_total(sample) else ", and rows differ in their totals."
    is_sure = bool(measures) or _are_plainly_counts(sample)
    if not is_sure:
        why = "These may be counts. If so, their row totals decide much of the maps."
    if measures == "taxa" and sample.rows <= _MOST_ROWS_FOR_BRAY_CURTIS:
        return [composition(why, True), log_ratios(why), log_counts(sample, why)]
    return [log_counts(sample, why, is_sure), composition(why), log_ratios(why)]


def log_counts(sample: FeatureSample, why: str, is_sure: bool = False) -> Recipe:
    by_total = {"normalise": "depth" if _are_in_counts(sample) else "total"}
    steps = [Step(text="Take log(1 + x)", on={"log": (EVERY_FEATURE,)})]
    # Variable features are picked from normalised values, so wide data takes that step anyway.
    if not _have_one_total(sample) or sample.width > _VARIABLE_FEATURES:
        steps.insert(0, Step(text="Normalise each row by its total", on=by_total))
    if sample.width > _VARIABLE_FEATURES and sample.rows >= _FEWEST_ROWS_FOR_VARIANCES:
        text = f"Keep the {_VARIABLE_FEATURES:,} most variable features"
        steps.append(Step(text=text, on={"variable_features": _VARIABLE_FEATURES}))
    steps.append(UNSCALED)
    if min(sample.rows, sample.width) > _COMPONENTS:
        text = f"Reduce to {_COMPONENTS} principal components"
        steps.append(Step(text=text, on={"components": _COMPONENTS}))
    return Recipe(name="counts", title="Log counts", why=why, steps=tuple(steps), is_sure=is_sure)


def composition(why: str, is_sure: bool = False) -> Recipe:
    steps = (
        Step(text="Take each row’s shares of its total", on={"normalise": "shares"}),
        Step(text="Use the Bray-Curtis distance", on={"metric": "braycurtis", "scale": "none"}),
    )
    return Recipe(name="composition", title="Bray-Curtis", why=why, steps=steps, is_sure=is_sure)


def log_ratios(why: str) -> Recipe:
    steps = Step(text="Take centred log-ratios", on={"normalise": "clr"}), UNSCALED
    return Recipe(name="clr", title="Centred log-ratio", why=why, steps=steps)


def are_amounts(sample: FeatureSample, measures: Measures) -> bool:
    """Counts; or, of genes or taxa, amounts such as TPM that have not been logged."""
    values = sample.values
    if values.min() < 0 or sample.are_bits or measures not in ("", "genes", "taxa"):
        return False
    if measures:
        is_raw = _are_whole(sample) or (
            values.max() > _LARGEST_LOG and not _are_shares(sample, 100)
        )
        return is_raw and sample.width >= _FEWEST_NAMED
    if sample.width < _FEWEST_UNNAMED or not _are_whole(sample):
        return False
    # Pixels and ratings stop at one ceiling, which many of their columns reach.
    highest = values.max(axis=0)
    at_ceiling = np.count_nonzero(highest >= 0.75 * values.max())
    # An age beside the ratings goes far above their ceiling.
    usual = np.median(highest)
    share_a_ceiling = usual > 1 and np.mean(highest == usual) > _MOST_AT_ONE_CEILING
    return bool(at_ceiling <= max(2, 0.05 * sample.width) and not share_a_ceiling)


def with_row_totals(dataset: Dataset) -> Dataset:
    """As one more annotation, if its features are counts."""
    about, table = dataset.about, dataset.table
    sample = FeatureSample.of(dataset, about.columns)
    if not sample or not are_amounts(sample, about.measures):
        return dataset
    features = [column.name for column in about.columns if column.role == "feature"]
    vectors = dataset.vectors.get(features[0])
    totals = totals_of(vectors.values if vectors else table[features].to_numpy(float))
    name = unique_names([*table.columns, *dataset.vectors, "row total"])[0][-1]
    column = Column(name=name, kind="number", role="annotation", reason="added: each row’s sum")
    table = pd.concat([table, pd.Series(totals, name=name)], axis=1)
    return replace(dataset, table=table).described(columns=(*about.columns, column), totals=name)


def _are_whole(sample: FeatureSample) -> bool:
    return bool((sample.values == np.rint(sample.values)).all())


def _are_in_counts(sample: FeatureSample) -> bool:
    """Whole, or estimates such as alevin and SoupX give, whose totals are still the depths."""
    filled = sample.values[sample.values > 0]
    are_mostly_whole = 2 * np.count_nonzero(filled == np.rint(filled)) >= filled.size
    # Scaled to a million, even a shallow row has no value near one.
    are_few = filled.size < 0.7 * sample.values.size and np.median(filled) < _FEW_COUNTS
    return bool(
        are_mostly_whole
        or (are_few and sample.rows >= _FEWEST_CELLS and not _have_one_total(sample))
    )


def _have_one_total(sample: FeatureSample) -> bool:
    totals = sample.values.sum(axis=1)
    return bool(np.allclose(totals, totals[0], rtol=0.001))


def _are_shares(sample: FeatureSample, *wholes: float) -> bool:
    totals = sample.values.sum(axis=1)
    is_whole = (np.allclose(totals[totals > 0], whole, rtol=0.01) for whole in wholes or (1, 100))
    is_usable = sample.values.min() >= 0 and sample.width > 2 and not sample.are_bits
    return bool(is_usable and any(is_whole))


def _are_plainly_counts(sample: FeatureSample) -> bool:
    """With no names to go by: many columns with many zeros, or columns that rise with depth."""
    values, totals = sample.values, sample.values.sum(axis=1)
    if sample.width >= _VERY_WIDE and np.mean(values == 0) > 0.1:
        return True
    shallow, deep = np.quantile(totals, [0.25, 0.75])
    rises = values[totals >= deep].mean(axis=0) > 1.3 * values[totals <= shallow].mean(axis=0)
    return bool(sample.width >= _WIDE and rises.mean() > 0.8)
