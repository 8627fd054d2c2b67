import json
import re

import numpy as np
import pandas as pd
import pytest

from mapcheck.compute.studies import report_study
from tests.claiming import populations, write_claim
from tests.picturing import grey, write_greys
from tests.subjects import sentences, with_vectors

QUICK = ("--method", "pca", "--no-stability")


@pytest.fixture
def report(command, tmp_path):
    def report(data, *flags):
        status, found = command("report", data, "--out", tmp_path / "report.html", *QUICK, *flags)
        assert status == 0, found
        return found, (tmp_path / "report.html").read_text("utf-8")

    return report


def test_it_says_which_columns_it_holds_and_holds_no_others(report, blobs, blobs_csv):
    blobs["owner"] = ["Ada Quill", "Bo Quill"] * 60
    blobs.to_csv(blobs_csv, index=False)
    found, text = report(blobs_csv, "--columns", "owner")
    assert (found["row_values"], "t007" in text, "Quill" in text) == (["tag", "owner"], True, True)
    assert "and its tag and owner" in text
    found, text = report(blobs_csv, "--columns", "", "--no-ids")
    assert (found["row_values"], "t007" in text, "Quill" in text) == ([], False, False)


def test_users_text_stays_text_and_nothing_is_fetched(report, blobs, blobs_csv):
    blobs["kind"] = blobs["kind"].replace("ash", "</script><img src=x>")
    blobs.rename(columns={"mass": "<u>mass"}).to_csv(blobs_csv, index=False)
    _, text = report(blobs_csv, "--groups", "kind")
    assert "&lt;/script&gt;&lt;img" in text
    assert not re.search("<img|<u>|<link|https?://|proven", text, re.IGNORECASE)


def test_it_shows_the_cards_on_its_data_with_their_earlier_attempts(command, report, tmp_path):
    for statement in ("At first", "And then"):
        keys = {"statement": statement, "kind": "neighbours", "method": "pca"}
        command("check", write_claim(tmp_path, populations(), **keys))
    _, text = report(tmp_path / "cases.csv")
    assert (text.count('class="claim-card"'), "Version 1: At first" in text) == (1, True)
    populations(seed=1).to_csv(tmp_path / "other.csv", index=False)
    assert report(tmp_path / "other.csv")[0]["cards"] == []


@pytest.fixture
def posts(tmp_path):
    """Texts and pictures, with an embedding."""
    frame = with_vectors(sentences(), apart=20)
    frame["text"] += " <u>marked</u>"
    frame["image"] = [{"bytes": grey(n), "path": None} for n in range(180)]
    frame.to_parquet(tmp_path / "posts.parquet")
    return tmp_path / "posts.parquet"


def test_it_shows_what_each_island_holds_and_says_so(report, posts):
    found, text = report(posts)
    assert re.findall(r"<h3>[A-C]: (\w+)", text).count("telescope") == 1
    assert (text.count("<q>The "), text.count('<img src="data:image/png')) == (12, 24)
    assert ("<u>" in text, "&lt;u&gt;marked" in text) == (False, True)
    assert {"text", "image"} <= {*found["summarised"]}
    assert "thumbnails of 8 typical rows (up to 96 pixels a side, and 1" in text


@pytest.mark.parametrize("flags", [["--no-ids"], ["--columns", ""]])
def test_either_flag_keeps_labels_texts_and_pictures_out(report, posts, flags):
    found, text = report(posts, *flags)
    assert not re.search("telescope|football|marked&|data:image", text)
    assert (found["samples"], found["summarised"]) == ([], [])


def test_without_labels_no_sentence_says_what_an_island_is(report, blobs_csv):
    assert "birch" in report(blobs_csv, "--columns", "mass")[1]
    assert "birch" not in report(blobs_csv, "--columns", "")[1]


def test_without_ids_no_part_of_an_id_or_a_path_is_quoted(report, blobs, blobs_csv, tmp_path):
    blobs["tag"] = blobs.pop("kind") + "wood/" + blobs["tag"] + ".png"
    blobs.to_csv(blobs_csv, index=False)
    folder = write_greys(tmp_path / "pictures", blobs["tag"][1:])
    assert "birchwood" in report(blobs_csv, "--images", folder)[1]
    assert "wood" not in report(blobs_csv, "--images", folder, "--no-ids")[1]


def test_thumbnails_stay_within_their_stated_size(report, posts, monkeypatch):
    monkeypatch.setattr(report_study, "THUMBNAIL_BYTES", 500)
    pictures = re.findall(r'base64,([^"]+)', report(posts)[1])
    assert len(pictures) >= 3
    assert sum(map(len, pictures)) <= 500


def branching(rows=360):
    """Three arms that meet, with ids that can be searched for, and annotations of other ids too."""
    random, arm = np.random.default_rng(1), np.arange(rows) % 3
    way = random.uniform(0, 10, rows)
    values = 0.15 * random.normal(size=(rows, 5)) + way[:, None] * np.eye(5)[arm]
    frame = pd.DataFrame(values.round(4), columns=[f"f{n}" for n in range(5)])
    letters = ["".join(random.choice(list("abcdefghij"), 6)) for _ in range(rows)]
    frame.insert(0, "case_id", [f"Zqx{word}" for word in letters])
    frame.loc[3, "f1"] = None
    return frame.assign(arm=np.array(["ash", "elm", "oak"])[arm], time=way * np.where(arm, 1, -1))


CLAIMS = {
    "clusters": {"groups": "arm", "external": ["time"]},
    "trajectory": {"external": ["time"], "branches": 1},
    "manifold": {"dimension": 1},
    "neighbours": {"external": ["time"]},
}


@pytest.mark.slow
def test_with_no_ids_none_is_left_in_the_slide_or_any_kind_of_card(command, report, tmp_path):
    frame, cards = branching(), []
    by_ids = f"[groups]\nA = {json.dumps(list(frame['case_id'][frame['f0'] > 4]))}"
    for n, (kind, keys) in enumerate([*CLAIMS.items(), ("clusters", {"more": by_ids})]):
        claim = write_claim(tmp_path, frame, kind=kind, method="tsne", **keys)
        # A file of its own, or each would be a version of the last.
        claim = claim.rename(tmp_path / f"{n}.toml")
        command("check", claim, "--out", tmp_path / f"{n}.json")
        cards += ["--card", tmp_path / f"{n}.json"]
    # As cards before format 6 drew their branch points.
    old = json.loads((tmp_path / "1.json").read_text()) | {"format": 5, "id": "f" * 16}
    [branches] = [check for check in old["checks"] if check["name"] == "branches"]
    assert branches["picture"]["series"][0]["name"].startswith("near row ")
    branches["picture"]["series"][0]["name"] = f"near {frame['case_id'][0]}"
    (tmp_path / "old.json").write_text(json.dumps(old))
    notes = pd.DataFrame({"case_id": [*frame["case_id"][2:], "Zqxstray"], "site": "kent"})
    notes.to_csv(tmp_path / "notes.csv", index=False)
    given = tmp_path / "cases.csv", "--meta", tmp_path / "notes.csv", *cards
    given += "--card", tmp_path / "old.json"

    assert f"near {frame['case_id'][0]}" in report(*given)[1]
    for groups in ((), ("--groups", "arm")):
        text = report(*given, *groups, "--no-ids")[1]
        assert text.count('class="claim-card"') == 6
        assert re.findall(r".{0,60}Zqx[a-j]{6}|Zqxstray", text) == []
