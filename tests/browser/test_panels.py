"""Any number of maps: the user's and ours."""

import numpy as np
import pytest
from playwright.sync_api import expect

import mapcheck
from tests.browser.user import MAPS

pytestmark = pytest.mark.slow

AXES = ["UMAP_1", "UMAP_2", "UMAP_3"]


@pytest.fixture
def table(blobs):
    blobs[AXES] = blobs[["length", "width", "depth"]] / [1, 10, 0.1]
    blobs[["<i>tsne_1", "<i>tsne_2"]] = np.random.default_rng(0).normal(size=(120, 2))
    blobs[["phate1", "phate2"]] = blobs[AXES[1:]].mask(blobs["tag"] < "t003")
    return blobs


@pytest.fixture
def user(visit, table, tmp_path):
    table.to_csv(tmp_path / "maps.csv", index=False)
    user = visit().settled()
    user.upload(tmp_path / "maps.csv")
    return user.settled(("own", *MAPS))


def toggle(user, label):
    if not user.page.locator("#map-picker").is_visible():
        user.page.click("#pick-maps")
    box = user.page.locator("#map-picker [role=checkbox]").filter(
        has=user.page.get_by_text(label, exact=True)
    )
    was = box.get_attribute("aria-checked")
    box.click()
    expect(box).not_to_have_attribute("aria-checked", was)


def test_the_user_picks_the_panels_and_the_link_keeps_them(user, table):
    for label in ("Your <i>tsne", "PaCMAP"):
        toggle(user, label)
    six = ("own", "own-2", *MAPS, "pacmap")
    user.settled(six)
    expect(user.page.get_by_role("checkbox", name="Your phate")).to_be_disabled()
    for part in ("#map-own-2", "#pacmap_n_neighbors", "#min_dist", "#curve-overlap"):
        expect(user.page.locator(part)).to_be_in_viewport(ratio=1)
    data = mapcheck.load(table)
    assert user.coords("pacmap") == mapcheck.project(data, "pacmap").coords.T.ravel().tolist()

    for tab, plot in (("islands", "islands"), ("structure", "study")):
        user.go_to(tab)
        user.until(lambda: user.coords(plot))  # noqa: B023
    user.go_to("maps")
    for label in ("t-SNE", "Your phate"):
        toggle(user, label)
    user.sees("#summary", "117 of 120 rows")
    others = ("own", "own-2", "own-3", "pca", "umap", "pacmap")
    assert len(user.settled(others).coords("own-3")) == 2 * 117
    user.page.reload()
    user.settled(others).sees("#panel-own-2 h2", "Your <i>tsne")


def test_a_3d_map_is_scored_whole_whichever_axes_are_drawn(user, table):
    score = mapcheck.fidelity(mapcheck.load(table), table[AXES]).trustworthiness[14]
    assert user.coords("own") == pytest.approx(table[AXES[:2]].to_numpy().T.ravel())
    user.sees("#scores-own", f"{score:.3f}")
    user.pick("axes", "y and z")
    user.until(lambda: user.coords("own") == pytest.approx(table[AXES[1:]].to_numpy().T.ravel()))
    user.sees("#scores-own", f"{score:.3f}")


def test_one_map_can_be_enlarged(visit):
    user = visit().settled()
    before = user.page.locator("#map-tsne").bounding_box()
    user.page.get_by_role("button", name="Enlarge t-SNE").click()
    expect(user.page.locator("#panel-umap")).to_be_hidden()
    after = user.page.locator("#map-tsne").bounding_box()
    assert after["width"] > 2 * before["width"] and after["height"] > 1.3 * before["height"]
    assert user.link["enlarged"] == "tsne"
    user.page.get_by_role("button", name="Back to all the maps").click()
    expect(user.page.locator("#panel-umap")).to_be_visible()


def test_the_page_names_umaps_layout_and_can_switch_to_the_stock_one(visit):
    user = visit("?data=digits&panels=umap").settled(["umap"])
    fast = user.coords("umap")
    user.sees("#variant-umap", "parallel layout")
    user.page.click("#variant-umap")
    user.page.check("#layout input[value=stock]")
    user.sees("#variant-umap", "classic layout, spectral start")
    user.until(lambda: user.coords("umap") != fast, 240)


def test_a_poll_that_is_lost_is_sent_again_with_a_notice(visit):
    user = visit().settled()
    user.page.route("**/_poll", lambda route: route.abort())
    user.type_into("k", 40)
    user.sees("#notice", "not answering")
    user.page.unroute("**/_poll")
    user.sees("#curve-overlap", "k = 40")
    expect(user.page.locator("#notice")).to_be_empty()
    user.complaints[:] = [text for text in user.complaints if "ERR_FAILED" not in text]
