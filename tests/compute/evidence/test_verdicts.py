"""What the verdicts say, of data whose truth is known."""

import re

import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError
from mapcheck.compute.evidence.explain.confounds import explanations, factors_of
from mapcheck.compute.evidence.islands.grouping import grouping_by_column
from mapcheck.compute.evidence.stability.agreement import compared
from mapcheck.compute.neighbours.exact import nearest


def gaussians(*centres, rows=200, **columns):
    """Along the first of five axes. The column `group` names them."""
    sizes = np.broadcast_to(rows, len(centres))
    values = np.random.default_rng(0).normal(size=(sizes.sum(), 5))
    values[:, 0] += np.repeat(centres, sizes)
    frame = pd.DataFrame(values, columns=[*"vwxyz"])
    return frame.assign(group=np.repeat([*"abcdef"[: len(centres)]], sizes), **columns)


def judged(frame, groups="group", **options):
    data = mapcheck.load(frame, features=[*"vwxyz"], scale="none")
    return mapcheck.islands(data, groups, stability=False, **options)


def test_a_valley_is_a_real_group_with_its_dip_and_interval():
    report = judged(gaussians(0, 5.5))
    [pair] = report.pairs
    low, high = pair.density_interval
    assert report.summary == "Both groups are real, with some rows between them."
    assert (pair.decided_by, pair.via, pair.estimated) == ("dip", [], False)
    assert low < pair.density_ratio < high < 0.5
    assert pair.overlap < 0.02
    assert re.search(r"falls to \d+% \(\d+ to \d+%\)", report.islands[0].summary)


def test_known_classes_grade_into_each_other_and_a_clustering_is_an_arbitrary_cut():
    frame = gaussians(0, 2.2, rows=400)
    known = judged(frame)
    cut = judged(frame.assign(leiden=(frame["v"] > 1.1).astype(int)), "leiden")
    assert (known.labels_from, cut.labels_from) == ("elsewhere", "features")
    assert "different, but they grade into each other" in known.pairs[0].summary
    assert "an arbitrary cut" in cut.pairs[0].summary
    told = judged(frame, labels_from="features")
    assert "an arbitrary cut" in told.pairs[0].summary
    assert told.pairs[0].boundary == known.pairs[0].boundary == "none"
    with pytest.raises(InputError, match="'features' or from 'elsewhere'"):
        judged(frame, labels_from="map")


def test_numbered_labels_that_k_means_could_have_given_are_taken_for_a_clustering():
    points = np.random.default_rng(0).normal(size=(400, 2))
    for labels, origin in ((points[:, 0] > 0, "features"), (np.arange(400) % 2, "elsewhere")):
        assert mapcheck.islands(points, labels.astype(int), stability=False).labels_from == origin


@pytest.mark.parametrize("mark", ["-1", "noise", "Noise", "Cluster -1", "Unlabelled"])
def test_unassigned_rows_are_no_group_and_join_none(mark):
    frame = gaussians(0, 14, 28)
    frame.loc[::7, "group"] = mark
    report = judged(frame)
    assert [(one.name, one.boundary) for one in report.islands] == [(n, "gap") for n in "abc"]
    assert f"86 rows in no group: marked {mark}." in report.notes


def test_minus_one_is_a_class_where_there_are_two():
    frame = gaussians(0, 14).assign(group=np.repeat([-1, 1], 200))
    assert [one.name for one in judged(frame).islands] == ["-1", "1"]


def test_a_tiny_group_spoils_no_large_one_and_merges_nothing():
    report = judged(gaussians(0, 14, 7, rows=[200, 200, 2]))
    assert [one.boundary for one in report.islands] == ["gap", "gap", "unknown"]
    assert report.continua == []
    assert report.summary.endswith("are real and distinct: a and b. c is too small to test.")


def test_clusters_to_merge_are_listed_with_the_reason():
    frame = gaussians(0, 14, rows=400)
    report = judged(frame.assign(cluster=np.digitize(frame["v"], [0, 7])), "cluster")
    [merge] = report.continua
    assert merge.groups == ["0", "1"]
    assert "about as dense between them as inside them" in merge.why
    assert report.summary.startswith("These 3 clusters make 2 real groups")


def test_an_answer_that_rests_on_minor_components_is_flagged():
    random = np.random.default_rng(0)
    points, second = random.normal(0, 0.1, (1000, 20)), np.arange(1000) % 2
    points[:, :4] = random.normal(0, 1, (1000, 4))
    notes = {}
    for name, axis, apart in (("minor", 4, 1.5), ("major", 0, 14)):
        moved = points + np.outer(second, np.eye(20)[axis] * apart)
        report = mapcheck.islands(moved, second, stability=False)
        assert report.pairs[0].boundary in ("gap", "valley")
        notes[name] = report.notes[0]
    assert notes["minor"] == "On 10 or 4 principal components the answer changes for 0 against 1."
    assert notes["major"] == "Each group’s answer is the same on 10 or 4 principal components."


def test_a_batch_behind_one_split_is_named_with_its_shares():
    donor = np.where(np.arange(800) % 2, "A", "B")
    donor[:200], donor[200:400] = "B", np.where(np.arange(200) < 132, "A", "B")
    report = judged(gaussians(0, 6, 40, 80, donor=donor))
    assert report.pairs[0].explained_by == ["donor"]
    assert report.pairs[-1].explained_by == []
    assert (
        "a and b differ by donor (0% and 66% donor A). This may be a batch effect."
        in report.findings
    )


def test_clusterings_and_renamings_explain_nothing_but_a_confounded_batch_does():
    frame = gaussians(0, 14)
    names = dict.fromkeys(("leiden_1.0", "group name", "site"), frame["group"] + "!")
    assert judged(frame.assign(**names)).islands[0].explained_by == ["site"]


def test_a_cell_type_is_never_offered_as_a_batch():
    frame = gaussians(0, 14)
    inside = np.where(frame["w"] > 0, "up", "down")
    data = mapcheck.load(frame.assign(cell_type=inside, plate=inside))
    neighbours = nearest(data.space, 15).neighbours
    found = explanations(factors_of(data), grouping_by_column(data, "group"), neighbours)
    assert [one.factor.column for one in found if one.could_be_a_batch] == ["plate"]


@pytest.mark.parametrize(
    ("swapped", "words"),
    [(0, "just the rows where diagnosis is healthy"), (9, "mostly healthy (111 of 120)")],
)
def test_just_is_for_exact_matches(swapped, words):
    diagnosis = np.repeat(["ill", "healthy", "healthy", "ill"], [swapped, 120 - swapped] * 2)
    frame = gaussians(0, 14, rows=120, diagnosis=diagnosis).drop(columns="group")
    report = judged(frame, {"first": range(120), "second": range(120, 240)})
    assert words in report.islands[0].summary


def test_an_island_that_only_splits_in_a_rerun_still_holds():
    groups, islands = np.repeat([0, 1], 6), np.repeat([0, 1, 2, 3], [2, 2, 2, 6])
    assert compared(groups, islands, 2)[0].tolist() == [1, 1]


@pytest.mark.parametrize("seed", range(4))
def test_labels_that_are_mixed_on_both_sides_of_a_gap_are_not_real(seed):
    frame, random = gaussians(0, 14), np.random.default_rng(seed)
    flipped = frame["group"].map({"a": "b", "b": "a"})
    [pair] = judged(
        frame.assign(group=flipped.where(random.random(400) < 0.3, frame["group"]))
    ).pairs
    assert (pair.boundary, pair.decided_by) == ("none", "overlap")


def test_a_wide_gap_has_no_strays():
    [pair] = judged(gaussians(0, 60, rows=[5000, 12])).pairs
    assert pair.summary == "a and b are separate: nothing lies between them."


def test_the_verdict_says_that_groups_past_the_limit_were_not_tested():
    group = np.arange(26 * 12) // 12
    points = np.random.default_rng(0).normal(size=(len(group), 2)) + 50 * group[:, None]
    summary = mapcheck.islands(points, group, stability=False).summary
    assert summary.endswith("Not tested: 2 smaller groups.")
