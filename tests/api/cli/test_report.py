import re

import pytest

from tests.claiming import populations, write_claim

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
