import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.user import PATIENCE_SECONDS

pytestmark = pytest.mark.slow


def judged(user, count):
    user.until(
        lambda: user.page.locator("#tabs:not([data-busy]) .island").count() == count,
        PATIENCE_SECONDS,
    )
    return user


def test_each_island_gets_a_verdict_on_the_map_and_stability_fills_in(visit):
    user = judged(visit("?data=three-populations&tab=islands"), 3)
    user.sees("#island-verdict", "All 3 islands are real, with nothing between them.")
    expect(user.page.locator(".island .badge")).to_have_text(["✓ Separate"] * 3)
    tags = user.page.locator("[data-map=islands] .tag")
    expect(tags.locator("b")).to_have_text([*"ABC"])
    expect(tags.locator(".tag-mark")).to_have_text(["✓ Separate"] * 3)
    user.sees("#island-detail", "holds in 12 of 12 reruns")
    user.sees("#island-detail", "A and B differ by population")

    _, b, c = user.page.locator(".island-label").all_inner_texts()
    user.page.locator(f'.pair-matrix [title^="B ({b}) and C ({c})"]').first.click()
    user.sees("#island-detail", f"B ({b}) and C ({c}) are separate")
    user.page.reload()
    user.sees("#island-detail", "What sets it apart from C")
    user.page.get_by_text("Select its 120 rows").click()
    user.until(lambda: len(user.selected("islands")) == len(user.selected("pca")) == 120)


def test_named_lassos_are_judged_and_their_names_stay_text(visit):
    user = visit("?data=gaussian-null").settled()
    box = user.page.locator("#map-pca").bounding_box()
    user.lasso("pca", box["x"] + 8, box["x"] + 0.4 * box["width"])
    user.sees("#selection-body", "What sets it apart from the rest")
    user.page.get_by_text("Test it as an island").click()
    judged(user, 2).sees("#island-verdict", "These 2 groups are one continuum")

    box = user.page.locator("#map-islands").bounding_box()
    user.lasso("islands", box["x"] + 0.55 * box["width"], box["x"] + box["width"] - 8)
    user.page.fill("#lasso-name", "<b>%{x}")
    user.page.keyboard.press("Enter")
    user.sees("[data-map=islands] .tags", "<b>%{x}")
    user.page.reload()
    judged(user, 2).sees(".island-table", "<b>%{x}")
    user.page.get_by_text("Remove Lasso 1").click()
    user.sees(".island-table", "the rest")


def test_the_rows_of_a_valley_are_listed_and_drawn(visit):
    user = judged(
        visit(
            "?data=sparse-bridge&tab=islands&islands=column:part"
            "&island=first end&against=second end"
        ),
        3,
    )
    user.sees("#island-detail", "first end and second end are distinct, with some rows between")
    ringed = user.until(lambda: [x for x, _ in user.marks("islands").get("between", [])])
    user.page.get_by_text(f"{len(ringed)} rows between them").click()
    user.page.get_by_text("Select them on every map").click()
    user.until(lambda: len(user.selected("tsne")) == len(ringed))


def test_a_batch_is_taken_out_with_before_and_after(visit):
    user = judged(visit("?data=case-estate&tab=islands&layout=stock&init=pca"), 2)
    user.page.get_by_text("drop 6 columns").click()
    user.sees("#remedy-text", "Before, above: 2 islands, which source explains to 100%")
    user.sees("#remedy-text", "After, below: 1 island")
    user.until(lambda: user.inked(".remedy") == [True, True])
    user.page.get_by_text("Use this reference").click()
    user.sees("#summary", "30 features")
    judged(user, 1)
    expect(user.page.locator(".remedy")).to_be_hidden()


def test_corrections_add_up_and_both_sides_count_islands(visit, tmp_path):
    random = np.random.default_rng(0)
    site, batch = random.integers(2, size=(2, 240))
    values = random.normal(size=(240, 6)) + 8 * np.repeat(np.c_[site, batch], 3, axis=1)
    frame = pd.DataFrame(values, columns=[*"uvwxyz"])
    frame.assign(
        site=np.where(site, "north", "south"), batch=np.where(batch, "early", "late")
    ).to_csv(tmp_path / "two.csv", index=False)
    user = visit("?data=three-populations&tab=islands")
    judged(user, 3).upload(tmp_path / "two.csv")
    for column, before, after in (("site", 4, "2 islands"), ("batch", 2, "1 island")):
        line = judged(user, before).page.locator(".explaining tr", has_text=column)
        line.get_by_text("centre within it").click()
        user.sees("#remedy-text", f"Before, above: {before} islands")
        user.sees("#remedy-text", f"After, below: {after}")
        user.page.get_by_text("Use this reference").click()
    judged(user, 1)


def test_the_guess_at_where_labels_come_from_can_be_changed(visit):
    user = judged(visit("?data=breast-cancer&tab=islands&islands=column:diagnosis"), 2)
    user.sees("#island-verdict", "different, but they grade into each other")
    user.sees("#island-verdict", "our guess")
    user.pick("origin", "these features (a clustering, a map or a lasso)")
    user.sees("#island-verdict", "an arbitrary cut")
    user.page.reload()
    user.sees("#island-list", "Clusters to merge")


def test_stability_can_be_cancelled_and_run_again(visit):
    user = visit("?data=digits&tab=islands&islands=tsne&gradient=stock&perplexity=40")
    user.page.locator("#islands-status").get_by_text("Cancel").click(
        timeout=PATIENCE_SECONDS * 1000
    )
    user.sees("#islands-status", "Cancelled")
    user.sees("#island-detail", "The reruns have not finished")
    user.page.get_by_text("Go on").click()
    user.sees("#islands-status", "Testing stability")
    user.go_to("maps")
