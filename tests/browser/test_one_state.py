"""What the page shows follows what its controls say, however slow or broken the line is."""

import re
from contextlib import contextmanager

import pandas as pd
import pytest
from playwright.sync_api import expect

import mapcheck
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.preprocess.pipeline import build_reference

pytestmark = pytest.mark.slow

CALLBACKS = "**/_dash-update-component*"


@contextmanager
def holding(user, address):
    """Requests wait until the block ends, as they do on a busy machine."""
    held, is_holding = [], True
    user.page.route(address, lambda route: held.append(route) if is_holding else route.continue_())
    yield held
    is_holding = False
    for route in held:
        route.continue_()


@contextmanager
def offline(user):
    user.page.context.set_offline(True)
    yield
    user.sees("#notice", "not answering")
    user.page.context.set_offline(False)
    expect(user.at_rest().page.locator("#notice")).not_to_contain_text("not answering")
    user.complaints[:] = [text for text in user.complaints if "INTERNET_DISCONNECTED" not in text]


def lasso_the_left_half(user):
    box = user.page.locator("#map-pca").bounding_box()
    user.lasso("pca", box["x"] + 4, box["x"] + box["width"] / 2)
    return user.until(lambda: user.selected("pca"))


def control(user, key):
    return user.page.locator(f'[data-key="{key}"]')


def test_all_that_is_done_offline_is_caught_up_with(visit):
    user = visit("?data=wine&row=5").at_rest()
    with offline(user):
        user.type_into("k", 50)
        user.sees("#notice", "not answering")
        expect(user.page.locator("#scores-pca")).to_have_css("opacity", "0.4")
        user.choose("colour", "alcohol")
        user.choose("metric", "manhattan")
        rows = lasso_the_left_half(user)
        user.sees("#download-rows", f"Download {len(rows)} rows")
    wine = build_reference(EXAMPLES["wine"].load())
    scores = mapcheck.fidelity(wine, mapcheck.project(wine, "pca"), metric="manhattan")
    user.sees("#scores-pca", f"Keeps {50 * scores.overlap[49]:.1f} of 50 neighbours")
    user.sees("#colour-legend", "alcohol")
    user.sees("#selection-body h2", f"{len(rows)} rows selected")
    assert (user.link["metric"], user.selected("umap")) == ("manhattan", rows)
    assert len(pd.read_csv(user.download(user.page.locator("#download-rows")))) == len(rows)

    user.go_to("data").sees("#receipt", "alcohol")
    with offline(user):
        control(user, "scale").select_option(label="robustly scaled")
        control(user, "log proline").check()
    user.sees("#summary", "log, robustly scaledmanhattan")
    expect(user.page.locator("#data-tab")).not_to_have_class("busy")


def test_a_lost_answer_makes_no_second_card(visit):
    user = visit("?data=wine&tab=claims&card=new&kind=neighbours&panel=pca").at_rest()
    user.page.fill("[name=statement]", "Said once")
    lost = []

    def lose_the_first_answer(route):
        if lost or "drafted.data" not in route.request.post_data:
            return route.continue_()
        lost.append(route.fetch())
        return route.abort()

    user.page.route(CALLBACKS, lose_the_first_answer)
    user.run_claim()
    assert (len(lost), user.page.locator(".lineage", has_text="Said once").count()) == (1, 1)
    user.complaints[:] = [text for text in user.complaints if "ERR_FAILED" not in text]


def test_a_selection_made_just_after_a_change_of_metric_stays(visit):
    user = visit().at_rest()
    with holding(user, CALLBACKS):
        user.choose("metric", "cosine")
        user.choose("metric", "manhattan")
        rows = lasso_the_left_half(user)
    user.at_rest().sees("#summary", "manhattan")
    user.sees("#metric", "manhattan")
    assert user.selected("tsne") == rows
    user.page.reload()
    assert user.at_rest().selected("tsne") == rows


def test_a_selection_follows_its_rows_when_others_are_left_out(visit, blobs, tmp_path):
    blobs.loc[:9, "depth"] = None
    blobs.to_csv(tmp_path / "gaps.csv", index=False)
    user = visit()
    user.upload(tmp_path / "gaps.csv")
    user.sees("#summary", "120 rows")
    user.at_rest().go_to("data")
    with holding(user, CALLBACKS) as held:
        control(user, "missing").select_option(label="drop the rows")
        user.until(lambda: held)
        user.page.evaluate("dash_clientside.selection.chooseRows([5, 20, 21])")
        user.page.wait_for_timeout(300)
    user.sees("#summary", "110 of 120 rows")
    assert user.at_rest().go_to("maps").selected("pca") == [10, 11]


def test_typing_outlasts_the_answers_to_earlier_edits(visit):
    user = visit("?data=wine&tab=data").at_rest()
    user.sees("#receipt", "alcohol")
    with holding(user, CALLBACKS):
        control(user, "weights ash").fill("2")
        user.page.keyboard.press("Enter")
        control(user, "scale").select_option(label="robustly scaled")
        control(user, "weights alcohol").click(click_count=3)
        user.page.keyboard.type("1.")
    user.at_rest().sees("#data-notes", "weighted, robustly scaled")
    user.page.keyboard.type("5\n")
    user.until(lambda: "alcohol:1.5&weights=ash:2" in user.page.url)


def test_nothing_of_the_old_dataset_stands_under_the_new_header(visit):
    user = visit().at_rest()
    with holding(user, "**/_poll"):
        user.choose("data", EXAMPLES["digits"].title)
        user.sees("#summary", "1,797 rows")
        user.until(lambda: not user.is_drawn("pca"))
        assert not re.search(r"class_|Keeps|islands", user.page.inner_text("#maps-tab"))
        user.until(lambda: user.traces("curve-overlap") == [])
    assert len(user.settled().coords("pca")) == 2 * 1797


def test_after_cancel_nothing_says_that_it_is_on_its_way(visit):
    user = visit("?data=digits&tab=stability&seed=19&panel=tsne&gradient=stock")
    user.page.get_by_text("On its way").first.wait_for()
    user.page.get_by_role("button", name="Cancel").click()
    user.sees("#study-status", "Cancelled")
    expect(user.page.get_by_text("On its way")).to_have_count(0)
    user.page.get_by_role("button", name="Go on").click()
    expect(user.page.get_by_text("Not worked out")).to_have_count(0)


def test_back_returns_to_the_last_tab_and_then_to_the_last_dataset(visit):
    user = visit("?data=three-populations").at_rest()
    user.choose("data", EXAMPLES["wine"].title)
    user.sees("#summary", "178 rows")
    user.at_rest().go_to("islands").go_to("maps")
    rows = lasso_the_left_half(user.at_rest())
    user.at_rest().page.evaluate("window.wasNotReloaded = true")
    user.page.go_back()
    expect(user.page.locator("#islands-tab")).to_be_visible()
    assert user.at_rest().selected("islands") == rows
    user.page.go_back()
    expect(user.page.locator("#maps-tab")).to_be_visible()
    user.page.go_back()
    user.sees("#summary", "360 rows")
    user.at_rest().page.go_forward()
    user.sees("#summary", "178 rows")
    assert user.page.evaluate("window.wasNotReloaded")


def test_a_found_row_outside_a_zoomed_map_has_a_sign(visit):
    user = visit().at_rest()
    across = user.coords("pca")[:178]
    left, right = across.index(min(across)), across.index(max(across))
    zoom = user.zoom_in("pca", left)
    user.page.fill("#search", f"row {right + 1}")
    user.page.keyboard.press("Enter")
    sign = user.page.get_by_role("button", name="The selected row is out of view")
    sign.click()
    expect(sign).to_have_count(0)
    now = user.zoom_of("pca")
    assert (now["x"], now["by"]) == pytest.approx((max(across), zoom["by"]))


def test_a_view_is_saved_with_a_selection_that_is_still_on_its_way(visit):
    user = visit().at_rest()
    with holding(user, CALLBACKS):
        rows = lasso_the_left_half(user)
        user.open_menu("present")
        user.page.fill("#save-view input", "At once")
        user.page.keyboard.press("Enter")
    user.sees("#saved-views", "At once")
    user.page.keyboard.press("Escape")
    user.page.click("#clear-selection")
    user.at_rest().open_menu("present")
    user.page.click("#start-presenting")
    user.until(lambda: user.selected("pca") == rows)
    user.page.keyboard.press("Escape")
    assert user.at_rest().selected("pca") == rows


def test_no_figure_is_exported_under_settings_that_did_not_draw_it(visit):
    user, saved = visit().at_rest(), []
    user.page.on("download", lambda download: saved.append(download))
    with offline(user):
        user.type_into("k", 40)
        user.sees("#notice", "not answering")
        user.open_menu("export")
        user.page.get_by_label("t-SNE as SVG").press("Enter")
        expect(user.page.get_by_text("can be exported once")).to_be_visible()
    assert saved == []
    figure = user.download(user.page.get_by_label("t-SNE as SVG")).read_text("utf-8")
    assert "of 40 neighbours" in figure
