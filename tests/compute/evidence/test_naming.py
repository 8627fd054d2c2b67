import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck.compute.data.colour_columns import most_telling_annotation
from mapcheck.compute.data.columns.coordinates import anonymous_among
from mapcheck.compute.evidence.explain.contrast import contrast
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.naming.captions import captioned, group_holding
from mapcheck.compute.evidence.naming.exemplars import members_of_group, typical_rows
from mapcheck.compute.neighbours.space import Space
from tests.subjects import SUBJECTS, sentences, with_vectors


def captions(source, codes, **options):
    grouping = Grouping(tuple("ABCDEF"[: max(codes) + 1]), np.asarray(codes), source="map")
    return captioned(mapcheck.load(source, **options), grouping).captions


def labels(*given, **options):
    return [caption.text for caption in captions(*given, **options)]


THIRDS = np.repeat([0, 1, 2], 40)


def test_an_annotation_names_a_group_with_its_shares_where_it_is_mixed(blobs):
    assert labels(blobs, THIRDS) == ["ash", "birch", "cedar"]
    assert labels(blobs, np.repeat([0, 1], [80, 40])) == ["ash 50%, birch 50%", "cedar"]


def test_a_value_that_means_nothing_alone_is_given_with_its_column(blobs):
    assert (
        labels(blobs.assign(kind=THIRDS).rename(columns={"kind": "digit"}), THIRDS)[2]
        == "digit = 2"
    )


def test_a_sentence_has_no_brackets_within_brackets(blobs):
    frame = blobs.drop(columns="kind").assign(digit=THIRDS)
    mixed = captions(frame, np.repeat([0, 1], [80, 40]))[0]
    assert (mixed.text, mixed.in_a_sentence) == ("digit = 0 (50%), 1 (50%)", "mostly digit = 0, 1")


def test_a_class_number_is_no_amount_and_gets_a_keyword_beside_it():
    frame = with_vectors(sentences()).assign(label=np.repeat([0, 7, 3], 60))
    assert labels(frame, np.repeat([0, 1, 2], 60))[1] == "oven · label = 7"
    found = contrast(mapcheck.load(frame), np.arange(60, 120))
    assert [one.name for one in found.differences] == ["label is 7"]


def test_an_id_of_an_ontology_and_unknown_name_nothing(blobs):
    blobs.insert(1, "type_term", [f"CL:000023{n}" for n in THIRDS])
    blobs["kind"] = blobs["kind"].replace("ash", "Unknown")
    found = captions(blobs, THIRDS)
    assert [one.text for one in found[1:]] == ["birch", "cedar"]
    assert found[0].basis == "features"
    assert most_telling_annotation(mapcheck.load(blobs)) == "kind"


def test_a_label_never_shows_a_minority_alone(blobs):
    kinds = [f"A kind with a long name, {n}" for n in ("one", "two", "six")]
    blobs["kind"] = np.where(THIRDS == 0, np.tile(kinds, 40), "other kind")
    assert labels(blobs, np.minimum(THIRDS, 1))[0].count("%") == 3


def test_a_clustering_and_an_unrelated_column_name_nothing(blobs):
    coin = np.tile(["heads"] * 3 + ["tails"], 30)
    found = labels(blobs.drop(columns="kind").assign(leiden=THIRDS, coin=coin), THIRDS)
    assert [label.split(",")[0] for label in found] == ["high length", "high width", "high depth"]


def test_two_groups_of_one_kind_are_told_apart(blobs):
    blobs["kind"] = np.where(THIRDS == 2, "cedar", "ash")
    first, second, third = labels(blobs, THIRDS)
    assert (first[:6], second[:6], third) == ("ash · ", "ash · ", "cedar")
    assert first != second


def test_keywords_name_texts_and_leave_out_what_all_share():
    found = captions(with_vectors(sentences()), np.repeat([0, 1, 2], 60))
    for caption, (subject, words) in zip(found, SUBJECTS.items(), strict=True):
        assert caption.terms[0] == subject
        assert {*caption.keywords} <= {subject, *words.split()}


def test_a_group_of_two_subjects_is_named_by_both():
    mixed = labels(with_vectors(sentences()), np.repeat([0, 1], [120, 60]))[0]
    assert {theme.split(",")[0] for theme in mixed.split(" / ")} == {"football", "oven"}


def test_a_random_part_of_one_subject_has_no_keywords():
    frame = with_vectors(sentences(200).iloc[:200])
    assert [one.keywords for one in captions(frame, np.arange(200) % 2)] == [(), ()]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Der Fußball ist heute gut", "Der Käse ist heute gut", ["fußball", "käse"]),
        ("我们今天都很喜欢足球", "我们今天都很喜欢面包", ["足球", "面包"]),
        ("आज हमें क्रिकेट पसंद है", "आज हमें मिठाई पसंद है", ["क्रिकेट", "मिठाई"]),
        ("<p>it isn't cheese</p> http://a.b/c", "it is the <i>oven's</i>", ["cheese", "oven"]),
    ],
)
def test_keywords_in_other_scripts_and_among_markup(first, second, expected):
    frame = pd.DataFrame({"subject": np.repeat(["a", "b"], 40)})
    frame["text"] = [f"{text} {n}" for n, text in enumerate(np.repeat([first, second], 40))]
    found = captions(with_vectors(frame), np.repeat([0, 1], 40))
    assert all(word in one.keywords for word, one in zip(expected, found, strict=True))
    assert max(len(one.keywords) for one in found) <= 2


def test_with_nothing_to_go_by_a_label_points_to_a_typical_row():
    frame = with_vectors(sentences()).drop(columns="text")
    for group, caption in enumerate(captions(frame, np.repeat([0, 1, 2], 60))):
        assert caption.text == f"like row {caption.typical[0] + 1}"
        assert {row // 60 for row in caption.typical} == {group}
        assert caption.in_a_sentence == caption.beside_the_name == ""


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "braycurtis"])
def test_typical_rows_stand_for_each_part_and_the_edge_faces_the_other_rows(metric):
    line = np.r_[np.linspace(1, 2, 41), np.linspace(5, 6, 21), np.linspace(6.1, 9, 30)]
    space = Space.of(np.c_[line, np.ones(92)], metric)
    first, second = typical_rows(space, np.arange(62), 2)
    assert first < 41 <= second
    assert members_of_group(space, np.arange(62), 2).edge[0] == 61


def test_a_name_follows_a_group_that_changes_a_little():
    grouping = Grouping(("A", "B"), np.repeat([1, 0, -1], 40))
    assert group_holding(grouping, np.arange(5, 45)) == 1
    assert group_holding(grouping, np.arange(20, 60)) is None
    assert group_holding(grouping, np.arange(80, 120)) is None


@pytest.mark.parametrize(
    ("stem", "count", "are_anonymous"),
    [
        *(("PC_", 3, True), ("emb_", 16, True), ("pixel", 64, True), ("column ", 300, True)),
        *(
            ("V", 300, True),
            ("column ", 13, False),
            ("column ", 32, True),
            ("z", 32, True),
            ("f", 20, False),
            ("q", 100, False),
            ("CD", 100, False),
        ),
    ],
)
def test_which_names_say_nothing(stem, count, are_anonymous):
    names = {f"{stem}{n}" for n in range(count)}
    assert anonymous_among([*names, "age"]) == (names if are_anonymous else set())


def test_coordinates_are_not_ranked_and_a_poor_rule_is_not_given(blobs):
    frame = with_vectors(sentences()).assign(stars=np.repeat([1, 3, 5], 60) + np.arange(180) % 2)
    found = contrast(mapcheck.load(frame), np.arange(60))
    assert ([one.column for one in found.differences], found.rule) == (["stars"], None)
    assert contrast(mapcheck.load(blobs), np.arange(0, 120, 3)).rule is None


def test_the_islands_of_the_debian_packages_need_no_section(shared):
    frame = pd.read_parquet(shared / "real/packages.parquet")
    found = labels(frame.drop(columns="section"), pd.factorize(frame["section"], sort=True)[0])
    words = ("font", "game", "mail", "sequence", "audio")
    assert [word in label for word, label in zip(words, found, strict=True)] == [True] * 5
