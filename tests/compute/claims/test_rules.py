import pytest

from mapcheck.compute.claims.group_rules import meeting
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.explain.contrast import contrast


@pytest.fixture
def reference(blobs):
    blobs["kind"] = blobs["kind"].replace("ash", "salt and pepper")
    blobs["rise and fall"] = blobs["mass"] * 10
    return build_reference(load_dataset(blobs))


@pytest.mark.parametrize(
    ("rule", "query"),
    [
        ("length > 3", "length > 3"),
        ("LENGTH<=3 AND kind is not Birch", "length <= 3 and kind != 'birch'"),
        ("kind is salt and pepper and width ≥ 0", "kind == 'salt and pepper' and width >= 0"),
        ("rise and fall > 1,000.5", "`rise and fall` > 1000.5"),
        ("kind = 'cedar'", "kind == 'cedar'"),
    ],
)
def test_a_rule_finds_the_rows_that_pandas_finds(reference, blobs, rule, query):
    assert meeting(reference, rule).nonzero()[0].tolist() == blobs.query(query).index.tolist()


@pytest.mark.parametrize("rule", ["height > 3", "kind > 3", "length", "length > 1 or width > 1"])
def test_a_rule_that_cannot_be_read_is_refused(reference, rule):
    with pytest.raises(InputError, match="rule"):
        meeting(reference, rule)


def test_a_learnt_rule_can_be_read_back(reference, blobs):
    rows = blobs.index[blobs["kind"] == "birch"].to_numpy()
    found = meeting(reference, contrast(reference, rows).rule.text)
    assert (found == (blobs["kind"] == "birch")).mean() > 0.97
