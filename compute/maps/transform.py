"""What a library needs to place new rows on a map under any of our metrics."""

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.neighbours.exact import keys_of
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.space import Space


def distances_to_train(metric: MetricName, train: Floats, test: Floats) -> tuple[Floats, Floats]:
    """Among the training rows, and from the test rows to those. For a few thousand rows only."""
    space = Space.of(np.vstack([train, test]), metric)
    columns = np.broadcast_to(np.arange(len(train)), (len(space), len(train)))
    distances = space.distances(keys_of(space, np.arange(len(space))[:, None], columns))
    among = distances[: len(train)]
    unit = np.median(among) or among.max() or 1
    return among / unit, distances[len(train) :] / unit
