"""Ids that look like numbers, or that two files pad or lengthen in their own ways."""

import numpy as np
import pandas as pd
import pytest

import mapcheck

RANDOM = np.random.default_rng(0)
QIITA = [f"10317.{n:09}" for n in RANDOM.choice(99_999, 40, replace=False)]


def joined(tmp_path, ours, theirs, heading="sample_id", transpose=False, **options):
    data = pd.DataFrame(RANDOM.random((len(ours), 50)), pd.Index(ours, name=heading))
    data = data.add_prefix("f")
    (data.T.rename_axis("feature") if transpose else data).to_csv(tmp_path / "data.csv")
    notes = pd.DataFrame({"#SampleID": theirs, "truth": [f"r{n}" for n in range(len(ours))]})
    notes.sample(frac=1, random_state=0).to_csv(tmp_path / "notes.csv", index=False)
    return mapcheck.load(
        tmp_path / "data.csv", meta=tmp_path / "notes.csv", transpose=transpose, **options
    )


@pytest.mark.parametrize(
    ("ids", "options"),
    [
        (QIITA, {}),
        (QIITA, {"heading": None}),
        (QIITA, {"transpose": True}),
        ([f"{a}.{b}" for a in (1, 2, 3) for b in range(1, 13)], {}),
    ],
)
def test_ids_with_a_dot_stay_text_and_join(ids, options, tmp_path):
    data = joined(tmp_path, ids, ids, **options)
    assert (data.dataset.table.iloc[:, 0].tolist(), len(data.features)) == (ids, 50)
    assert data.dataset.table["truth"].tolist() == [f"r{n}" for n in range(len(ids))]


def test_a_measurement_that_is_called_an_index_stays_a_number(tmp_path):
    frame = pd.DataFrame(RANDOM.random((30, 3)), columns=["index", "ID", "OD"])
    frame.to_csv(tmp_path / "pipes.csv", index=False)
    assert mapcheck.load(tmp_path / "pipes.csv").features == list(frame)


def test_wells_match_with_and_without_their_zeros(tmp_path):
    wells = [(row, column) for row in "ABC" for column in range(1, 13)]
    data = joined(tmp_path, [f"{r}{c:02}" for r, c in wells], [f"{r}{c}" for r, c in wells])
    assert data.dataset.table["truth"].tolist() == [f"r{n}" for n in range(36)]


def test_a_match_on_a_sequencers_own_number_is_doubted_with_an_example(tmp_path):
    ours = [f"Sample{n}_S{31 - n}" for n in range(1, 31)]
    theirs = [f"S{n}" for n in range(1, 31)]
    with pytest.raises(mapcheck.InputError, match="'Sample1_S30' could go with 'S30' or with 'S1'"):
        joined(tmp_path, ours, theirs)
    data = joined(tmp_path, ours, theirs, join_on="sample_id=SampleID")
    assert "'Sample30_S1' goes with 'S1'" in data.doubts[0]
