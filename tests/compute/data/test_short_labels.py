from hypothesis import given
from hypothesis import strategies as st

from mapcheck.compute.data.short_labels import told_apart

STEM = "CD4-positive, alpha-beta memory T cell of the blood"


def test_what_tells_long_names_apart_is_kept():
    names = [f"{STEM}, subtype {letter}" for letter in "AB"] + ["Monocyte of the classical kind"]
    assert told_apart(names, 28) == [
        "CD4-positive…subtype A",
        "CD4-positive…subtype B",
        "Monocyte of the classical…",
    ]


def test_a_difference_in_the_middle_is_kept():
    first, second = told_apart([f"{STEM} from {site} {STEM}" for site in ("Leeds", "York")], 30)
    assert ("Leeds" in first, "York" in second, len(first) <= 30) == (True, True, True)


@given(st.lists(st.lists(st.sampled_from(["a", "b ", "long words ", STEM])).map("".join)))
def test_different_names_stay_different(names):
    assert len(set(told_apart(names, 20))) == len(set(names))
