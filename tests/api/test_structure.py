import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr

import mapcheck
from mapcheck import InputError, structure


def in_space(points, random, columns=12, noise=0.0):
    turn = np.linalg.qr(random.normal(size=(columns, columns)))[0][: points.shape[1]]
    return points @ turn + random.normal(0, noise, (len(points), columns))


def circle(turns):
    return np.c_[np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)]


def star(random, arms, rows=900):
    return random.random((rows, 1)) * circle(random.integers(arms, size=rows) / arms)


@pytest.mark.parametrize("dimension", range(1, 9))
@pytest.mark.parametrize("shape", ["cube", "gaussian", "sphere"])
def test_dimension_is_within_a_quarter(shape, dimension):
    random = np.random.default_rng(dimension)
    ball = random.normal(size=(1500, dimension + 1))
    points = {
        "cube": random.random((1500, dimension)),
        "gaussian": ball[:, 1:],
        "sphere": ball / np.linalg.norm(ball, axis=1, keepdims=True),
    }[shape]
    found = mapcheck.intrinsic_dimension(in_space(points, random))
    assert found.estimate == pytest.approx(dimension, rel=0.25)
    assert found.interval[0] < found.estimate < found.interval[1]
    assert len(found.curves) == 2


def test_dimension_says_when_the_rows_are_too_few_and_ignores_copies():
    random = np.random.default_rng(0)
    assert not mapcheck.intrinsic_dimension(random.normal(size=(200, 30))).enough_rows
    sheet = mapcheck.intrinsic_dimension(np.repeat(random.random((500, 2)), 3, axis=0))
    assert (round(sheet.estimate), sheet.enough_rows) == (2, True)
    with pytest.raises(InputError, match="3 distinct rows"):
        mapcheck.intrinsic_dimension(np.repeat(np.eye(3), 20, axis=0))


SHAPES = {
    "ring": (lambda r: circle(r.random(600)), (1, 1, 0)),
    "uneven ring": (lambda r: circle(r.vonmises(0, 1.2, 1000) / (2 * np.pi)), (1, 1, 0)),
    "blob": (lambda r: r.normal(size=(600, 3)), (1, 0, 0)),
    "arc": (lambda r: circle(0.7 * r.random(600)), (1, 0, 0)),
    "open ring": (lambda r: circle(0.92 * r.random(800)), (1, 0, 0)),
    "Y": (lambda r: star(r, 3), (1, 0, 1)),
    "two rings": (lambda r: circle(r.random(900)) + 4 * r.integers(2, size=(900, 1)), (2, 2, 0)),
    "three blobs": (
        lambda r: r.normal(size=(600, 3)) + 12 * np.eye(3)[r.integers(3, size=600)],
        (3, 0, 0),
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_topology(name):
    random, (make, counts) = np.random.default_rng(1), SHAPES[name]
    found = structure.topology(in_space(make(random), random, noise=0.03)).data
    assert (found.components, found.loops, len(found.branch_points)) == counts


def test_a_branch_point_lies_at_the_fork_and_a_map_can_open_a_loop():
    random = np.random.default_rng(0)
    points = star(random, 3) + random.normal(0, 0.02, (900, 2))
    (fork,) = structure.topology(points).data.branch_points
    assert (fork.arms, np.linalg.norm(points[fork.row]) < 0.2) == (3, True)
    turns = random.random(500)
    found = structure.topology(circle(turns), np.c_[turns, np.zeros(500)])
    assert (found.data.loops, found.map.loops) == (1, 0)
    assert "Your map shows 1 component, 0 loops" in found.summary


def test_a_trajectory_follows_a_curve_in_either_direction():
    random = np.random.default_rng(0)
    day = random.random(400)
    frame = pd.DataFrame(in_space(circle(0.85 * day), random, noise=0.02)).add_prefix("x")
    data = mapcheck.load(frame.assign(day=day), exclude=["day"])
    forward = structure.trajectory(data, day < 0.05, day > 0.95, time="day")
    assert (forward.direction, forward.warning, forward.is_connected) == ("forward", "", True)
    assert min(forward.agreement, forward.stability) > 0.98
    assert structure.trajectory(data, day > 0.95, time="day").direction == "backward"
    assert "itself a feature" in structure.trajectory(data, time="x0").summary
    with pytest.raises(InputError, match="share"):
        structure.trajectory(data, day < 0.5, day < 0.1)


def test_an_end_on_two_branches_orders_both():
    random = np.random.default_rng(0)
    day, side = 2 * random.random(600), random.choice([-1, 1], 600)
    fork = np.c_[np.minimum(day, 1), side * np.maximum(day - 1, 0)]
    found = structure.trajectory(in_space(fork, random, noise=0.02), day < 0.1, day > 1.9)
    assert found.on_the_way.mean() > 0.95
    assert spearmanr(found.order, day).statistic > 0.98


def test_the_order_of_embryo_cells_follows_their_stages(shared):
    data = mapcheck.load(shared / "real/guo_qpcr.csv")
    stage = data.dataset.table["column 1"]
    cells = stage.str.extract(r"(\d+)")[0].astype(int).to_numpy()
    for lineage in ("64 TE", "64 EPI", "64 PE"):
        found = structure.trajectory(data, cells == 1, stage == lineage, time="column 1")
        assert (found.direction, found.agreement > 0.8) == ("forward", True)
    found = structure.trajectory(data, cells == 1, cells == 64, time="column 1")
    middles = [np.median(found.order[cells == count]) for count in np.unique(cells)]
    # Cells of the last two stages lie together at the tips, so only their place at the end counts.
    assert (found.direction, middles[:-1]) == ("forward", sorted(middles[:-1]))
    assert min(middles[-2:]) > 0.9


def test_distances_against_scipy(blobs):
    data = mapcheck.load(blobs)
    drawn = mapcheck.project(data, "tsne")
    found = structure.distances(data, "pca", drawn)
    expected = spearmanr(pdist(data.matrix), pdist(drawn.coords)).statistic
    assert found.correlation["tsne"] == pytest.approx(expected)
    assert "over all 7,140 pairs" in found.caveat
    assert len(found.between_islands["data"]) == 3
    assert found.components["tsne"][14] == 3


def test_tsne_loses_density_and_densmap_keeps_more_than_umap():
    random = np.random.default_rng(0)
    points = np.r_[random.normal(0, 0.1, (150, 2)), random.normal(8, 1, (150, 2))]
    plain = structure.density(points).correlation
    dense = structure.density(points, mapcheck.project(points, "umap", densmap=True)).correlation
    assert plain["pca"] == pytest.approx(1)
    assert max(plain["tsne"], plain["umap"]) < dense["umap"] - 0.1


def test_a_small_component_that_carries_the_outcome_is_pointed_out():
    values = np.random.default_rng(0).normal(size=(300, 4)) * [9, 5, 3, 0.3]
    frame = pd.DataFrame(values, columns=list("abcd"))
    frame = frame.assign(ill=np.where(frame["d"] > 0, "yes", "no"), big=frame["a"] > 0)
    data = mapcheck.load(frame, scale="none", exclude=["ill", "big"])
    found = structure.components(data, outcome="ill")
    assert found.warning.startswith("Component 4 holds only 0.1%")
    assert np.square(found.reconstruction_error).sum() / 299 == pytest.approx(
        found.variances[2:].sum()
    )
    assert not structure.components(data, (1, 4), outcome="ill").warning
    assert not structure.components(data, outcome="big").warning
    with pytest.raises(InputError, match="run from 1 to 4"):
        structure.components(data, (1, 5))


def test_what_each_method_saw_from_a_row():
    points = np.random.default_rng(0).normal(size=(60, 4))
    found = structure.affinities(points, "pca", row=7, perplexity=5, n_neighbors=8).row
    distances = cdist(points[[7]], points)[0]
    assert found.distances == pytest.approx(distances[found.others], rel=1e-5)
    assert found.rho == pytest.approx(np.sort(distances)[1], rel=1e-5)
    out = found.membership_out[found.membership_out > 0]
    assert (len(out), out.sum()) == (7, pytest.approx(np.log2(8), abs=1e-3))
    assert out == pytest.approx(np.exp(-(found.distances[:7] - found.rho) / found.sigma), abs=1e-4)
    p = found.p_out[found.p_out > 0]
    assert (p.sum(), np.exp(-(p * np.log(p)).sum())) == pytest.approx((1, 5), rel=1e-3)
    back = structure.affinities(points, "pca", row=found.others[0], perplexity=5, n_neighbors=8).row
    at = back.others.tolist().index(7)
    assert (back.p_out[at], back.membership_out[at]) == pytest.approx(
        (found.p_in[0], found.membership_in[0])
    )


def test_edges_are_torn_only_where_a_map_cuts_the_data():
    turns = np.arange(300) / 300
    assert structure.affinities(circle(turns), circle(turns)).edges.torn == 0
    cut = structure.affinities(circle(turns), np.c_[turns, np.zeros(300)]).edges
    assert cut.torn > 0
    assert (np.abs(np.diff(cut.ends[cut.is_torn])) > 280).all()
