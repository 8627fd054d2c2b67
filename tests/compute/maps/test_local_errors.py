import numpy as np
import pytest

from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.fidelity.local_errors import MapCells
from mapcheck.compute.maps.fidelity.scoring import score_maps
from mapcheck.compute.neighbours.space import Space


@pytest.fixture(scope="module")
def half_flat():
    """The map shows all of the west, and hides a third axis in the east."""
    points = np.random.default_rng(0).uniform(-1, 1, (4000, 3))
    points[points[:, 0] < 0, 2] = 0
    return Space.of(points), points[:, :2].copy()


@pytest.mark.parametrize("stray", [0, 1e6])
def test_a_sample_tells_where_on_the_map_the_errors_are(half_flat, stray):
    space, coords = half_flat
    coords = np.r_[coords[:1] + stray, coords[1:]]
    exact, sampled = (
        score_maps(space, None, [coords], 10, sample=size)[0].row_errors(10)
        for size in (None, 1200)
    )
    cells = MapCells.of(coords, sampled.rows)
    estimate = cells.averaged(sampled).count[cells.of_rows]
    assert np.abs(estimate - exact.count).mean() < 1
    assert estimate[coords[:, 0] < -0.2].max() == 0 < estimate[coords[:, 0] > 0.2].min()


@pytest.mark.parametrize("sample", [None, 500])
def test_scores_in_parts_are_those_of_the_whole(half_flat, sample):
    given = half_flat[0], None, [half_flat[1]], 10
    [whole] = score_maps(*given, sample=sample)
    joined = Fidelity.joined([score_maps(*given, sample=sample, part=(n, 3))[0] for n in range(3)])
    assert joined.estimated == whole.estimated
    assert joined.continuity.tolist() == whole.continuity.tolist()
    assert joined.row_errors(7).rows.tolist() == whole.row_errors(7).rows.tolist()


def test_the_margin_is_from_the_spread_of_the_rows_own_errors(half_flat):
    [found] = score_maps(half_flat[0], None, [half_flat[1]], 10, sample=500)
    for k in (1, 4, 10):
        errors, scale = found.row_errors(k), 1.96 * np.sqrt((1 - 500 / 4000) / 500)
        worst = k * (2 * 4000 - 3 * k - 1) / 2
        assert found.margin.overlap[k - 1] == pytest.approx(scale * errors.count.std(ddof=1) / k)
        assert found.margin.trustworthiness[k - 1] == pytest.approx(
            scale * errors.false_penalty.std(ddof=1) / worst
        )
