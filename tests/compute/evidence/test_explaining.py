import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck.compute.evidence.explain.confounds import carriers, explanations, factors_of
from mapcheck.compute.evidence.explain.contrast import contrast, rule_for
from mapcheck.compute.evidence.islands.detect import find_islands
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.stability.agreement import compared
from mapcheck.compute.neighbours.exact import nearest

ASH = np.arange(40)


def explained(data, labels):
    grouping = Grouping.by_values(pd.Series(labels.to_numpy()))
    found = explanations(factors_of(data), grouping, nearest(data.space, 15).neighbours)
    return {one.factor.column: one for one in found}


@pytest.mark.parametrize("rows", [300, 30_000])
def test_islands_are_found_largest_first_and_tiny_patches_are_left(rows):
    random = np.random.default_rng(0)
    island = random.choice(3, rows, p=[0.2, 0.5, 0.3])
    coords = random.random((rows, 2)) + np.array([[0, 0], [2, 0], [0, 2]])[island]
    found = find_islands(np.vstack([coords, [[2.8, 2.8]] * 3]))
    assert found.tolist() == [*np.array([2, 0, 1])[island], -1, -1, -1]
    assert set(find_islands(random.random((rows, 2)))) == {0}


def test_columns_are_ranked_by_effect_in_their_own_units(blobs):
    found = contrast(mapcheck.load(blobs.drop(columns="kind")), ASH, np.arange(40, 80))
    best = {one.column: one for one in found.differences[:2]}
    assert best.keys() == {"length", "width"}
    assert best["width"].means == pytest.approx(
        (blobs["width"][:40].mean(), blobs["width"][40:80].mean())
    )
    for name, one in best.items():
        first, second = blobs[name][:40], blobs[name][40:80]
        spread = np.sqrt((first.var(ddof=0) + second.var(ddof=0)) / 2)
        assert one.effect == pytest.approx((first.mean() - second.mean()) / spread, rel=0.02)


def test_a_rule_uses_features_only_and_is_scored_on_rows_that_it_never_saw(blobs):
    found = contrast(mapcheck.load(blobs), ASH)
    assert found.differences[0].name == "kind is ash"
    assert found.rule.text.startswith("length > ")
    assert min(found.rule.precision, found.rule.coverage) > 0.9
    noise = mapcheck.load(np.random.default_rng(0).normal(size=(200, 300)))
    assert rule_for(noise, np.arange(50)).precision < 0.45


def test_many_levels_explain_nothing_by_chance(blobs):
    tray = np.random.default_rng(0).permutation(np.repeat([f"tray {n}" for n in range(40)], 3))
    found = explained(mapcheck.load(blobs.assign(tray=tray)), blobs["kind"])
    assert found["kind"].overall == pytest.approx(1)
    assert found["tray"].overall < 0.15


def test_replicates_of_one_subject_are_named(blobs):
    frame = blobs.assign(tag=[f"{kind}_{n}" for n, kind in enumerate(blobs["kind"])])
    report = mapcheck.islands(mapcheck.load(frame.drop(columns="kind")), stability=False)
    assert [island.explained_by for island in report.islands] == [["tag"]] * 3
    assert all("replicates of one subject" in island.summary for island in report.islands)


def test_a_batch_that_hides_inside_islands_is_found_with_its_carriers(blobs):
    site = np.tile(["north", "south"], 60)
    frame = blobs.assign(site=site, mass=blobs["mass"] + 400 * (site == "north"))
    data = mapcheck.load(frame)
    found = explained(data, blobs["kind"])
    assert found["site"].overall < 0.05
    assert found["site"].hides_inside > 0 == found["kind"].hides_inside
    assert carriers(data, "site") == ["mass"]
    assert not explained(mapcheck.load(frame, batch="site"), blobs["kind"])["site"].hides_inside


def test_a_rerun_worked_on_paper():
    groups, islands = np.array([0, 0, 0, 1, 1, 2, 2, -1]), np.array([0, 0, 0, 0, 0, 1, 1, 1])
    jaccard, merged = compared(groups, islands, 3)
    assert jaccard == pytest.approx([3 / 5, 2 / 5, 2 / 3])
    assert merged.tolist() == [1, 0, -1]


def test_half_an_island_is_unstable_and_merges_with_its_other_half(blobs):
    left = blobs["mass"] < blobs["mass"].median()
    groups = {"left": ASH[left[:40]], "right": ASH[~left[:40]], "birch": np.arange(40, 80)}
    first, _, whole = mapcheck.islands(mapcheck.load(blobs), groups).islands
    # Twenty rows a side are too few to show that there is no dip.
    assert (first.boundary, first.stability, first.merges_with) == ("unknown", 0, ["right"])
    assert whole.stability > 0.75
