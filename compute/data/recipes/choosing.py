"""Which recipes suit a dataset, and which of them it opens with."""

from collections.abc import Iterator, Sequence

from mapcheck.compute.data.choices import Choices
from mapcheck.compute.data.columns.truth_values import truth_columns
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.data.preprocess.diagnostics import unused_categories
from mapcheck.compute.data.preprocess.encoding import MOST_CELLS_MADE_DENSE
from mapcheck.compute.data.recipes import counts, cytometry
from mapcheck.compute.data.recipes.feature_sample import FeatureSample
from mapcheck.compute.data.recipes.recipe import Recipe, Step
from mapcheck.compute.data.recipes.reductions import recipes_for_reductions
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.neighbours.metrics import PRECOMPUTED, metric_named

NO_RECIPE = "none"
_ASKED = "You asked for it."
_RECIPE_BY_NORMALISING = {
    "depth": "counts",
    "total": "counts",
    "shares": "composition",
    "clr": "clr",
}
_FEWEST_BITS, _FEWEST_BITS_IF_SURE = 8, 32
# Where ones are as common as zeros, a shared zero says as much as a shared one.
_MOST_ONES = 0.35
# Jaccard takes the slow way to neighbours.
_MOST_ROWS_FOR_JACCARD = 20_000


def recipes_for(dataset: Dataset, columns: Sequence[Column], plain: Choices) -> list[Recipe]:
    """The likeliest first. `plain` is the default that knows of no recipe."""
    recipes = (recipe.undone_by(plain) for recipe in _suiting(dataset, columns))
    return [recipe for recipe in recipes if recipe.steps]


def asked_for(name: str, dataset: Dataset, columns: Sequence[Column], plain: Choices) -> Recipe:
    """Whether or not it seems to suit."""
    known = {"composition": counts.composition(_ASKED), "clr": counts.log_ratios(_ASKED)}
    known |= {"bits": _bits(_ASKED), "mixed": _mixed(_ASKED)}
    if name in ("counts", "cytometry"):
        if not (sample := FeatureSample.of(dataset, columns)):
            raise InputError(f"The {name} recipe needs features that are all numbers.")
        known |= {"counts": counts.log_counts(sample, _ASKED)}
        known |= {"cytometry": cytometry.cytometry(dataset, sample)}
    if name not in known:
        raise InputError(
            f"There is no recipe {quoted(name)}. Use one of: counts, composition, clr, cytometry, "
            f"bits, mixed, {NO_RECIPE}."
        )
    return known[name].undone_by(plain)


def followed_unasked(recipes: Sequence[Recipe], options: LoadOptions) -> Recipe | None:
    """A user who transforms the values in their own way gets no recipe on top of that."""
    if not (recipes and recipes[0].is_sure):
        return None
    recipe: Recipe | None = recipes[0]
    if options.normalise:
        name = _RECIPE_BY_NORMALISING.get(options.normalise.lower())
        recipe = next((other for other in recipes if other.name == name), None)
    is_by_hand = (
        options.scale or options.log or (options.arcsinh and recipe and "arcsinh" not in recipe.on)
    )
    if recipe is None or (is_by_hand and recipe.name not in ("recorded", "distances")):
        return None
    if options.metric is None:
        return recipe
    metric = metric_named(options.metric)
    if "metric" in recipe.on and recipe.name != "recorded":
        return recipe if recipe.on["metric"] == metric.name else None
    if metric.name == "braycurtis":
        return next((other for other in recipes if other.name == "composition"), None)
    return recipe if metric.suits_any_data else None


def _suiting(dataset: Dataset, columns: Sequence[Column]) -> Iterator[Recipe]:
    measures, embedded = dataset.about.measures, dataset.about.embedded
    if embedded and [c.name for c in columns if c.role == "feature"] == [embedded.vectors]:
        return
    if measures == "distances":
        step = Step(text="Take them as the distances", on={"metric": PRECOMPUTED, "scale": "none"})
        why = "It has a number for each pair of rows, and zero for a row with itself."
        yield Recipe(
            name="distances", title="Given distances", why=why, steps=(step,), is_sure=True
        )
        return
    yield from recipes_for_reductions(dataset, columns)
    features = [column for column in columns if column.role == "feature"]
    if features and dataset.pixel_columns.issuperset(column.name for column in features):
        return
    if features and len(truth_columns(dataset.table, features)) == len(features):
        # Numbered in order, False is 0 and True is 1.
        yield from _for_bits(FeatureSample.of_truths(dataset, features), coding="ordinal")
        return
    sample = FeatureSample.of(dataset, columns)
    if sample and measures in cytometry.COFACTORS:
        yield cytometry.cytometry(dataset, sample)
    elif sample and sample.are_bits:
        yield from _for_bits(sample)
    elif sample and not dataset.about.looks_transposed:
        yield from counts.recipes_for_counts(sample, measures)
    uses_categories = any(c.role == "feature" and c.kind == "category" for c in columns)
    if (uses_categories or unused_categories(columns)) and not dataset.about.long_table:
        yield _mixed("Many of its columns are categories.")


def _for_bits(sample: FeatureSample, **choices: str) -> Iterator[Recipe]:
    if sample.width >= _FEWEST_BITS and sample.rows * sample.width <= MOST_CELLS_MADE_DENSE:
        is_fingerprint = not sample.names or sample.values.mean() <= _MOST_ONES
        is_plain = is_fingerprint and sample.width >= _FEWEST_BITS_IF_SURE
        is_sure = bool(is_plain and sample.rows <= _MOST_ROWS_FOR_JACCARD)
        yield _bits(
            f"Every value is 0 or 1, and {sample.values.mean():.0%} are 1.", is_sure, **choices
        )


def _bits(why: str, is_sure: bool = False, **choices: str) -> Recipe:
    text = "Use the Jaccard distance, in which shared zeros do not count"
    step = Step(text=text, on={"metric": "jaccard", "scale": "none", **choices})
    return Recipe(name="bits", title="Jaccard", why=why, steps=(step,), is_sure=is_sure)


def _mixed(why: str) -> Recipe:
    text = "Use numbers and categories together, by Gower’s distance"
    step = Step(text=text, on={"categories": True, "metric": "gower"})
    return Recipe(name="mixed", title="Gower", why=why, steps=(step,))
