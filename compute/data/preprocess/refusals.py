"""Choices from which no reference can be built."""

from mapcheck.compute.data.choices import CHANGING_VALUES, EVERY_FEATURE, REDUCING, Choices
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.embedding.embeddable import embeddable, flag_for
from mapcheck.compute.errors import InputError, joined, quoted
from mapcheck.compute.neighbours.metrics import metric_named


def check_names(dataset: Dataset, choices: Choices) -> None:
    batch = [name for name in (*choices.batches, choices.even_by) if name]
    log = set(choices.log) - {EVERY_FEATURE}
    for name in (
        *choices.features,
        *choices.roles,
        *log,
        *choices.weights,
        *choices.map_columns,
        *batch,
    ):
        if name not in dataset.table and name not in dataset.vectors:
            raise InputError(f"There is no column {quoted(name)}.")
    if vectors := [name for name in batch if name in dataset.vectors]:
        raise InputError(f"{quoted(vectors[0])} holds vectors, and so cannot name batches.")


def no_features(dataset: Dataset, columns: list[Column]) -> str:
    if any(column.role == "feature" for column in dataset.about.columns):
        return "That would leave no feature to map. Make another column a feature first."
    found = "; ".join(f"{quoted(column.name)}: {column.reason}" for column in columns[:4])
    more = f"; and {len(columns) - 4:,} more" if len(columns) > 4 else ""
    remedy = "A map needs numbers that vary from row to row."
    if name := next(iter(embeddable(dataset)), None):
        remedy = f"To map what {quoted(name)} holds, embed it ({flag_for(name)})."
    elif any(column.kind == "text" for column in columns):
        remedy = "A map needs numbers that vary from row to row, or text to embed (--embed COLUMN)."
    return (
        f"{quoted(dataset.about.name)} has no column of measurements to map ({found}{more}). "
        f"{remedy}"
    )


def check_steps_suit_metric(choices: Choices) -> None:
    metric, plain = metric_named(choices.metric), Choices()
    barred = CHANGING_VALUES if metric.takes_plain_values else REDUCING
    steps = [name for name in barred if getattr(choices, name) != getattr(plain, name)]
    if metric.recodes_values and steps:
        raise InputError(
            f"The {metric.name} distance is of the values as they are, so it cannot follow "
            f"{joined([name.replace('_', ' ') for name in steps])}. Undo that, or use another "
            "metric."
        )
