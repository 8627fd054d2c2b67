import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pptx import Presentation

pytestmark = pytest.mark.slow

MARKUP = "<img src=x>"


def test_the_slide_follows_its_outcome_and_downloads_as_it_shows(visit, tmp_path):
    kinds = np.arange(300) // 100
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)) + 9 * np.eye(3)[kinds])
    table = table.add_prefix("f").assign(kind=np.array([MARKUP, "cat", "dog"])[kinds])
    table["churn"] = np.where(np.arange(300) % 100 < np.array([60, 30, 5])[kinds], "yes", "no")
    table.to_csv(tmp_path / "pets.csv", index=False)
    user = visit("?data=wine&tab=summary&panels=pca")
    page = user.page
    user.upload(tmp_path / "pets.csv")
    user.sees(".slide-title", "natural clusters, and they churn at 60%, 30% and 5%")
    user.sees(".slide table", MARKUP)
    box = page.locator(".slide-page").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert box["width"] / box["height"] == pytest.approx(16 / 9, abs=0.01)

    user.pick("event", "no")
    user.sees(".slide-title", "95%, 70% and 40%")
    page.reload()
    expect(title := page.locator(".slide-title")).to_contain_text("95%, 70% and 40%")
    saved = user.download(page.locator("#study-controls [data-slide=pptx]"))
    assert Presentation(str(saved)).slides[0].shapes.title.text == title.inner_text().strip()
