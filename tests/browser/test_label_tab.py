import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

MARKUP = "<img src=x>"


def test_suspects_are_listed_sorted_selected_and_marked_and_a_cell_has_its_rows(visit, tmp_path):
    true = np.repeat([0, 1, 2], 200)
    points = np.random.default_rng(0).normal(size=(600, 4)) + 9 * true[:, None]
    wrong, given = np.arange(5, 600, 10), true.copy()
    given[wrong] = (true[wrong] + 1) % 3
    kinds = np.array([MARKUP, "cat", "dog"])[given]
    pd.DataFrame(points, columns=list("abcd")).assign(kind=kinds).to_csv(
        tmp_path / "pets.csv", index=False
    )
    user = visit("?data=wine&tab=labels&panels=pca").concluded("178 rows")
    page = user.page
    user.upload(tmp_path / "pets.csv")
    user.concluded("60 of 600 rows").pick("panel", "PCA")
    user.sees("#study-title", "PCA")
    assert page.locator("header").first.bounding_box()["height"] < 50
    user.until(lambda: [len(points) for points in user.marks("study").values()] == [60])

    page.click("[name=by-label]")
    user.sees("th[aria-sort]", "Label ↑")
    labels = page.locator(".row-list td:nth-child(2)")
    expect(labels).to_have_text([MARKUP] * 20 + ["cat"] * 20 + ["dog"] * 10)
    page.click("[name=on]")
    expect(labels).to_have_text(["dog"] * 10)
    row = int(page.locator(".row-list tbody tr").first.get_attribute("data-row"))
    labels.first.click()
    user.until(lambda: user.link.get("row") == str(row + 1))
    page.reload()
    expect(page.locator(".row-list .chosen")).to_have_attribute("data-row", str(row))
    saved = pd.read_csv(user.download(page.locator(".list-bar").get_by_text("Download CSV")))
    assert sorted(saved.row) == (wrong + 1).tolist() and saved.row[50] == row + 1

    page.click("#study-views [name=mixing]")
    user.concluded("on PCA").page.click("[name=data-2-1]")
    user.sees("#study-body > h3", "20 rows of 'dog' with 'cat'")
    page.get_by_text("Select them all").click()
    user.until(lambda: sorted(user.selected("study")) == wrong[20:40].tolist())

    page.click("#study-views [name=suspects]")
    page.get_by_text("Show on the maps").click()
    user.sees("#measure-legend", "60 suspects in kind")
    expected = np.full(600, 4)
    expected[wrong] = true[wrong]
    user.until(lambda: user.coords("pca") and user.colours("pca") == expected.tolist())
