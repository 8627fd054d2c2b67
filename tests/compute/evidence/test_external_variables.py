import numpy as np
import pytest
from scipy.stats import ttest_ind

from mapcheck.compute.evidence.explain.external_variables import Groups, sharing

RUNS = 60


def share_found(variable, is_yes_or_no=False):
    """How often a step is found between two groups that lie 10 sigma apart."""
    found = 0
    for seed in range(RUNS):
        random, labels = np.random.default_rng(seed), np.arange(200) % 2
        points = random.normal(size=(200, 6))
        points[:, 0] += 10 * labels
        groups = Groups(points, labels)
        values = variable(points[:, 0], labels) + random.normal(size=200)
        values = (values > 0).astype(float) if is_yes_or_no else values
        [step] = groups.steps(values[groups.rows, None])
        found += step.beyond >= 0.3 and step.p <= 0.01
    return found / RUNS


@pytest.mark.parametrize(
    "variable",
    [lambda x, _: 0 * x, lambda x, _: x, lambda x, _: -0.5 * x, lambda x, _: (x + 4) ** 2 / 10],
    ids=["unrelated", "rising", "falling", "bending"],
)
def test_a_trend_is_no_step(variable):
    assert share_found(variable) <= 0.05


@pytest.mark.parametrize(
    "variable", [lambda _, group: group, lambda x, group: x + 8 * group], ids=["flat", "on a slope"]
)
def test_a_step_is_found(variable):
    assert share_found(variable) >= 0.9


def test_a_yes_or_no_variable_can_step_too():
    assert share_found(lambda _, group: group - 0.5, is_yes_or_no=True) >= 0.9


@pytest.mark.parametrize("width", [1, 2, 4, 30])
def test_blank_values_leave_the_difference_as_it_is(width):
    random, labels = np.random.default_rng(0), np.arange(300) % 3
    points = random.normal(size=(300, width)) + 8 * random.normal(size=(3, width))[labels]
    values = np.where(random.random(300) < 0.05, np.nan, labels + random.normal(size=300))
    groups = Groups(points, labels)
    for step in groups.steps(values[groups.rows, None]):
        first, second = (
            side.clip(*np.nanquantile(side, [0.01, 0.99], method="nearest"))
            for side in (values[labels == step.a], values[labels == step.b])
        )
        spread = np.sqrt((np.nanvar(first) + np.nanvar(second)) / 2)
        expected = (np.nanmean(second) - np.nanmean(first)) / spread
        assert step.whole == pytest.approx(expected)
        p_of_three = 3 * ttest_ind(first, second, nan_policy="omit").pvalue
        assert np.log(step.p) == pytest.approx(np.log(p_of_three), rel=0.05)


def test_variables_tested_together_have_the_steps_that_each_has_alone():
    random, labels = np.random.default_rng(0), np.arange(600) % 3
    points = random.normal(size=(600, 5)) + 8 * np.eye(5)[labels]
    groups = Groups(points, labels)
    noise = random.standard_t(2, 600)
    rare = 1.0 * (np.arange(600) < 3)
    columns = noise, labels + noise, points[:, 0] + noise, 1.0 * (labels + noise > 1), rare
    variables = [column[groups.rows, None] for column in columns]
    for values, together in zip(variables, groups.steps_of_each(variables), strict=True):
        for alone, step in zip(groups.steps(values), together, strict=True):
            assert vars(step) == pytest.approx(vars(alone))


def test_sharing_on_four_rows_worked_on_paper():
    values, rows = np.array([[1.0], [1], [-1], [-1]]), np.arange(4)
    for nearest, expected in (([1, 0, 3, 2], 1), ([2, 3, 0, 1], -1), ([1, 2, 3, 0], 0)):
        assert sharing(values, np.array(nearest)[:, None], rows) == expected
