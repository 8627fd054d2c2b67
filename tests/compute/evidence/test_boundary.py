import numpy as np
import pytest
from sklearn.datasets import load_digits

import mapcheck
from benchmarks.calibration import one_run
from benchmarks.shapes import ONE_PIECE, TWO_PIECES
from mapcheck import InputError
from mapcheck.compute.data.lab import case_estate, sparse_bridge
from mapcheck.compute.evidence.boundary import Terrain
from mapcheck.compute.evidence.dip import deepest_dip
from mapcheck.compute.maps.space import METRICS

A, B = np.arange(200), np.arange(200, 400)


def two(apart, columns=5, seed=0):
    points = np.random.default_rng(seed).normal(size=(400, columns))
    points[B, 0] += apart
    return points


def calls(names):
    return [kind for name in names for run in (0, 4) for kind in one_run(name, run, 500).values()]


def test_calibration_on_one_piece():
    kinds = calls(ONE_PIECE)
    assert kinds.count("gap") + kinds.count("valley") <= 0.05 * len(kinds)
    assert kinds.count("unknown") <= 0.1 * len(kinds)


def test_calibration_on_two_pieces():
    kinds = calls(TWO_PIECES.keys() - {"12 sigma apart", "sparse bridge"})
    assert kinds.count("gap") + kinds.count("valley") >= 0.9 * len(kinds)
    assert set(calls(["12 sigma apart"])) == {"gap"}


def test_level_data_has_a_dip_no_more_often_than_one_time_in_twenty():
    random = np.random.default_rng(0)
    runs = [np.sort(random.random(300)) for _ in range(400)]
    assert np.mean([deepest_dip(t, t[:150], t[150:]).p < 0.02 for t in runs]) <= 0.05


def test_leaving_out_the_rows_between_two_lassos_makes_no_gap():
    points = two(0)
    order = np.argsort(points[:, 0])
    assert mapcheck.boundary(points, order[:60], order[-60:]).kind == "none"
    ends = np.r_[order[:60], order[-60:]]
    assert mapcheck.boundary(points[ends], range(60), range(60, 120)).kind == "gap"


@pytest.mark.parametrize("seed", range(3))
def test_two_wide_sheets_that_lie_close_have_a_gap(seed):
    features, known = case_estate(seed)
    points, first = (features - features.mean()) / features.std(), known["source"] == "system_a"
    assert mapcheck.boundary(points.to_numpy(), first, ~first).kind == "gap"


def test_the_chain_of_a_valley_is_the_bridge_in_order():
    features, known = sparse_bridge()
    found = mapcheck.boundary(features.to_numpy(), known["t"] < 0.3, known["t"] > 0.7)
    along = known["t"][found.rows_between]
    assert found.kind == "valley"
    assert set(np.flatnonzero(known["t"].between(0.42, 0.58))) <= set(found.rows_between)
    assert along.between(0.35, 0.65).all()
    assert np.corrcoef(along, range(len(along)))[0, 1] > 0.9


def test_a_stray_row_does_not_close_a_gap_but_a_chain_does():
    way = np.eye(5)[0]
    for places, kind in (([7], "gap"), (np.linspace(2, 12, 40), "valley")):
        points = np.vstack([two(14), np.outer(places, way)])
        assert mapcheck.boundary(points, A, B).kind == kind


def test_a_third_group_off_the_way_does_not_fill_the_valley():
    beside = np.random.default_rng(1).normal(size=(300, 5)) + np.array([2.75, 12, 0, 0, 0])
    assert mapcheck.boundary(np.vstack([two(5.5), beside]), A, B).kind in ("valley", "gap")


def test_other_groups_in_the_view_do_not_hide_a_boundary():
    points, digit = load_digits(return_X_y=True)
    terrain, rows = Terrain(points, "euclidean"), [np.flatnonzero(digit == n) for n in range(10)]
    for n in (0, 2, 6, 7):
        kinds = {terrain.between(rows[n], rows[m], 45)[0].kind for m in range(10) if m != n}
        assert kinds <= {"gap", "valley"}


def test_a_thick_ring_among_axes_of_noise_is_one_mass():
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, 2000)
    points = random.normal(0, 0.2, (2000, 12))
    points[:, :2] += np.c_[np.cos(angles), np.sin(angles)]
    points = np.c_[points, random.normal(0, 0.05, (2000, 38))]
    assert mapcheck.boundary(points, points[:, 0] < -0.5, points[:, 0] > 0.5).kind == "none"


def test_any_two_sets_of_rows_in_very_many_dimensions_are_not_parted():
    assert mapcheck.boundary(two(0, 5000), A[:25], B[:25]).kind == "none"


def test_the_steps_of_a_rating_are_no_gaps():
    answers = np.random.default_rng(0).integers(1, 6, (1000, 2))
    assert mapcheck.boundary(answers, answers[:, 0] < 3, answers[:, 0] >= 3).kind == "none"


def test_a_group_that_lies_on_both_sides_has_no_boundary():
    assert mapcheck.boundary(two(12), np.r_[A[:100], B[:90]], B[90:]).kind == "none"


def test_more_pairs_ask_for_more_evidence():
    terrain = Terrain(two(4.2), "euclidean")
    assert terrain.between(A, B)[0].kind == "valley"
    assert terrain.between(A, B, pairs=10**12)[0].kind in ("unknown", "none")


@pytest.mark.parametrize("metric", METRICS)
def test_a_gap_under_every_metric_either_way_round_and_in_any_unit(metric):
    points = two(30) + np.array([0, 20, 0, 0, 0])
    for data, a, b in ((points, A, B), (points * 1e-30, B, A)):
        assert mapcheck.boundary(data, a, b, metric=metric).kind == "gap"


@pytest.mark.parametrize(
    ("points", "kind"),
    [
        (np.repeat(np.eye(2), 200, axis=0), "gap"),
        (np.ones((400, 3)), "none"),
        (np.eye(400), "none"),
        (two(12, 1), "gap"),
        (two(12) + 1e9, "gap"),
    ],
)
def test_awkward_numbers(points, kind):
    assert mapcheck.boundary(points, A, B).kind == kind


def test_a_few_rows_cannot_tell():
    assert mapcheck.boundary(two(12), A, B[:5]).kind == "unknown"
    assert mapcheck.boundary(two(12)[197:203], [0, 1, 2], [3, 4, 5]).kind == "unknown"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [([], "no rows"), ([400], "from 0 to 399"), ([0.5], "row positions"), (A[-3:], "share 3 rows")],
)
def test_bad_groups(rows, cause):
    with pytest.raises(InputError, match=cause):
        mapcheck.boundary(two(0), A, rows)


@pytest.mark.parametrize("copies", [3, 10])
def test_copies_make_no_boundary_and_hide_none(copies):
    blob = np.repeat(two(0, 3), copies, axis=0)
    assert {p.boundary for p in mapcheck.islands(blob, blob[:, 0] > 0, stability=False).pairs} == {
        "none"
    }
    found = mapcheck.boundary(np.tile(two(5.5), (copies, 1)), A + 400, B + 800)
    assert found.kind == "valley"
    assert np.abs(two(5.5)[found.rows_between, 0] - 2.75).max() < 2


def test_whole_years_are_no_gaps_and_far_doses_are():
    random = np.random.default_rng(0)
    years = np.c_[random.normal(40, 5, 1000).round(), random.normal(0, 0.2, 1000)]
    found = mapcheck.islands(years, years[:, 0].clip(38, 42), stability=False)
    assert {pair.boundary for pair in found.pairs} == {"none"}
    level, noise = random.integers(3, size=600), random.normal(size=(600, 3))
    far, near = (mapcheck.islands(np.c_[s * level, noise], level, stability=False) for s in (50, 2))
    assert {pair.boundary for pair in far.pairs} == {"gap"}
    assert "one mass in the data. They follow the steps of" in near.summary
