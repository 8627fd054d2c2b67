import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

MARKUP = "<img src=x>"


def test_two_spaces_are_rated_linked_and_downloaded(visit, tmp_path):
    random, kinds = np.random.default_rng(0), np.arange(150) % 3
    clean = random.normal(size=(150, 6)) + 8 * np.eye(6)[kinds]
    table = pd.DataFrame({"kind": np.array([MARKUP, "cat", "dog"])[kinds], "clean": [*clean]})
    table["noisy"] = [*clean + 5 * random.normal(size=clean.shape)]
    table.to_parquet(tmp_path / "pets.parquet")
    user = visit("?data=wine&tab=compare&panels=pca").concluded("one space only")
    page = user.page
    user.upload(tmp_path / "pets.parquet")
    user.concluded("clean is better than noisy for 'kind'")
    user.sees("#compare-caveat", "rates the drawing, not the embedding")

    maps = page.locator("mc-linked-map")
    page.locator(".by-group").get_by_text(MARKUP).click()
    for side in (0, 1):
        expect(maps.nth(side)).to_have_attribute("data-marked", "50")
    cut_off = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    assert page.locator(".by-group :is(th, td)").evaluate_all(cut_off) == 0

    page.click("#compare-views [name=boundaries]")
    user.sees("#compare-detail", "clean shows a boundary in 3 and noisy in 0")
    page.click("#compare-views [name=moved]")
    page.locator(".moved-head [data-row]").first.click()
    expect(page.locator(".chosen-rows .both-sides [data-row]")).to_have_count(30)
    user.until(lambda: "row" in user.link)
    page.reload()
    expect(maps.nth(1)).to_have_attribute("data-marked", "1")

    saved = pd.read_csv(user.download(page.locator("#compare-caveat button")))
    assert list(saved["predicted_clean"]) == list(table["kind"])
    assert saved["overlap"][int(user.link["row"]) - 1] == saved["overlap"].min()
