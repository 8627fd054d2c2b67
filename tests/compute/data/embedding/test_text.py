"""Text with no model: reading it, embedding it, and the cache of its vectors."""

import csv
import itertools
import json
import shutil

import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError
from mapcheck.cli import main
from mapcheck.compute.data.embedding import embedding_column
from mapcheck.compute.data.embedding.tfidf import terms_in
from tests.texts import reviews, share_alike

FRAME = reviews()
TEXTS = [*FRAME["review"][:4], "", *FRAME["review"][5:]]
ONE = pd.DataFrame({"review": TEXTS})
SAVED = {
    "one.csv": ONE.to_csv(index=False),
    "quoted.csv": ONE.to_csv(index=False, quoting=csv.QUOTE_ALL, lineterminator="\r\n"),
    "headless.csv": ONE.to_csv(index=False, header=False),
    "unquoted.csv": "\n".join(["review", *TEXTS]),
    "lines.txt": "\n".join(TEXTS) + "\n",
    "labelled.csv": FRAME.assign(review=TEXTS).to_csv(index_label="id"),
    "semicolons.csv": FRAME.assign(review=TEXTS).to_csv(index=False, sep=";"),
    "headless.tsv": FRAME.assign(review=TEXTS).to_csv(index=False, header=False, sep="\t"),
    "records.jsonl": ONE.to_json(orient="records", lines=True),
}


@pytest.mark.parametrize("name", SAVED)
def test_sentences_give_the_same_vectors_however_they_are_saved(name, tmp_path):
    (tmp_path / name).write_text(SAVED[name], newline="")
    data = mapcheck.load(tmp_path / name, embed="text")
    assert data.dataset.table[data.embedded.column].fillna("").tolist() == TEXTS
    assert "Left out 1 row with an empty text: row 5." in data.warnings
    assert data.positions.tolist() == [row for row in range(60) if row != 4]
    assert np.array_equal(data.matrix, mapcheck.load(TEXTS, embed="text").matrix)


def test_a_short_table_under_many_lines_of_notes_is_no_prose(blobs, tmp_path):
    notes = "Measured by hand in the north wood\n" * 14
    (tmp_path / "a.csv").write_text(notes + blobs[:12].to_csv(index=False))
    assert mapcheck.load(tmp_path / "a.csv").features == ["length", "width", "depth", "mass"]


def test_topics_come_together_and_other_columns_annotate():
    data = mapcheck.load(FRAME.assign(stars=np.arange(60) * 7 % 5), embed="REVIEW")
    assert share_alike(data.matrix, FRAME["topic"]) == 1
    assert (data.metric, data.scale, data.features) == ("cosine", "none", ["review vectors"])
    assert {"topic", "stars"} <= {*data.annotations}
    assert data.summary[1] == "review by TF-IDF"
    assert data.dataset.vectors["review vectors"].parts == ()


def test_the_order_of_the_rows_changes_no_vector():
    backwards = mapcheck.load(FRAME[::-1].reset_index(drop=True), embed="text").matrix
    assert np.array_equal(backwards[::-1], mapcheck.load(FRAME, embed="text").matrix)


@pytest.mark.parametrize(
    "topics, between",
    [
        (["足球 比赛 球员 进球 教练", "股票 银行 利率 市场 基金"], ""),
        (["ฟุตบอล นักเตะ ประตู สนาม กรรมการ", "ธนาคาร ดอกเบี้ย หุ้น ตลาด กำไร"], ""),
        (["क्रिकेट खिलाड़ी गेंद मैदान पारी", "बैंक ब्याज बाज़ार मुनाफ़ा निवेश"], " "),
        (["футбол игрок тренер ворота судья", "банк процент рынок прибыль акция"], " "),
    ],
    ids=["Chinese", "Thai", "Hindi", "Russian"],
)
def test_other_scripts_come_together_too(topics, between):
    texts = [between.join(w) for t in topics for w in itertools.combinations(t.split(), 3)]
    assert share_alike(mapcheck.load(texts, embed="text").matrix, [0] * 10 + [1] * 10) == 1


def test_a_word_keeps_its_vowel_marks_and_meets_its_inflections():
    assert next(terms_in("क्रिकेट")) == "क्रिकेट"
    assert {*terms_in("Тренера")} & {*terms_in("тренеры")}


def test_a_text_like_no_other_is_kept_and_said():
    data = mapcheck.load([*FRAME["review"], "Zyzzyva", "?!", " \u200b"], embed="text")
    assert (len(data), data.embedded.left_out) == (62, 1)
    assert any("nothing in common between 2 texts" in note for note in data.warnings)
    assert np.allclose(np.linalg.norm(data.matrix, axis=1), 1)


def test_an_empty_text_is_left_out_beside_other_features():
    frame = ONE.assign(stars=np.arange(60) * 7 % 5)
    assert len(mapcheck.load(frame, embed="text", features=["review vectors", "stars"])) == 59


def test_a_script_is_told_of_the_flag(tmp_path, capsys):
    FRAME.to_csv(path := tmp_path / "reviews.csv", index=False)
    assert main(["inspect", str(path)]) == 2
    assert "(--embed review)" in capsys.readouterr().err
    assert main(["inspect", str(path), "--embed", "review", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["embedded"]
    assert (found["column"], found["method"], found["left_out"]) == ("review", "TF-IDF", 0)
    [doubt] = mapcheck.load(FRAME.assign(stars=np.arange(60) * 7 % 5)).doubts
    assert doubt.endswith("embed it (--embed review).")


@pytest.mark.parametrize(
    "embed, said",
    [
        ("nothing", "There is no column 'nothing' to embed. Name one of 'tag', 'kind'"),
        ("mass", "'mass' holds no text"),
        ("text", "No column holds sentences"),
        ("pictures", "has no pictures to embed"),
    ],
)
def test_what_cannot_be_embedded_is_refused(blobs, embed, said):
    with pytest.raises(InputError, match=said):
        mapcheck.load(blobs, embed=embed)


def test_vectors_are_cached_by_content_and_the_cache_may_be_lost(tmp_path, monkeypatch):
    calls, real = [], embedding_column.by_tfidf
    monkeypatch.setattr(embedding_column, "by_tfidf", lambda *a: calls.append(1) or real(*a))
    first = mapcheck.load(FRAME, embed="text").matrix

    def calls_after_loading(frame=FRAME):
        assert np.array_equal(mapcheck.load(frame, embed="text").matrix, first)
        return len(calls)

    assert calls_after_loading(FRAME.rename(columns={"review": "body"})) == 1
    [stored] = (tmp_path / "home/vectors").iterdir()
    stored.write_bytes(stored.read_bytes()[:900])
    assert calls_after_loading() == 2
    shutil.rmtree(tmp_path / "home")
    assert calls_after_loading() == 3

    monkeypatch.setenv("MAPCHECK_CACHE_BYTES", "12KB")
    for start in range(1, 6):
        mapcheck.load(FRAME[start:], embed="text")
    assert len(calls) == 8
    assert (
        0 < sum(path.stat().st_size for path in (tmp_path / "home/vectors").iterdir()) <= 12 << 10
    )
