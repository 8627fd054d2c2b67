import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapcheck.compute.maps.fidelity.row_neighbours import Neighbourhood
from mapcheck.compute.neighbours import kernels
from mapcheck.compute.neighbours.exact import keys_of, nearest, nearest_among_few, ranks_of
from mapcheck.compute.neighbours.metrics import METRICS
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.neighbours.tile_boxes import TILE_COLUMNS


def ranks_by_sorting(space, row):
    return np.argsort(np.lexsort((space.places, space.keys_from(row))))


@given(
    st.integers(0, 2**31),
    st.integers(6, 300),
    st.sampled_from(list(METRICS)),
    st.sampled_from([2, 5, 10**6]),
)
def test_the_block_scan_agrees_with_sorting_each_row(seed, rows, metric, levels):
    random = np.random.default_rng(seed)
    space = Space.of(random.integers(levels, size=(rows, 4)) + np.array([1, 0.5, 0.25, 9]), metric)
    sorted_ranks = np.array([ranks_by_sorting(space, row) for row in range(rows)])
    order = np.argsort(sorted_ranks, axis=1)
    assert (nearest(space, 5).neighbours == order[:, 1:6]).all()
    assert not space.has_norm or (nearest_among_few(space, 5) == order[:, 1:6]).all()
    targets = random.permuted(order[:, 1:], axis=1)[:, :5].astype(np.int32)
    assert (ranks_of(space, targets) == np.take_along_axis(sorted_ranks, targets, 1)).all()


def test_a_row_is_never_its_own_neighbour_even_among_copies():
    graph = nearest(Space.of(np.repeat(np.eye(3), 20, axis=0)), 59)
    assert not (graph.neighbours == np.arange(60)[:, None]).any()
    assert (graph.distances[:, :19] == 0).all()


def test_ties_favour_neither_near_nor_early_rows():
    neighbours = nearest(Space.of(np.eye(400)), 40).neighbours
    same_half = (neighbours < 200) == (np.arange(400)[:, None] < 200)
    assert same_half.mean() == pytest.approx(0.5, abs=0.05)
    assert neighbours.mean() == pytest.approx(200, abs=50)


def test_a_narrow_graph_is_a_slice_of_a_wide_one():
    space = Space.of(np.random.default_rng(0).integers(3, size=(200, 5)) * 1.0)
    narrow, wide = nearest(space, 10), nearest(space, 90)
    assert (narrow.neighbours == wide.neighbours[:, :10]).all()
    assert (narrow.distances == wide.distances[:, :10]).all()


def test_a_row_with_no_direction_is_at_right_angles_to_the_rest():
    graph = nearest(Space.of(np.array([[1.0, 2], [0, 0], [3, 1]]), "cosine"), 2)
    assert graph.distances[1] == pytest.approx([2, 2])


def test_one_rows_true_false_and_missing_neighbours():
    data = np.array([[0.0], [1], [3], [7], [15]])
    around = Neighbourhood.of(Space.of(data), {"map": data[[0, 1, 4, 2, 3]]}, row=0, k=2)
    assert around.others.tolist() == [1, 2, 3]
    assert around.reference_ranks.tolist() == [1, 2, 3]
    assert around.map_ranks["map"].tolist() == [1, 4, 2]
    assert around.kinds("map") == ["true", "missing", "false"]


@given(st.integers(0, 2**31), st.integers(12, 300), st.sampled_from([2, 5, 10**6]))
def test_one_rows_neighbours_agree_with_sorting_all_rows(seed, rows, levels):
    random = np.random.default_rng(seed)
    data, coords = (random.integers(levels, size=(rows, width)) * 1.0 for width in (4, 2))
    around = Neighbourhood.of(Space.of(data), {"map": coords}, row=3, k=5)
    in_data, on_map = (ranks_by_sorting(Space.of(points), 3) for points in (data, coords))
    others = [row for row in np.argsort(in_data)[1:] if min(in_data[row], on_map[row]) <= 5]
    assert around.others.tolist() == others
    assert (around.reference_ranks == in_data[others]).all()
    assert (around.map_ranks["map"] == on_map[others]).all()


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("shape", ["plain", "ties", "far clumps", "near copies"])
@pytest.mark.parametrize("columns", [3, 40])
def test_many_tiles_agree_with_sorting_where_single_precision_cannot_tell(metric, shape, columns):
    random = np.random.default_rng(columns)
    noise, steps = random.normal(size=(2200, columns)), random.integers(1, 4, (2200, columns))
    points = {
        "plain": noise,
        "ties": steps + np.arange(columns),
        "far clumps": noise + 1e6 * steps[:, :1],
        "near copies": noise[steps[:, 0] + 3 * steps[:, 1]] + 1e-7 * noise,
    }[shape]
    space, rows = Space.of(points * 1.0, metric), np.arange(0, 2200, 55)
    ranks = np.array([ranks_by_sorting(space, row) for row in rows])
    order = np.argsort(ranks, axis=1)
    assert (nearest(space, 30, rows=rows).neighbours == order[:, 1:31]).all()
    targets = random.permuted(order[:, 1:], axis=1)[:, :30].astype(np.int32)
    assert (ranks_of(space, targets, rows=rows) == np.take_along_axis(ranks, targets, 1)).all()


def shapes_of_many_tiles(width):
    random = np.random.default_rng(width)
    noise = random.normal(size=(2700, width))
    clumps = noise + 30 * random.normal(size=(9, width))[random.integers(9, size=2700)]
    return {
        "clumps": clumps,
        "a lattice": random.integers(1, 5, size=noise.shape) * 1.0,
        "a few rows, repeated": clumps[random.integers(3, size=2700)],
        "far from the origin": clumps + 1e9,
        "one huge row": np.vstack([clumps, np.full(width, 1e25)]),
        "at many scales": noise * np.geomspace(1e-6, 1e6, 2700)[:, None],
    }


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "chebyshev"])
@pytest.mark.parametrize("width", [2, 4, 30])
def test_passing_over_far_tiles_changes_no_neighbour_and_no_rank(metric, width):
    random = np.random.default_rng(0)
    for name, points in shapes_of_many_tiles(width).items():
        space, rows = Space.of(points, metric), np.r_[0:2700:45, len(points) - 1]
        keys = keys_of(space, rows[:, None], np.tile(space.tie_order, (len(rows), 1)))
        keys[space.tie_order == rows[:, None]] = -1
        order = space.tie_order[np.argsort(keys, axis=1, kind="stable")]
        ranks = np.argsort(order, axis=1)
        assert (nearest(space, 40).neighbours[rows] == order[:, 1:41]).all(), name
        assert (nearest(space, 700, rows=rows).neighbours == order[:, 1:701]).all(), name
        targets = random.permuted(order[:, 1:600], axis=1)[:, :20].astype(np.int32)
        found = ranks_of(space, targets, rows=rows)
        assert (found == np.take_along_axis(ranks, targets, 1)).all(), name


def test_a_search_among_clumps_works_out_a_small_share_of_the_distances(monkeypatch):
    points = np.random.default_rng(0).normal(size=(10_000, 20))
    points[:, 0] += 50 * (np.arange(10_000) % 20)
    lines, mask = [], kernels.mask_tile
    monkeypatch.setattr(kernels, "mask_tile", lambda *a: (lines.append(len(a[0])), mask(*a)))
    nearest(Space.of(points), 15)
    assert 0 < sum(lines) * TILE_COLUMNS < 0.25 * len(points) ** 2
