import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import mapcheck
from tests.browser.user import MAPS

pytestmark = pytest.mark.slow


def control(user, key):
    return user.page.locator(f'[data-key="{key}"]')


def on_data_tab(visit, *paths):
    user = visit("?data=wine&tab=data")
    user.sees("#receipt", "alcohol")
    user.upload(*paths)
    return user


def test_every_choice_reaches_the_maps_the_link_and_the_download(visit, blobs, tmp_path):
    blobs = blobs.assign(site=["north", "south"] * 60, depth=blobs["depth"].mask(blobs.index == 3))
    blobs.to_parquet(tmp_path / "trees.parquet")
    user = on_data_tab(visit, tmp_path / "trees.parquet")
    user.sees("#receipt", "site")
    control(user, "roles kind").select_option(label="feature")
    control(user, "missing").select_option(label="drop the rows")
    control(user, "batch").select_option(label="site")
    control(user, "log mass").check()
    control(user, "scale").select_option(label="robustly scaled")
    user.sees("#summary", "log, batch-centred, robustly scaled")
    user.sees("#data-notes", "Centred within")
    for key, value, said in (
        ("weights width", "3", "weighted"),
        ("components", "3", "3 components"),
    ):
        control(user, key).fill(value)
        user.page.keyboard.press("Enter")
        user.sees("#summary", said)
    user.sees("#summary", "119 of 120 rows (1 left out)5 features as 3 components")

    options = {"missing": "drop", "batch": "site", "log": ["mass"], "weights": {"width": 3}}
    features = ["kind", "length", "width", "depth", "mass"]
    same = mapcheck.load(blobs, features=features, scale="robust", components=3, **options)
    user.until(lambda: user.link.get("components") == "3")
    user.page.reload()
    user.sees("#receipt", f"{same.shares['width']:.1%}")
    user.go_to("maps")
    assert np.allclose(user.settled().coords("pca"), mapcheck.project(same, "pca").coords.T.ravel())
    with user.page.expect_download() as download:
        user.page.click("#download-rows")
    assert "batch=site&components=3" in pd.read_csv(download.value.path())["reference"][0]

    user.go_to("data")
    user.page.get_by_text("Back to the opening choices").click()
    user.sees("#summary", "all 120 rows4 featuresstandardised")


def test_an_edit_that_cannot_work_is_undone(visit):
    user = visit("?data=wine&tab=data")
    user.page.fill("#column-filter", "ash")
    expect(user.page.locator("#receipt tbody tr")).to_have_count(2)
    control(user, "weights alcalinity_of_ash").fill("3")
    control(user, "weights ash").fill("-2")
    user.page.keyboard.press("Enter")
    user.sees("#notice", "Weight of 'ash' is -2")
    expect(control(user, "weights ash")).to_have_value("1")
    expect(control(user, "weights alcalinity_of_ash")).to_have_value("3")
    user.page.fill("#column-filter", "")
    expect(user.page.locator("#receipt tbody tr")).to_have_count(14)
    user.page.get_by_label("The role of every listed column").select_option(label="ignored")
    user.sees("#notice", "no feature to map")
    user.sees("#summary", "13 features")


def test_sheet_transposing_annotations_and_an_own_map(visit, blobs, tmp_path):
    genes = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20)))
    genes = genes.add_prefix("sample").rename(index="g{}".format)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        blobs.to_excel(book, sheet_name="trees", index=False)
        genes.to_excel(book, sheet_name="genes")
    design = pd.DataFrame({"of": genes.columns, "u": genes.iloc[0], "v": genes.iloc[1]})[::-1]
    design.to_csv(tmp_path / "design.csv", index=False)

    user = on_data_tab(visit, tmp_path / "book.xlsx")
    control(user, "sheet").select_option(label="genes")
    user.page.locator("#offers").get_by_role("button", name="Transpose").click()
    user.sees("#summary", "all 20 rows60 features")
    with user.page.expect_file_chooser() as chooser:
        user.page.click(".add-annotations")
    chooser.value.set_files(tmp_path / "design.csv")
    user.sees("#data", "book.xlsx, genes, transposed + design.csv")
    user.sees("#receipt", "from the annotations")
    control(user, "map").select_option(label="u")
    user.go_to("maps")
    assert np.allclose(
        user.settled(("own", *MAPS)).coords("own"), genes.iloc[:2].to_numpy().ravel()
    )


def test_two_files_at_once_and_the_offer_of_categories(visit, blobs, tmp_path):
    answers = {f"q{n}": np.random.default_rng(n).choice(["yes", "no"], 120) for n in range(3)}
    blobs[["mass"]].assign(**answers).to_csv(tmp_path / "survey.csv", index=False)
    blobs["kind"].to_csv(tmp_path / "labels.txt", index=False, header=False)
    user = visit()
    user.sees("#summary", "178 rows")
    user.upload(tmp_path / "labels.txt", tmp_path / "survey.csv")
    user.page.locator("#offers").get_by_role("button", name="Use them").click()
    user.sees("#summary", "all 120 rows4 features")
    user.sees("#data", "survey.csv + labels.txt")
    expect(user.page.locator("#offers")).to_be_empty()


def test_a_number_that_is_half_typed_when_the_tab_is_redrawn_is_sent_on_enter(visit):
    user = visit("?data=wine&tab=data")
    user.sees("#receipt", "alcohol")
    control(user, "weights alcohol").fill("3")
    user.page.evaluate("dash_clientside.set_props('column-filter', {value: 'alcohol'})")
    expect(control(user, "weights ash")).to_have_count(0)
    user.page.keyboard.press("Enter")
    user.sees("#summary", "weighted")
