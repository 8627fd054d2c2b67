"""The order of a column's values: the file's own, or that in time, or else the natural one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.columns.cells import in_natural_order
from mapcheck.compute.data.columns.times import plain_times_in, times_in
from mapcheck.compute.data.dataset import Dataset


def order_of(dataset: Dataset, name: str) -> tuple[str, ...]:
    """Of an ordered category, and otherwise empty."""
    return next((column.order for column in dataset.about.columns if column.name == name), ())


def places_in(order: Sequence[str], labels: Sequence[str]) -> Floats | None:
    """None unless the order has them all."""
    places = {label: place for place, label in enumerate(order)}
    if not order or any(label not in places for label in labels):
        return None
    return np.array([places[label] for label in labels], float)


def ranks_of(labels: Sequence[str], order: Sequence[str]) -> Floats:
    """By the order if there is one, or else as times, which may be refused."""
    places = places_in(order, labels)
    return times_in(labels) if places is None else places


def in_true_order(labels: "pd.Index[str]", order: Sequence[str] = ()) -> "pd.Index[str] | None":
    """None for labels that have no order of their own."""
    given = labels.tolist()
    ranks = places_in(order, given)
    if ranks is None and (len(given) < 2 or (ranks := plain_times_in(given)) is None):
        return None
    return labels[np.lexsort((np.argsort(in_natural_order(labels).argsort()), ranks))]


def is_a_scale(labels: "pd.Index[str]", order: Sequence[str]) -> bool:
    """Whether each label has a rank of its own. "drug 6h" and "placebo 6h" say more than a time."""
    times = None if order else plain_times_in(labels.tolist())
    return bool(order) or (times is not None and len(np.unique(times)) == len(labels))


def in_order(labels: "pd.Index[str]", order: Sequence[str] = ()) -> "pd.Index[str]":
    ordered = in_true_order(labels, order)
    return labels.sort_values(key=in_natural_order) if ordered is None else ordered
