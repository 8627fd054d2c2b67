"""Approximate neighbours of many rows, by Faiss's inverted lists, with their recall measured."""

from typing import Any

import faiss
import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Ints32, Singles
from mapcheck.compute.neighbours.exact import keys_of, nearest
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import LARGEST, SQUARES, SUM
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress, no_progress, part_of

_WANTED_RECALL = 0.95
# One sample sets the effort, and another measures the result.
_ROWS_PER_CHECK = 1000
_LISTS_PER_ROOT = 3
_TRAINING_ROWS_PER_LIST = 40
_TRAINING_ROUNDS = 10
# Data with no structure would need nearly all the lists: the recall is reported instead.
_FEWEST_PROBES, _MOST_PROBES = 4, 64
_BLOCK_ROWS = 4096
_METRICS = {SQUARES: faiss.METRIC_L2, SUM: faiss.METRIC_L1, LARGEST: faiss.METRIC_Linf}


def approximate_nearest(space: Space, width: int, progress: Progress = no_progress) -> Graph:
    checked = np.random.default_rng(0).permutation(len(space))[: 2 * _ROWS_PER_CHECK]
    reach = nearest(space, width, part_of(progress, 0, 0.05), checked).distances[:, -1:]
    tuning, measuring = slice(0, None, 2), slice(1, None, 2)
    index = _Index(space)
    progress(0.15)

    def recall(distances: Floats, part: slice) -> float:
        # By distance, so that one of two tied rows is as good as the other.
        return float((distances <= reach[part]).mean())

    probes = _FEWEST_PROBES
    while probes < _MOST_PROBES:
        if recall(index.search(checked[tuning], width, probes)[1], tuning) >= _WANTED_RECALL:
            break
        probes = min(probes * 3 // 2, _MOST_PROBES)

    neighbours, distances = np.empty((len(space), width), np.int32), np.empty((len(space), width))
    for first in range(0, len(space), _BLOCK_ROWS):
        rows = index.by_list[first : first + _BLOCK_ROWS]
        neighbours[rows], distances[rows] = index.search(rows, width, probes)
        progress(0.15 + 0.85 * (first + len(rows)) / len(space))
    return Graph(neighbours, distances, recall(distances[checked[measuring]], measuring))


class _Index:
    def __init__(self, space: Space) -> None:
        self._space = space
        rows, width = space.points.shape
        lists = max(1, min(int(_LISTS_PER_ROOT * rows**0.5), rows // _TRAINING_ROWS_PER_LIST))
        training = space.tie_order[: lists * _TRAINING_ROWS_PER_LIST]
        # Single precision keeps its digits only near the origin.
        self._centre = np.median(space.points[training[:1001]], axis=0)
        self._centres = faiss.IndexFlatL2(width)
        self._lists: Any = faiss.IndexIVFFlat(self._centres, width, lists, _METRICS[space.norm])
        self._lists.cp.niter = _TRAINING_ROUNDS
        self._lists.train(self._singles(training))
        # In tie order, so that the order of the file decides nothing.
        for first in range(0, rows, _BLOCK_ROWS):
            block = space.tie_order[first : first + _BLOCK_ROWS]
            self._lists.add_with_ids(self._singles(block), block)
        stored: Any = self._lists.invlists
        members = [(stored.get_ids(n), stored.list_size(n)) for n in range(lists)]
        # Rows of one list search the same lists, which then stay in the processor's cache.
        self.by_list = np.concatenate([faiss.rev_swig_ptr(*ids) for ids in members if ids[1]])

    def search(self, rows: Ints, width: int, probes: int) -> tuple[Ints32, Floats]:
        """With exact distances, in the order of the tie rule."""
        space = self._space
        self._lists.nprobe = probes
        found = self._lists.search(self._singles(rows), width + 1)[1]
        if (short := (found < 0).any(axis=1)).any():
            # Their lists hold too few rows.
            found[short] = np.c_[rows[short], nearest(space, width, rows=rows[short]).neighbours]
        keys = keys_of(space, rows[:, None], found)
        keys[found == rows[:, None]] = np.inf
        order = np.lexsort((space.places[found], keys))[:, :width]
        neighbours, keys = (np.take_along_axis(part, order, 1) for part in (found, keys))
        return neighbours.astype(np.int32), space.distances(keys)

    def _singles(self, rows: Ints) -> Singles:
        return np.asarray(self._space.points[rows] - self._centre, np.float32)
