import numpy as np
import pytest
from sklearn.datasets import load_digits

import mapcheck
from benchmarks.calibration import on_clean_pairs, one_run
from benchmarks.shapes import ONE_PIECE, TWO_PIECES, spirals
from mapcheck import InputError
from mapcheck.compute.data.synthetic import case_estate, sparse_bridge
from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs, kinds_of_pairs
from mapcheck.compute.evidence.boundary.dip import CONFIDENCE, Dip, scan
from mapcheck.compute.neighbours.metrics import METRICS

A, B = np.arange(200), np.arange(200, 400)


def two(apart, columns=5, seed=0):
    points = np.random.default_rng(seed).normal(size=(400, columns))
    points[B, 0] += apart
    return points


def runs(names):
    return [kinds for name in names for run in (0, 4) for kinds in one_run(name, run, 500).values()]


def kinds_of(points, groups):
    pairs = mapcheck.islands(points, groups, stability=False).pairs
    return {(pair.a, pair.b): pair.boundary for pair in pairs}


@pytest.mark.slow
def test_calibration_on_one_piece():
    found = runs(ONE_PIECE)
    assert np.mean([bool({"gap", "valley"} & {*kinds}) for kinds in found]) <= 0.05
    assert np.mean([kind == "unknown" for kinds in found for kind in kinds]) <= 0.15


@pytest.mark.slow
def test_calibration_on_two_pieces():
    found = runs(TWO_PIECES.keys() - {"12 sigma apart", "sparse bridge"})
    assert np.mean([kinds in (["gap"], ["valley"]) for kinds in found]) >= 0.9
    assert runs(["12 sigma apart"]) == [["gap"]] * 4


@pytest.mark.slow
def test_calibration_on_real_classes(shared):
    names = ("digits", "mnist", "fashion", "pen", "news", "packages", "blood", "wine", "penguins")
    kinds = [kind for name in names for kind in on_clean_pairs("the nine of kinds", name)]
    assert len(kinds) == 148
    assert kinds.count("gap") + kinds.count("valley") >= 0.9 * 148
    assert kinds.count("none") <= 0.03 * 148


def test_level_data_has_a_dip_no_more_often_than_its_p_value_says():
    random = np.random.default_rng(0)
    draws = [np.sort(random.random(300)) for _ in range(400)]
    dips = [scan(t, t[:150], t[150:]).deepest for t in draws]
    assert np.mean([dip is not None and dip.p < 0.02 for dip in dips]) <= 0.02


def test_the_interval_of_a_dip_worked_on_paper():
    # 0 of 10: the upper end solves (1 - share)^10 = 0.05, and the ratio is its odds.
    share = 1 - 0.05**0.1
    assert Dip(0, 1, 0, 10, tries=1).interval == pytest.approx((0, share / (1 - share)))
    assert Dip(0, 1, 0, 10, tries=2).p == pytest.approx(2 * (4 / 7) ** 10)


def test_the_interval_covers_a_known_dip():
    random, covered = np.random.default_rng(0), []
    for _ in range(60):
        t = random.random(1000)
        t = t[(abs(t - 0.5) > 0.1) | (random.random(1000) < 0.25)]
        points = np.c_[t, 0.05 * random.random(len(t))]
        low, high = mapcheck.boundary(points, t < 0.5, t >= 0.5).density_interval
        covered.append(low <= 0.25 <= high)
    assert np.mean(covered) >= CONFIDENCE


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


def test_a_stray_row_or_two_do_not_close_a_gap_but_a_chain_does():
    way = np.eye(5)[0]
    for places, kind in (([7], "gap"), ([5, 9], "gap"), (np.linspace(2, 12, 40), "valley")):
        points = np.vstack([two(14), np.outer(places, way)])
        assert mapcheck.boundary(points, A, B).kind == kind


def test_a_third_group_off_the_way_does_not_fill_the_valley():
    beside = np.random.default_rng(1).normal(size=(300, 5)) + np.array([2.75, 12, 0, 0, 0])
    assert mapcheck.boundary(np.vstack([two(5.5), beside]), A, B).kind in ("valley", "gap")


def test_other_groups_in_the_view_do_not_hide_a_boundary():
    points, digit = load_digits(return_X_y=True)
    kinds = kinds_of(points, digit)
    assert {kind for pair, kind in kinds.items() if {*pair} & {*"0267"}} <= {"gap", "valley"}
    assert mapcheck.boundary(points, digit == 3, digit == 4).kind in ("gap", "valley")


@pytest.mark.parametrize("seed", range(3))
def test_three_thin_spirals_are_separate(seed):
    points, piece = spirals(np.random.default_rng(seed), 300)
    assert {*kinds_of(points, piece + 1).values()} == {"gap"}


def test_classes_that_each_lie_in_several_patches_are_distinct():
    patch = np.arange(800) % 8
    points = 5 * np.eye(8)[patch] + np.random.default_rng(0).normal(size=(800, 8))
    # Each patch lies nearer to one of the other class than to any of its own.
    points += 30 * np.eye(8)[patch // 2]
    assert mapcheck.boundary(points, patch % 2 == 0, patch % 2 == 1).kind in ("gap", "valley")


def test_small_groups_that_lie_far_apart_are_separate():
    group = np.arange(24 * 12) // 12
    points = np.random.default_rng(0).normal(size=(len(group), 5)) + np.outer(
        group, [50, 0, 0, 0, 0]
    )
    assert {*kinds_of(points, group).values()} == {"gap"}


def test_a_thick_ring_among_axes_of_noise_is_one_continuum():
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


def test_more_groups_ask_for_more_evidence_and_never_make_none_likelier():
    far = np.random.default_rng(1).normal(size=(22 * 12, 5))
    far[:, 1] += np.repeat(100 * np.arange(1, 23), 12)
    changes = set()
    for apart in (3, 3.6, 4, 4.4, 5):
        labels = np.r_[np.arange(400) // 200, np.repeat(np.arange(2, 24), 12)]
        alone = mapcheck.boundary(two(apart), A, B).kind
        changes.add((alone, kinds_of(np.vstack([two(apart), far]), labels)["0", "1"]))
    assert {(alone, among) for alone, among in changes if alone != among} == {("valley", "unknown")}


def test_too_few_rows_to_exclude_a_dip_is_not_one_continuum():
    line = np.c_[np.linspace(0, 1, 600), np.zeros(600)]
    assert mapcheck.boundary(line, range(300), range(300, 600)).kind == "none"
    few = mapcheck.boundary(line[::25], range(12), range(12, 24))
    assert few.kind == "unknown"
    assert few.density_interval[0] < 0.5


def test_groups_that_do_not_touch_name_those_that_join_them():
    points = np.random.default_rng(0).random((900, 2)) * [3, 0.5]
    report = mapcheck.islands(points, np.array([*"abc"])[points[:, 0].astype(int)], stability=False)
    assert [(pair.boundary, pair.via) for pair in report.pairs] == [
        ("none", []),
        ("none", ["b"]),
        ("none", []),
    ]
    row = np.vstack([two(6), two(6, seed=1)[B] + np.eye(5)[0] * 6])
    ends = mapcheck.islands(row, np.repeat([*"abc"], 200), stability=False).pairs[1]
    assert (ends.boundary, ends.via) == ("valley", ["b"])


@pytest.mark.parametrize(("apart", "kind"), [(0, "none"), (5.5, "valley"), (14, "gap")])
@pytest.mark.parametrize("small", [200, 15_000])
def test_a_sample_of_large_groups_is_labelled_and_makes_no_dip(apart, kind, small):
    points = np.random.default_rng(0).normal(size=(30_000, 4))
    points[:small, 0] += apart
    is_small = points[:, 0] > np.sort(points[:, 0])[-small - 1]
    found = mapcheck.boundary(points, ~is_small, is_small)
    assert found.estimated
    assert found.kind == kind or (small, apart, found.kind) == (200, 5.5, "unknown")


@pytest.mark.parametrize("metric", METRICS)
def test_a_gap_under_every_metric_either_way_round_and_in_any_unit(metric):
    points = two(30) + np.array([0, 20, 0, 0, 0])
    points = points - points.min() if metric == "braycurtis" else points
    if metric == "precomputed":
        points = np.linalg.norm(points[:, None] - points, axis=2)
    if metric == "jaccard":
        sides = (points - points.mean(axis=0)) @ np.random.default_rng(0).normal(size=(5, 200))
        points = 1.0 * (sides > 0)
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
    assert "They follow the steps of" in near.summary


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_the_verdicts_alone_are_those_that_come_with_the_evidence(metric):
    random, labels = np.random.default_rng(3), np.arange(900) % 9
    centres = np.outer(np.cumsum([0, 1, 2, 3, 4, 5, 6, 9, 20]), np.eye(8)[0]) + 30 * np.eye(8)[1]
    points = centres[labels] + random.normal(size=(900, 8))
    kinds = judge_pairs(points, metric, labels).kinds.tolist()
    assert {"none", "gap"} <= set(kinds)
    assert list(kinds_of_pairs(points, metric, labels)) == kinds
