import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.counting import cells, counts, written

pytestmark = pytest.mark.slow


def test_a_layer_its_recipe_a_pivot_and_another_metric(visit, tmp_path):
    values = counts(rows=60, width=70)[0]
    user = visit("?data=wine&tab=data")
    user.sees("#receipt", "alcohol")
    user.upload(written(cells(np.log1p(values), layers={"counts": values}), tmp_path / "a.h5ad"))
    user.page.locator('[data-key="layer"]').select_option(label="layers/counts")
    user.sees("#summary", "as 50 componentsnormalised, log")
    user.page.get_by_role("button", name="Undo: Take log(1 + x)").click()
    user.sees("#summary", "normalisedeuclidean")
    assert user.until(lambda: "log=&" in user.page.url)
    user.page.get_by_role("button", name="Bray-Curtis instead").click()
    user.sees("#summary", "as 70 dimensionssharesbraycurtis")

    long = pd.DataFrame(np.log1p(values[:20, :6])).rename_axis(index="site", columns="assay")
    long.stack().rename("level").to_csv(tmp_path / "long.csv")
    user.upload(tmp_path / "long.csv")
    user.page.locator("#offers").get_by_role("button", name="Pivot").click()
    user.sees("#summary", "all 20 rows6 featuresstandardised")
    expect(user.page.locator("#offers")).to_be_empty()
    user.page.locator('[data-key="metric"]').select_option(label="braycurtis")
    user.sees("#summary", "unscaledbraycurtis")
    expect(user.page.locator("#working")).to_be_hidden()
