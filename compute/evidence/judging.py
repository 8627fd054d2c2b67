"""Judge every pair of some groups."""

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.boundary import Terrain
from mapcheck.compute.evidence.pairs import BINS, Pairs, pairs_of
from mapcheck.compute.evidence.profile import Profile
from mapcheck.compute.maps.progress import Progress, part_of, unheard
from mapcheck.compute.maps.space import Metric
from mapcheck.compute.maps.values import Graph


def judge_pairs(
    matrix: Floats, metric: Metric, graph: Graph | None, labels: Ints, progress: Progress = unheard
) -> Pairs:
    members = [np.flatnonzero(labels == group) for group in range(labels.max() + 1)]
    pairs = pairs_of(len(members))
    boundaries, distances, astray, along, counts, dips = [], [], [], [], [], []
    terrain = Terrain(matrix, metric, graph, part_of(progress, 0, 0.4)) if pairs else None
    for done, (a, b) in enumerate(pairs, 1):
        assert terrain
        boundary, profile = terrain.between(members[a], members[b], len(pairs))
        in_a, in_b = labels[profile.rows] == a, labels[profile.rows] == b
        binned, dip = _binned(profile, in_a, in_b)
        beyond = (in_a & (profile.places > profile.dip.high)) | (
            in_b & (profile.places < profile.dip.low)
        )
        astray.append(beyond.sum() * (boundary.kind in ("gap", "valley")))
        distances.append(terrain.distance(members[a], members[b]))
        boundaries.append(boundary)
        along.append(profile.along)
        counts.append(binned)
        dips.append(dip)
        progress(0.4 + 0.6 * done / len(pairs))
    return Pairs(
        np.array([found.kind for found in boundaries], str),
        np.array([found.density_ratio for found in boundaries], float),
        np.array(distances, float),
        np.array(astray, np.int64),
        np.cumsum([len(found.rows_between) for found in boundaries], dtype=np.int64),
        np.concatenate([np.empty(0, np.int64), *(found.rows_between for found in boundaries)]),
        np.array(along, str),
        np.array(counts, np.int64),
        np.array(dips, float),
    )


def _binned(profile: Profile, in_a: Ints, in_b: Ints) -> tuple[list[Ints], Floats]:
    low, high = np.quantile(profile.places[in_a | in_b], [0.005, 0.995])
    edges = np.linspace(low, high if high > low else low + 1, BINS + 1)
    parts = (in_a, ~(in_a | in_b), in_b)
    dip = (np.array([profile.dip.low, profile.dip.high]) - low) / (edges[-1] - low)
    return [np.histogram(profile.places[part], edges)[0] for part in parts], dip.clip(0, 1)
