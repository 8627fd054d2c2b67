import numpy as np
import pandas as pd
import pytest

from mapcheck.cli import main

ODD = "=1+1\x1b[31m"


@pytest.fixture
def file(tmp_path):
    """Rows 1 to 3 have no features, row 4 has no label, and rows 10 and 150 have the wrong one."""
    points = np.random.default_rng(0).normal(size=(200, 4)) + np.repeat([0, 9], 100)[:, None]
    points[:3] = np.nan
    table = pd.DataFrame(points, columns=list("abcd")).assign(kind=np.repeat(["cat", ODD], 100))
    table.loc[[3, 9, 149], "kind"] = [None, ODD, "cat"]
    table.to_csv(tmp_path / "pets.csv", index=False)
    return tmp_path / "pets.csv"


def test_the_json_ranks_every_labelled_row_by_its_number_in_the_file(command, file):
    status, found = command("labels", file, "--groups", "KIND")
    rows = found["rows"]
    assert (status, found["suspects"], found["rows_in_file"]) == (0, 2, 200)
    assert rows[:2] == [
        {"row": 10, "label": ODD, "likely": "cat", "score": 1},
        {"row": 150, "label": "cat", "likely": ODD, "score": 1},
    ]
    assert sorted(one["row"] for one in rows) == list(range(5, 201))
    assert (np.diff([one["score"] for one in rows]) <= 0).all()
    assert np.sum(found["mixing"]["data"], axis=1) == pytest.approx([1, 1])
    assert found["mixing"]["map"] is None


def test_a_sample_keeps_the_numbers_of_the_file_and_a_map_is_compared(command, file):
    _, found = command("labels", file, "--sample", 120, "--method", "pca")
    kinds = pd.read_csv(file).kind
    assert found["groups"] == "kind" and 119 <= len(found["rows"]) <= 120
    assert all(kinds[one["row"] - 1] == one["label"] for one in found["rows"])
    assert "a sample of 120" in " ".join(found["notes"])
    assert np.shape(found["mixing"]["map"]) == (2, 2) and "on PCA" in found["mixing"]["summary"]


def test_labels_stay_text_in_the_terminal_and_the_spreadsheet(file, capsys):
    out = file.with_name("rows.csv")
    assert main(["labels", str(file), "--out", str(out)]) == 0
    printed = capsys.readouterr().out
    assert "2 of 196 rows" in printed and "\n150 " in printed and "\x1b" not in printed
    rows = pd.read_csv(out)
    assert rows.row[rows.suspect].tolist() == [10, 150] and len(rows) == 196
    assert rows.label[0] == rows.likely[1] == f"'{ODD}"


def test_a_file_with_no_labels_and_a_continuous_column_are_refused(command, file):
    status, complaint = command("labels", file, "--groups", "a")
    assert status == 2 and "'a' is continuous" in complaint
    pd.read_csv(file).drop(columns="kind").to_csv(file, index=False)
    assert "--groups" in command("labels", file)[1]
