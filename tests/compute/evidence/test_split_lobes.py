import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from mapcheck.compute.evidence.islands.detect import find_islands
from mapcheck.compute.evidence.islands.split_lobes import second_lobe

APART = 2.5
IN_A_ROW = [(APART * n, 0) for n in range(4)]
AROUND_ONE = [(0, 0), (APART, 0), (-APART, 0), (0, APART), (0, -APART)]


def discs(centres, shares, seed, rows=4000):
    """Of radius 1, and the disc of each row."""
    random = np.random.default_rng(seed)
    disc = random.choice(len(centres), rows, p=shares)
    radii, angles = np.sqrt(random.random(rows)), 2 * np.pi * random.random(rows)
    return np.array(centres)[disc] + (radii * [np.cos(angles), np.sin(angles)]).T, disc


@pytest.mark.parametrize(
    ("centres", "shares"),
    [(IN_A_ROW, [0.2, 0.25, 0.3, 0.25]), (AROUND_ONE, [0.2] * 5)],
    ids=["in a row", "around one"],
)
def test_a_lobe_is_never_made_of_parts_that_lie_apart(centres, shares):
    are_beside = cdist(centres, centres) <= APART
    for seed in range(20):
        points, disc = discs(centres, shares, seed)
        if (lobe := second_lobe(points)) is None:
            continue
        for side in (lobe, ~lobe):
            held = np.unique(disc[side])
            assert connected_components(are_beside[np.ix_(held, held)])[0] == 1


def test_a_row_of_parts_is_cut_in_the_middle():
    for seed in range(20):
        points, disc = discs(IN_A_ROW, [0.25] * 4, seed)
        lobe = second_lobe(points)
        assert ((lobe == lobe[0]) == ((disc < 2) == (disc[0] < 2))).all()


def with_two_clumps(distance, seed):
    """Two discs so far apart, each with a small clump off its side."""
    centres = np.array([(0, 0), (distance, 0), (0, APART), (distance, -APART)])
    points, disc = discs(centres, [0.45, 0.45, 0.05, 0.05], seed)
    points[disc > 1] = (points[disc > 1] + centres[disc[disc > 1]]) / 2
    return points, disc


def test_small_clumps_do_not_hide_a_neck():
    for seed in range(20):
        points, disc = with_two_clumps(2.05, seed)
        lobe = second_lobe(points)
        assert abs(lobe[disc == 0].mean() - lobe[disc == 1].mean()) > 0.95


def test_small_clumps_make_no_neck():
    for seed in range(20):
        assert second_lobe(with_two_clumps(0.5, seed)[0]) is None


@pytest.mark.parametrize("rows", [3000, 60_000])
@pytest.mark.parametrize(("distance", "islands"), [(2.4, 3), (1.5, 2)])
def test_small_twins_are_two_islands_only_if_there_is_paper_between(rows, distance, islands):
    for seed in range(5):
        points, _ = discs([(0, 0), (distance, 0), (30, 0)], [0.06, 0.06, 0.88], seed, rows)
        assert find_islands(points).max() + 1 == islands


def test_a_small_lacy_patch_is_seldom_taken_for_lobes():
    def lace(seed):
        """A hundred rows in pairs, as UMAP clumps them."""
        knots, _ = discs([(0, 0)], [1], seed, 50)
        return knots.repeat(2, axis=0) + np.random.default_rng(seed).normal(0, 0.03, (100, 2))

    assert np.mean([second_lobe(lace(seed)) is not None for seed in range(600)]) < 0.01
