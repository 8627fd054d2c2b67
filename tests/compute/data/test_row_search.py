import pytest

import mapcheck
from mapcheck import InputError
from mapcheck.components.common.colouring import colour_by_name
from mapcheck.components.common.theme import LIGHT
from mapcheck.compute.data.colour_columns import most_telling_annotation
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.row_search import find_rows
from mapcheck.compute.data.row_texts import excerpt


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (" T007 ", [7]),
        ("row 3", [2]),
        ("#3", [2]),
        ("birch", range(40, 80)),
        ("t11", range(110, 120)),
    ],
)
def test_search(blobs, text, rows):
    assert find_rows(mapcheck.load(blobs), text)[0].tolist() == list(rows)


def test_search_folds_case_beyond_ascii(blobs):
    blobs["kind"] = blobs["kind"].replace("ash", "Straße")
    assert find_rows(mapcheck.load(blobs), "STRASSE")[0].tolist() == list(range(40))


def test_a_search_that_finds_nothing_says_why(blobs):
    blobs.iloc[0, 2:] = None
    for text, cause in (("oak", "No id, row number"), ("0", "No id"), ("1", "were left out")):
        with pytest.raises(InputError, match=cause):
            find_rows(mapcheck.load(blobs), text)


def test_the_first_colour_is_the_annotation_that_explains_most(blobs):
    blobs.insert(1, "coin", ["heads", "tails"] * 60)
    assert most_telling_annotation(mapcheck.load(blobs)) == "kind"


def test_the_examples_have_the_features_that_they_were_made_with():
    found = {
        name: sum(column.role == "feature" for column in example.load().about.columns)
        for name, example in EXAMPLES.items()
        if example.is_listed
    }
    # Three of the 64 pixels are blank in every digit.
    assert list(found.values()) == [61, 13, 30, 24, 20, 24, 36]


@pytest.fixture
def notes(blobs):
    blobs["title"] = [f"An application, number {n}" for n in range(120)]
    blobs["body"] = [f"Nothing much was said of it on day {n}, or after it" for n in range(120)]
    blobs.loc[3, "title"], blobs.loc[5, "body"] = "Two CATS (c++) asleep", "A birch, and a cat"
    blobs.loc[9, "body"] = "我们今天都很喜欢足球"
    blobs.loc[11, "title"] = "At the Café Müller"
    return mapcheck.load(blobs)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("cat", [3, 5]),
        ("(C++)", [3]),
        ("asleep two", [3]),
        ("sleep", [3]),
        ("足球", [9]),
        ("cafe muller", [11]),
        ("birch", [5, *range(40, 80)]),
        ("7", [6]),
    ],
)
def test_search_covers_every_text_column(notes, text, rows):
    assert find_rows(notes, text)[0].tolist() == rows


def test_a_column_that_is_nearly_unique_is_never_the_colour(blobs):
    blobs["kind"] = [
        f"A remark of some length, which is number {n // 2 * 2 if n < 20 else n}"
        for n in range(120)
    ]
    reference = mapcheck.load(blobs)
    assert (reference.annotations, most_telling_annotation(reference)) == (["kind"], None)
    assert set(colour_by_name(reference, "kind", LIGHT).codes) == {0}


def test_an_excerpt_starts_later_only_to_reach_a_match():
    text = "word " * 100 + "needle " + "word " * 100
    assert excerpt(text, 140, around=30).startswith("word word")
    deep = excerpt(text, 140, around=500)
    assert (deep[0], deep[-1], deep.index("needle") < 30, len(deep) <= 141) == (
        "…",
        "…",
        True,
        True,
    )
