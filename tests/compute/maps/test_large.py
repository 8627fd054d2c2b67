"""What gives way on large data, tried on small data by moving the limits."""

import json

import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError
from mapcheck.cli import main
from mapcheck.compute import sampling
from mapcheck.compute.neighbours.approximate import approximate_nearest
from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.metrics import METRICS
from mapcheck.compute.neighbours.space import Space

RANDOM = np.random.default_rng(0)
DATA = RANDOM.normal(size=(3000, 6)) * [5, 4, 1, 1, 1, 1] + 8 * RANDOM.integers(2, size=(3000, 6))
SCORES = ("trustworthiness", "continuity", "overlap")


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS_EXACT", 2000)
    monkeypatch.setattr(sampling, "ROWS_OF_AN_ESTIMATE", 400)


def test_an_estimate_holds_the_exact_errors_of_a_random_sample(large):
    estimate, exact = (mapcheck.fidelity(DATA, DATA[:, :2], exact=e) for e in (False, True))
    assert (estimate.estimated, exact.estimated, exact.margin) == (True, False, None)
    some, every = estimate.row_errors(10), exact.row_errors(10)
    assert len(some.rows) == 400
    assert some.rows.mean() == pytest.approx(1500, abs=150)
    assert (some.false_penalty == every.false_penalty[some.rows]).all()
    assert (some.missing_penalty == every.missing_penalty[some.rows]).all()
    assert (estimate.continuity == exact.curves(some.rows).continuity).all()
    with pytest.raises(InputError, match="too few for an estimate"):
        estimate.curves(np.arange(50))


def test_the_band_holds_the_exact_score_19_times_in_20(large, monkeypatch):
    exact, held = mapcheck.fidelity(DATA, DATA[:, :2], 10, exact=True), []
    for seed in range(100):
        monkeypatch.setattr(sampling, "_SEED", seed)
        found = mapcheck.fidelity(DATA, DATA[:, :2], 10)
        held += [
            abs(getattr(found, s) - getattr(exact, s)) < getattr(found.margin, s) for s in SCORES
        ]
    assert np.mean(held) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("metric", [name for name, m in METRICS.items() if m.norm is not None])
def test_the_reported_recall_is_the_true_one(metric):
    space = Space.of(
        np.random.default_rng(1).normal(size=(6000, 12)) + 1e6 * (metric != "cosine"), metric
    )
    found, true = approximate_nearest(space, 20), nearest(space, 20)
    recall = (found.neighbours[:, :, None] == true.neighbours[:, None]).any(axis=2).mean()
    assert found.recall == pytest.approx(recall, abs=0.01)
    assert recall > 0.9
    assert (np.diff(found.distances) >= 0).all()


def test_approximate_neighbours_of_copies_are_other_rows():
    found = approximate_nearest(Space.of(np.repeat(DATA[:30], 100, axis=0)), 150)
    assert (found.neighbours != np.arange(3000)[:, None]).all()
    assert all(len(set(row)) == 150 for row in found.neighbours[::50])


def test_the_command_says_what_is_estimated(large, tmp_path, capsys):
    np.save(path := tmp_path / "data.npy", DATA)

    def score(*flags):
        assert main(["score", str(path), "--method", "tsne", *map(str, flags)]) == 0
        return capsys.readouterr().out

    found = json.loads(score("--json", "--out", tmp_path / "rows.csv"))
    [entry] = found["maps"]
    assert (found["estimated"], entry["estimated"], entry["rows_scored"]) == (True, True, 400)
    assert 0.9 < entry["neighbour_recall"] <= 1
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert (rows["tsne_x"].count(), rows["tsne_errors_k15"].count()) == (3000, 400)
    exact = json.loads(score("--json", "--exact"))
    assert not exact["estimated"]
    assert abs(exact["maps"][0]["overlap"] - entry["overlap"]) < 2 * entry["margin"]["overlap"]
    assert "Estimates from 400 random rows" in score()
