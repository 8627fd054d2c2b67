import numpy as np
import pytest

from tests.texts import reviews

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def test_one_click_on_the_data_tab_maps_the_text(visit, tmp_path):
    frame = reviews().rename(columns={"review": MARKUP}).assign(stars=np.arange(60) * 7 % 5)
    frame.loc[4, MARKUP] = ""
    frame.to_csv(tmp_path / "reviews.csv", index=False)
    user = visit("?data=wine&tab=data")
    user.sees("#receipt", "alcohol")
    user.upload(tmp_path / "reviews.csv")
    user.sees("#offers", "Most of this file is text that is not in the maps")
    user.page.locator("#data-notes").get_by_role("button", name="Embed the text").click()
    user.sees("#summary", "59 of 60 rows (1 left out)")
    user.sees("#summary", "by TF-IDF")
    user.until(lambda: len(user.coords("umap")) == 2 * 59)
    assert user.page.locator("#map-umap").is_visible()
    user.page.click("input[name=tab][value=data]")
    user.sees("#data-notes", f"The maps show the text in '{MARKUP}'")
    user.sees("#data-notes", "Left out 1 row with an empty text: row 5.")
