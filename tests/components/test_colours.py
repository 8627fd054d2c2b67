import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mapcheck.components.common.colouring import colour_by
from mapcheck.components.common.theme import DARK, LIGHT
from mapcheck.components.maps.curve_charts import curve_figure
from mapcheck.components.maps.error_overlay import PenaltyScale
from mapcheck.compute.maps.fidelity.curves import Curves, RowErrors
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.pca import PCA


def counts(values):
    colouring = colour_by(pd.Series(values, name="column"), LIGHT)
    found = np.bincount(colouring.codes, minlength=len(colouring.palette))
    return {label: found[code] for code, label in colouring.labels.items() if found[code]}


def test_groups_are_counted_and_blanks_shown():
    assert counts(["True", "False", None, "True"]) == {"False": 1, "True": 2, "(blank)": 1}
    assert list(counts([10, 2, np.nan, 2, 7])) == ["2", "7", "10", "(blank)"]
    assert list(counts(["c10", "c9", "C1"])) == ["C1", "c9", "c10"]
    assert counts(pd.to_datetime(["2024-02-01", None])) == {"2024-02-01": 1, "(blank)": 1}
    assert counts([np.nan, np.inf]) == {"(blank)": 2}


def test_hundreds_of_values_show_the_commonest():
    found = counts(["usual"] * 50 + [f"rare {n}" for n in range(300)])
    assert (found["usual"], found["289 other values"], sum(found.values())) == (50, 289, 350)


def test_numbers_and_dates_get_a_gradient_that_one_far_value_does_not_flatten():
    numbers = colour_by(pd.Series([*np.linspace(0, 1, 500), 1e9, np.nan], name="x"), LIGHT)
    assert len(set(numbers.codes[:500])) == 64
    assert numbers.ticks[-1].startswith("≥")
    assert numbers.labels[numbers.codes[-1]] == "(blank)"
    days = colour_by(pd.Series(pd.date_range("2024-01-01", periods=31), name="d"), LIGHT)
    assert days.ticks == ["2024-01-01", "2024-01-16", "2024-01-31"]


def test_overlays_go_by_penalty_and_not_by_count():
    errors = RowErrors(
        np.arange(4), np.full(4, 3), np.array([0, 400, 0, 400]), np.array([0, 0, 400, 400])
    )
    mild = RowErrors(
        errors.rows, errors.count, errors.false_penalty // 4, errors.missing_penalty // 4
    )
    plain, false, missing = LIGHT.faultless, LIGHT.kinds["false"], LIGHT.kinds["missing"]
    for overlay, colours in {
        "false": [plain, false, plain, false],
        "missing": [plain, plain, missing, missing],
        "both": [plain, false, missing, LIGHT.both],
    }.items():
        scale = PenaltyScale.fitting(overlay, [mild, errors], LIGHT)
        assert [scale.palette[code] for code in scale.codes(errors)] == colours
        assert 0 < scale.codes(mild)[3] < scale.codes(errors)[3]


def test_the_stretched_axis_is_labelled_with_true_scores():
    level = Curves(np.arange(1, 4), *[np.full(3, 0.95)] * 3)
    maps, chance = {"pca": MapSpec.fitted(PCA())}, Curves.by_chance(99, 3)
    figure = curve_figure("continuity", maps, {"pca": level}, {}, chance, 2, LIGHT)
    axis = figure["layout"]["yaxis"]
    assert figure["data"][1]["y"][0] == pytest.approx(
        axis["tickvals"][axis["ticktext"].index("0.95")]
    )
    assert axis["range"][0] < min(figure["data"][0]["y"])


def test_the_stylesheet_and_the_figures_use_the_same_colours():
    css = (Path(__file__).parents[2] / "assets/base.css").read_text()
    for name in LIGHT.kinds:
        expected = [theme.kinds[name] for theme in (LIGHT, DARK)]
        assert re.findall(rf"--{name}: (#\w+)", css) == expected
