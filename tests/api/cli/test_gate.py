"""Each kind of claim passes where it is true, and fails for the right reason where it is not."""

import numpy as np
import pandas as pd
import pytest

from mapcheck.compute.data import synthetic
from tests.claiming import ON_REGIONS, populations, write_claim


@pytest.fixture
def check(command, tmp_path):
    """Gives the outcome, its summary, and the checks that did not pass."""

    def check(frame, more="", **keys):
        status, found = command("check", write_claim(tmp_path, frame, more, **keys))
        assert status == int(found["outcome"] != "supported")
        lost = {c["name"]: c for c in found["checks"] if c["status"] in ("failed", "unknown")}
        return found["outcome"], found["summary"], lost

    return check


def features(values, **known):
    frame = pd.DataFrame(values, columns=[f"f{n}" for n in range(values.shape[1])])
    return frame.assign(**known)


def test_true_clusters_are_supported_by_all_three_parts(command, tmp_path):
    status, found = command("check", write_claim(tmp_path, populations(), **ON_REGIONS))
    assert (status, found["outcome"]) == (0, "supported")
    passed = {(c["part"], c["name"]) for c in found["checks"] if c["status"] == "passed"}
    assert passed >= {
        *(("property", name) for name in ("boundary", "seeds", "scales", "subsamples")),
        ("outside", "spend"),
        ("control", "null"),
        ("control", "nuisance site"),
    }


def test_a_cut_through_one_blob_is_rejected_for_its_boundary(check):
    frame = populations(apart=0, rows=300)
    frame["region"] = np.where(frame["f0"] > 0, "south", "north")
    outcome, _, lost = check(frame, **ON_REGIONS)
    assert (outcome, lost["boundary"]["found"]) == ("rejected", "separate in 0 of 1 pair")
    assert "north and south are" in lost["boundary"]["finding"]


def test_the_sparse_bridge_narrows_to_two_joined_regions(check):
    values, known = synthetic.sparse_bridge()
    ends = {"groups": "part", "values": ["first end", "second end"], "external": "t"}
    outcome, summary, _ = check(values.join(known), **ends)
    assert outcome == "narrowed"
    assert "two distinct groups, with" in summary


def test_the_case_estates_split_is_rejected_for_its_source(check):
    values, known = synthetic.case_estate()
    rules = '[groups]\nlow = "f36 < 4"\nhigh = "f36 >= 4"'
    outcome, summary, lost = check(values.join(known), rules, external="outcome", nuisance="source")
    assert outcome == "rejected"
    assert "source explains 100% of the split" in summary
    assert "boundary" not in lost


def test_a_smooth_trend_across_a_gap_is_no_outside_evidence(check):
    outcome, _, lost = check(populations(step=0, trend=1), **ON_REGIONS)
    assert (outcome, list(lost)) == ("narrowed", ["spend"])
    assert "smooth trend" in lost["spend"]["finding"]


def test_what_the_map_has_seen_is_refused_as_outside_evidence(check):
    frame = populations().assign(inches=lambda frame: (frame["f0"] / 2.54).round(1))
    frame["band"] = pd.cut(frame["f1"], [-9, -0.5, 0.5, 9], labels=["low", "mid", "high"])
    frame["office"] = frame["region"].map({"north": "Leeds", "south": "Hove"})
    reasons = {
        "f0": "was a feature",
        "inches": "repeats the feature f0",
        "band": "repeats the feature f1",
        "region": "defines the groups",
        "office": "other names",
    }
    outcome, _, lost = check(frame, groups="region", external=[*reasons])
    assert outcome == "incomplete"
    assert lost.keys() == reasons.keys()
    assert all(reason in lost[name]["finding"] for name, reason in reasons.items())


@pytest.mark.parametrize(("boundary", "expected"), [(None, "narrowed"), ("valley", "supported")])
def test_distinct_groups_are_supported_only_if_no_more_is_claimed(check, boundary, expected):
    assert check(populations(apart=5.5, rows=600), **ON_REGIONS, boundary=boundary)[0] == expected


def test_too_few_rows_to_tell_reject_nothing(check):
    frame = populations(apart=0, rows=24)
    frame[["f1", "f2", "f3", "f4"]] *= 0.01
    frame["region"] = np.where(frame["f0"] > frame["f0"].median(), "south", "north")
    outcome, summary, _ = check(frame, groups="region", external="spend", boundary="valley")
    assert outcome == "incomplete"
    assert summary.startswith("Cannot tell whether north and south are distinct")


def test_a_rejected_claim_shows_its_variable_by_group_and_that_the_cuts_may_be_useful(check):
    frame = populations(apart=0, rows=900)
    third = frame["f0"].rank(method="first").astype(int) - 1
    frame["segment"] = np.array(["low", "mid", "high"])[third // 300]
    frame["churn"] = np.where(third * 37 % 100 < np.array([6, 20, 41])[third // 300], "yes", "no")
    outcome, summary, _ = check(frame, groups="segment", external="churn")
    assert outcome == "rejected"
    assert summary.endswith(
        "The cuts may still be useful. churn is yes for 41% in high, 20% in mid and 6% in low."
    )


def test_rows_that_were_picked_by_a_variable_cannot_use_it_as_evidence(check):
    frame = populations()
    south = frame["case_id"][frame["region"] == "south"].tolist()
    outcome, _, lost = check(frame, f"[groups]\npicked = {south}", external=["region", "spend"])
    assert (outcome, list(lost)) == ("incomplete", ["region"])
    assert "as if picked by it" in lost["region"]["finding"]


def path(random, rows=300):
    t = random.uniform(size=rows)
    curve = np.column_stack([np.cos(3 * t), np.sin(3 * t), 2 * t]) @ random.normal(size=(3, 8))
    stage = pd.cut(t, [0, 0.15, 0.85, 1], labels=["early", "middle", "late"])
    noisy = curve + random.normal(0, 0.05, curve.shape)
    return features(noisy, day=(100 * t + random.normal(0, 5, rows)).round(), stage=stage)


def test_a_trajectory_must_run_with_time_in_the_stated_direction(check):
    frame = path(np.random.default_rng(0))
    keys = {"kind": "trajectory", "groups": "stage", "values": ["early", "late"], "external": "day"}
    assert check(frame, **keys, branches=0)[0] == "supported"
    outcome, summary, _ = check(frame, **keys, direction="backward")
    assert outcome == "rejected"
    assert "runs forward, not backward" in summary


@pytest.mark.parametrize(
    ("apart", "expected"), [(14, "rejected"), (9, "rejected"), (5, "narrowed")]
)
def test_two_masses_from_two_times_are_no_trajectory(check, apart, expected):
    frame = populations(apart=apart, rows=500, step=10)
    outcome, summary, _ = check(frame, kind="trajectory", external="spend")
    assert outcome == expected
    assert ("jumps a gap" if expected == "rejected" else "no order inside them") in summary


def test_three_times_are_enough_and_times_of_chance_fail(check):
    random = np.random.default_rng(0)
    frame = path(random).assign(week=lambda frame: frame["day"].clip(0, 99) // 34)
    assert check(frame, kind="trajectory", external="week")[0] == "supported"
    frame["week"] = random.permutation(frame["week"])
    assert check(frame, kind="trajectory", external="week")[0] == "rejected"


def test_four_branches_from_one_root_follow_their_time(command, shared, tmp_path):
    keys = {"kind": "trajectory", "data": str(shared / "real/krumsiek11.txt"), "external": "it"}
    claim = write_claim(tmp_path, pd.DataFrame(), **keys)
    assert command("check", claim)[1]["outcome"] == "supported"


def test_a_ring_has_one_loop_and_a_disc_has_none(check):
    random = np.random.default_rng(0)
    angle, turn = random.uniform(0, 2 * np.pi, 600), np.linalg.qr(random.normal(size=(6, 6)))[0]
    ring = np.column_stack([np.cos(angle), np.sin(angle)]) @ turn[:2]
    noise = random.normal(0, 0.02, ring.shape)
    assert check(features(ring + noise), kind="manifold", loops=1, dimension=1)[0] == "supported"
    disc = ring * np.sqrt(random.uniform(size=(600, 1)))
    outcome, _, lost = check(features(disc + noise), kind="manifold", loops=1)
    assert (outcome, set(lost)) == ("rejected", {"loops", "held-out loops"})


def test_too_few_rows_leave_a_shape_incomplete(check):
    outcome, summary, _ = check(populations(rows=40), kind="manifold", dimension=5)
    assert outcome == "incomplete"
    assert "There are 40 distinct rows" in summary


def test_neighbours_hold_on_a_curve_and_not_in_noise(check):
    random = np.random.default_rng(0)
    keys = {"kind": "neighbours", "external": "day", "k": 10}
    assert check(path(random), **keys)[0] == "supported"
    noise = features(random.normal(size=(300, 30)), day=random.normal(size=300))
    outcome, _, lost = check(noise, **keys)
    assert outcome == "rejected"
    assert {"trustworthiness", "day"} <= lost.keys()
