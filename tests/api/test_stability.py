import numpy as np
import pandas as pd
import pytest
from scipy.stats import skew, spearmanr

import mapcheck
from mapcheck import InputError, stability
from mapcheck.cli import main
from mapcheck.compute.evidence.stability import cross_validation
from mapcheck.compute.evidence.stability.null_models import draw_null
from mapcheck.compute.studies import lab

NOISE = np.random.default_rng(0).normal(size=(150, 20))


@pytest.fixture
def data(blobs):
    return mapcheck.load(blobs)


def test_an_atlas_varies_one_thing_and_scores_each_map(data):
    found = stability.atlas(data, "tsne", "perplexity")
    assert [one.settings for one in found.maps] == [{"perplexity": p} for p in (2, 5, 10, 20, 30)]
    assert (found.maps[-1].agreement, found.maps[-1].islands) == (1, 3)
    alone = mapcheck.fidelity(data, mapcheck.project(data, "tsne", perplexity=10))
    assert found.maps[2].trustworthiness == pytest.approx(alone.trustworthiness[14])
    with pytest.raises(InputError, match="one of: perplexity, seed"):
        stability.atlas(data, "tsne", "min_dist")


def test_an_atlas_of_subsamples_can_be_evened_out(blobs):
    uneven = blobs.assign(site=np.where(np.arange(120) < 100, "north", "south"))
    maps = stability.atlas(mapcheck.load(uneven), "tsne", "subsample", even_by="site").maps
    southern = {one.label: int((one.rows >= 100).sum()) for one in maps}
    assert southern["30 rows, evened out"] == 15 > southern["30 rows"]
    assert southern["all rows"] == 20


def test_a_real_island_is_stable_and_the_neighbourhoods_of_noise_are_not(data):
    island = stability.surface(data, "tsne", np.arange(40), across="sample")
    assert (island.sensitive_to, island.values.min()) == ([], 1)
    assert island.values.shape == (len(island.scales), 4)
    assert "sensitive to scale" in stability.surface(NOISE, "tsne", perplexity=10).summary


def test_a_split_that_only_one_metric_sees_is_blamed_on_the_metric():
    points = np.random.default_rng(0).normal(size=(160, 5)) + 10 * np.arange(1, 6)
    points[80:] *= 2
    assert stability.surface(points, "tsne", "partition").sensitive_to == ["metric"]


def test_rows_of_noise_are_less_stable_than_rows_of_a_curve():
    curve = np.c_[np.linspace(0, 1, 150), np.linspace(0, 1, 150) ** 2]
    noisy, smooth = (stability.instability(x, "tsne").values["tsne"] for x in (NOISE, curve))
    assert smooth.mean() < 0.25 < 0.5 < noisy.mean()


def test_each_null_keeps_what_it_says():
    random = np.random.default_rng(0)
    factor = random.normal(size=4000)
    real = np.c_[np.exp(factor / 2), factor + random.normal(size=4000), 6 * (factor > 0) + factor]
    shuffled, gaussian, copula = (draw_null(n, real, 0) for n in ("shuffled", "gaussian", "copula"))
    assert np.array_equal(np.sort(shuffled, axis=0), np.sort(real, axis=0))
    assert np.corrcoef(shuffled.T) == pytest.approx(np.eye(3), abs=0.05)
    assert np.cov(gaussian.T) == pytest.approx(np.cov(real.T), rel=0.1)
    assert abs(skew(gaussian[:, 0])) < 0.15 < 1 < skew(copula[:, 0])
    assert spearmanr(copula).statistic == pytest.approx(spearmanr(real).statistic, abs=0.05)
    # The stretch between two humps is empty in the data, and as full as the lesser in the null.
    humps, filled = (np.histogram(x[:, 2], [-1, 1, 2, 4, 5, 7])[0][::2] for x in (real, copula))
    assert humps[1] == 0 < 0.85 * min(filled[0], filled[2]) < filled[1]


def test_groups_beat_the_nulls_and_noise_does_not(data):
    assert [one.is_beaten for one in stability.nulls(data, "tsne").nulls] == [True] * 3
    assert [one.is_beaten for one in stability.nulls(NOISE, "tsne").nulls] == [False] * 3


def test_a_line_up_hides_the_real_map(data):
    found, real = stability.line_up(data, "tsne"), mapcheck.project(data, "tsne").coords
    assert [n for n, one in enumerate(found.maps) if np.array_equal(one, real)] == [found.real]
    assert "real=" not in repr(found)


def test_reduction_loses_an_outcome_in_a_small_component():
    values = np.random.default_rng(0).normal(size=(200, 4)) * [9, 7, 5, 0.3]
    frame = pd.DataFrame(values).add_prefix("x").assign(ill=np.where(values[:, 3] > 0, "y", "n"))
    found = stability.reduction(mapcheck.load(frame, scale="none"), "ill", "tsne")
    assert found.features[:, 0].mean() > 0.9
    assert max(found.components[2].mean(), found.maps["tsne"].mean()) < 0.62


def test_nothing_leaks_into_the_folds(monkeypatch):
    """What is fitted in a fold cannot change with a row that the fold holds out."""
    frame = pd.DataFrame(NOISE[:60, :4]).add_prefix("x").assign(coin=["heads", "tails"] * 30)
    seen = []
    monkeypatch.setattr(cross_validation, "_scores", lambda train, *_: seen.append(train) or [0, 0])

    def training_inputs(table):
        seen.clear()
        stability.reduction(mapcheck.load(table, scale="standard"), "coin", "tsne")
        return list(seen)

    changed = frame.copy()
    changed.loc[7, "x0"] = 50
    pairs = zip(training_inputs(frame), training_inputs(changed), strict=True)
    unchanged = sum(np.array_equal(first, second) for first, second in pairs)
    # All features, one to four components and the map, in the one fold of five without that row.
    assert (unchanged, len(seen)) == (6, 30)


def test_noise_predicts_nothing_and_an_outcome_is_not_its_own_feature():
    frame = pd.DataFrame(NOISE).add_prefix("x").assign(coin=["heads", "tails"] * 75)
    assert stability.reduction(mapcheck.load(frame), "coin").summary.startswith("Nothing here")
    found = stability.reduction(mapcheck.load(frame), "x0")
    assert ("is taken out" in found.caveat, found.features.mean() < 0.1) == (True, True)


def test_a_method_that_cannot_place_rows_is_left_out(data):
    found = stability.reduction(data, "kind", mapcheck.project(data, "umap", densmap=True))
    assert (found.left_out, found.maps) == (["densMAP"], {})
    assert stability.reduction(data, "kind", "umap").maps["umap"].mean() > 0.95


def test_the_lab_passes_its_controls_and_can_fail(capsys, monkeypatch):
    assert main(["lab"]) == 0
    assert capsys.readouterr().out.count(" ok\n") == 13
    wrong = lab.Control("gaussian-null", "negative", "3-means", "none", "gap")
    monkeypatch.setattr(lab.Lab, "controls", lambda _: [wrong])
    assert main(["lab"]) == 1
    assert "FAILED" in capsys.readouterr().out
