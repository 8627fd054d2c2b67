import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError

STATEMENT = "The three kinds are separate"


@pytest.fixture
def trees(blobs):
    random = np.random.default_rng(0)
    height = blobs["kind"].map({"ash": 10, "birch": 20, "cedar": 30}) + random.normal(size=120)
    return blobs.assign(height=height)


def check(data, **keys):
    keys = {"external": "height", "map": "pca"} | keys
    return mapcheck.check(data, STATEMENT, **keys)


def test_a_call_gives_the_card_that_its_claim_file_gives(trees, tmp_path, command):
    trees.to_csv(tmp_path / "trees.csv", index=False)
    (tmp_path / "claim.toml").write_text(
        f'statement = "{STATEMENT}"\nkind = "clusters"\ndata = "trees.csv"\ngroups = "kind"\n'
        'external = "height"\nmethod = "pca"\nexclude = ["height"]\n'
    )
    card = check(trees, groups="kind", exclude=["height"])
    status, printed = command("check", tmp_path / "claim.toml")
    assert (status, card.outcome) == (0, "supported")
    assert [one["finding"] for one in printed["checks"]] == list(card.to_frame()["finding"])
    assert mapcheck.check(tmp_path / "claim.toml").summary == card.summary
    assert card.name in [one["card"] for one in command("cards")[1]["cards"]]


def test_a_feature_is_no_outside_evidence(trees):
    card = check(trees, groups="kind")
    assert card.outcome == "incomplete" and "feature" in " ".join(card.to_frame()["finding"])


def test_groups_may_be_labels_masks_ids_or_those_of_an_audit(trees):
    data = mapcheck.load(trees, exclude=["height"])
    masks = {name: trees["kind"] == name for name in ("ash", "birch", "cedar")}
    ids = {name: list(trees["tag"][mask]) for name, mask in masks.items()}
    for groups in (trees["kind"].to_numpy(), masks, ids):
        assert check(data, groups=groups).outcome == "supported"
    audit = mapcheck.audit(data, "pca", "kind", stability=False)
    assert mapcheck.check(audit, STATEMENT, external="height").outcome == "supported"


def test_a_cut_through_one_cloud_is_rejected_and_its_card_replays(tmp_path, command):
    cloud = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=[*"abc"])
    card = mapcheck.check(cloud, STATEMENT, groups=cloud["a"] > 0, map=cloud[["a", "b"]])
    assert card.outcome == "rejected"
    card.save(tmp_path / "card.json", with_data=True)
    _, replayed = command("replay", tmp_path / "card.json")
    assert (replayed["alike"], replayed["outcome"]) == (True, "rejected")


def test_mistakes_are_named(trees):
    with pytest.raises(InputError, match="lacks its statement"):
        mapcheck.check(trees, groups="kind")
    with pytest.raises(InputError, match="extrenal"):
        check(trees, groups="kind", extrenal="height")
    with pytest.raises(InputError, match="120 rows, and the list of groups has 2"):
        check(trees, groups=["a", "b"])
