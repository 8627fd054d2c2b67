import warnings

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist, squareform

import mapcheck
from benchmarks import recommended
from mapcheck.cli import main
from mapcheck.compute.evidence.boundary import all_pairs
from mapcheck.compute.evidence.tuning import stopwatch
from mapcheck.compute.evidence.tuning.library_code import library_code
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.maps.registry import method_for
from mapcheck.compute.studies import search_trials, tuning_study


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Each fit takes a second, and nothing else takes any time."""
    now, fit = [0.0], search_trials.Mapper.fit

    def slow_fit(*arguments):
        coords = fit(*arguments)
        now[0] += 1
        return coords

    monkeypatch.setattr(stopwatch, "monotonic", lambda: now[0])
    monkeypatch.setattr(search_trials.Mapper, "fit", slow_fit)
    return now


@pytest.fixture
def clustered(blobs):
    kind = pd.factorize(blobs.kind)[0]
    halves = 2 * kind + np.arange(len(kind)) % 2
    return blobs.assign(**{"leiden_2.0": halves, "leiden_0.1": kind.clip(0, 1), "leiden_0.5": kind})


def test_the_best_gives_the_map_that_was_scored(blobs, clock):
    found = mapcheck.tune(blobs)
    table, data = found.to_frame(), found.data
    best = mapcheck.project(data, found.best)
    assert np.array_equal(mapcheck.project(data, **found.best).coords, best.coords)
    assert np.array_equal(mapcheck.audit(blobs, found.best, stability=False).coords, best.coords)
    [row] = table[table.best].to_dict("records")
    assert mapcheck.fidelity(data, best, 15).overlap[-1] == pytest.approx(row["local"])
    assert len(mapcheck.islands(data, best, stability=False).islands) == row["islands"] == 3
    assert row["torn"] == row["hidden"] == 0
    assert all(low <= best.parameters[name] <= high for name, (low, high) in found.range.items())
    assert found.complete and clock[0] == table.seeds.sum() < 40
    assert set(table.method) == {"umap", "tsne", "pca"}
    for words in ("120 rows by 4 features, standardised", f"{row['local']:.1%}", "openTSNE 1."):
        assert words in found.methods
    assert len(repr(found)) < 400 and "embedding = " in found._repr_html_()
    ax = Figure().subplots()
    marks = {line.get_label().split(":")[0]: line.get_xydata()[0] for line in found.plot(ax).lines}
    assert marks["Best"] == pytest.approx([15 * row["local"], row["global"]])
    assert "Default" in marks


@pytest.mark.parametrize(("budget", "fits"), [(0.01, 1), (5, 5)])
def test_the_budget_is_kept_and_a_short_search_says_so(blobs, clock, budget, fits):
    found = mapcheck.tune(blobs, budget=budget, methods="tsne")
    assert clock[0] == fits and not found.complete
    assert f"time for only {len(found.to_frame())} of" in found.summary
    assert "ended the search" in found.caveat and found.best.method == "tsne"


def test_a_long_compilation_is_said_and_leaves_half_the_budget(blobs, clock, monkeypatch):
    from numba.core import event

    fit = search_trials.Mapper.fit

    def compiling_first(*arguments):
        if not clock[0]:
            details = {"dispatcher": None, "args": (), "return_type": None}
            with event.trigger_event("numba:compile", details):
                clock[0] += 100
        return fit(*arguments)

    monkeypatch.setattr(search_trials.Mapper, "fit", compiling_first)
    found = mapcheck.tune(blobs, budget=8, methods="tsne")
    assert clock[0] == 104
    assert "Compiling on first use took 100 s, and the budget was stretched by 96 s" in found.caveat


def test_a_search_in_parts_finds_what_a_whole_one_does(blobs):
    data = mapcheck.load(blobs)
    whole, parts = (
        LocalRunner().run(tuning_study.tuning(data, 20, ["tsne"], parts=count)) for count in (1, 7)
    )
    assert [one.record for one in whole.tried] == [one.record for one in parts.tried]
    assert whole.summary == parts.summary and parts.is_complete


@pytest.fixture
def sampled(monkeypatch):
    """The bridge is large data, on whose sample a wider neighbourhood beats the default."""
    monkeypatch.setattr(tuning_study, "_MOST_ROWS_WHOLE", 400)
    monkeypatch.setattr(tuning_study, "_ROWS_OF_A_SAMPLE", 250)
    return recommended.bridge(21).data


def test_large_data_is_searched_on_a_labelled_sample_and_rechecked(sampled, clock):
    found = mapcheck.tune(sampled, budget=12)
    assert clock[0] <= 12 and (found.rows_searched, found.rows_rechecked) == (250, 520)
    assert "250 random rows" in found.summary and "sample of 250 rows" in found.methods
    scores = mapcheck.fidelity(found.data, mapcheck.project(found.data, found.best), 15)
    assert f"on 520 rows, it kept {scores.overlap[-1]:.1%}" in found.methods


def test_a_leader_that_does_worse_on_more_rows_gives_way_to_the_default(sampled, monkeypatch):
    fit = search_trials.Mapper.fit

    def scrambled_when_large(mapper, method, progress):
        coords = fit(mapper, method, progress)
        is_spoilt = len(coords) > 250 and method != method_for("umap", 250)
        return np.random.default_rng(0).permutation(coords) if is_spoilt else coords

    monkeypatch.setattr(search_trials.Mapper, "fit", scrambled_when_large)
    found = mapcheck.tune(sampled, budget=12)
    assert (
        found.summary.startswith("Keep the default") and "worse than this on more" in found.summary
    )
    assert "n_neighbors=15, min_dist=0.1" in found.code and found.range["n_neighbors"] == (15, 15)


def test_clusterings_keep_to_the_budget_too(clustered, clock, monkeypatch):
    judge = all_pairs.judge_pairs

    def slow_test(*arguments):
        clock[0] += 2
        return judge(*arguments)

    monkeypatch.setattr(all_pairs, "judge_pairs", slow_test)
    found = mapcheck.tune(clustered, budget=5, methods="pca", clusterings="leiden_0.1,leiden_0.5")
    assert found.finest == "leiden_0.1" and "Cannot tell for leiden_0.5" in repr(found)
    assert "time ran out" in found.clusterings[1].why


def test_labels_in_another_order_go_by_their_index(blobs):
    frame = blobs.set_index("tag")
    shuffled = frame.kind.sample(frac=1, random_state=0)
    assert mapcheck.tune(frame, methods="pca", clusterings=[shuffled]).finest == "kind"


def test_a_family_of_clusterings_is_found_and_the_finest_supported_is_named(clustered):
    found = mapcheck.tune(clustered, methods="pca")
    assert found.finest == "leiden_0.5" and "leiden_0.5 (3 clusters)" in found.summary
    assert [one.verdict for one in found.clusterings] == ["supported", "supported", "not supported"]
    assert found.clusterings[-1].merge == [["0", "1"], ["2", "3"], ["4", "5"]]
    assert mapcheck.tune(clustered, methods="pca", clusterings=[]).clusterings == []


def test_clusterings_that_fail_or_cannot_be_tested_are_not_named(blobs):
    kind, rows = pd.factorize(blobs.kind)[0], np.arange(120)
    found = mapcheck.tune(blobs, methods="pca", clusterings=[rows % 2, rows % 4])
    assert found.finest is None and "supports none" in found.summary
    given = {"one": 0 * kind, "crumb": np.where(rows < 4, 3, kind)}
    found = mapcheck.tune(blobs, methods="pca", clusterings=given)
    assert found.finest is None and "Cannot tell for crumb" in found.summary


def test_a_clustering_among_the_features_cannot_make_its_own_boundaries():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=[*"xyz"])
    frame["cut"] = 5.5 * (frame.x > 0) + 2
    data = mapcheck.load(frame, features=[*frame])
    found = mapcheck.tune(data, methods="pca", clusterings=["cut"])
    assert found.finest is None and found.data.features == [*"xyz"]
    assert "left out of the features: cut" in found.caveat


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"budget": 0}, "above 0"),
        ({"budget": float("nan")}, "number of seconds"),
        ({"budget": "soon"}, "'soon'"),
        ({"methods": "isomap"}, "no method 'isomap'"),
        ({"methods": []}, "No method"),
        ({"clusterings": ["louvain"]}, "no column 'louvain'"),
        ({"clusterings": [[0, 1, 1]]}, "has 120 rows"),
        ({"clusterings": np.array([0, 1, 1])}, "has 120 rows"),
    ],
)
def test_bad_input_is_refused(blobs, given, words):
    with pytest.raises(mapcheck.InputError, match=words):
        mapcheck.tune(blobs, **given)


def test_the_command_prints_the_result_and_writes_the_map(clustered, tmp_path, command, capsys):
    clustered.to_csv(path := tmp_path / "cells.csv", index=False)
    flags = ["--method", "tsne", "--budget", "4", "--groups", "leiden_0.1,leiden_2.0"]
    status, printed = command("tune", path, *flags, "--out", tmp_path / "map.csv")
    assert status == 0 and printed["finest"] == "leiden_0.1"
    best = mapcheck.project(mapcheck.load(path), "tsne", **printed["best"]["parameters"])
    written = pd.read_csv(tmp_path / "map.csv")
    assert written[["tsne_x", "tsne_y"]].to_numpy() == pytest.approx(best.coords)
    assert main(["tune", str(path), *flags]) == 0
    text = capsys.readouterr().out
    assert all(printed[part] in text for part in ("summary", "code", "methods", "caveat"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "metric"),
    [("umap", "euclidean"), *(("tsne", m) for m in ("euclidean", "correlation", "precomputed"))],
)
def test_the_line_of_code_runs_and_gives_as_good_a_map(blobs, method, metric):
    raw = blobs.select_dtypes("number")
    if metric == "precomputed":
        raw = squareform(pdist(raw))
    data = mapcheck.load(raw, metric=metric)
    ours = method_for(method, len(data))
    names = {"X": raw}
    with warnings.catch_warnings(action="ignore"):
        exec(library_code(data, ours), names)
    maps = names["embedding"], mapcheck.project(data, method)
    theirs, kept = (mapcheck.fidelity(data, one, 15).overlap[-1] for one in maps)
    assert theirs == pytest.approx(kept, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [recommended.bridge(21), recommended.swiss_roll(21, 1100), recommended.digits(21, 1100)],
    ids=lambda case: case.name,
)
def test_the_best_is_no_worse_than_the_default_by_what_the_search_did_not_use(case):
    found = mapcheck.tune(case.data, seed=case.seed)
    data = found.data
    maps = mapcheck.project(data, "umap", seed=case.seed), mapcheck.project(data, found.best)
    before, after = (recommended.held_out(case, data, one.coords) for one in maps)
    truth, islands, continuity, _ = np.subtract(after, before)
    assert truth > -0.01 and continuity > -0.005
    assert islands <= 0 if case.labels is None else islands > -0.02
    assert not np.array_equal(*(one.coords for one in maps))
