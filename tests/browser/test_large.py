"""The page on more rows than can be drawn one by one."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_meeting import SVG
from tests.browser.user import PATIENCE_SECONDS
from tests.serving import serving

pytestmark = pytest.mark.slow

WEST, EAST = 50_000, 70_000


@pytest.fixture(scope="module")
def address(chromium, tmp_path_factory):
    """Two islands, in a file that is sorted by them."""
    home, sides = tmp_path_factory.mktemp("large"), np.repeat([-1, 1], [WEST, EAST])
    values = np.random.default_rng(0).normal(size=(len(sides), 3)) + 8 * sides[:, None]
    table = pd.DataFrame(values, columns=["a", "b", "c"]).assign(
        umap_1=values[:, 0], umap_2=values[:, 1] / 3, side=np.where(sides > 0, "east", "west")
    )
    table.to_parquet(home / "large.parquet")
    with serving(home, home / "large.parquet", "--method", "pca") as (_, url):
        yield url


@pytest.fixture
def user(visit):
    return visit("?colour=side&panels=own+pca").settled(("own", "pca"))


def test_a_lasso_around_an_island_gets_all_its_rows(user, visit):
    box = user.page.locator("#map-own").bounding_box()
    user.lasso("own", box["x"] + box["width"] / 2, box["x"] + box["width"] - 4)
    user.sees("#selection-body", "70,000 rows selected")
    user.sees("#selection-body", "side is east (100% against 0%)")
    assert user.selected("pca") == list(range(WEST, WEST + EAST))
    saved = pd.read_csv(user.download(user.page.locator("#download-rows")))
    assert saved["row"].tolist() == list(range(WEST + 1, WEST + EAST + 1))

    user.until(lambda: "selection" in user.link)
    colleague = visit("", at=user.page.url).settled(("own", "pca"))
    colleague.until(lambda: colleague.selected("own") == user.selected("own"))
    user.page.get_by_title("Select: west").click(modifiers=["Shift"])
    user.sees("#selection-body", "120,000 rows selected")
    user.page.fill("#search", "west")
    user.page.keyboard.press("Enter")
    user.until(lambda: user.selected("own") == list(range(WEST)))

    user.go_to("islands")
    select = user.page.get_by_text("Select its ")
    size = int(select.inner_text(timeout=1000 * PATIENCE_SECONDS).split()[2].replace(",", ""))
    select.click()
    assert size > 0.999 * EAST
    user.until(lambda: len(user.selected("islands")) == size)


def test_a_lone_row_shows_in_the_density_and_zooming_in_gives_points(user):
    opacity = """map.canvas.getContext('2d')
        .getImageData(...map.pixelAt(argument).map(Math.floor), 1, 1).data[3]"""
    x = np.array(user.coords("own")[: WEST + EAST])
    outermost, middle = int(x.argmax()), int(np.abs(x - 8).argmin())
    assert user.on_map("own", "map.dots()") is None
    assert 80 < user.on_map("own", opacity, outermost) < user.on_map("own", opacity, middle)
    user.point_at("own", outermost)
    user.sees("#tip", f"row {outermost + 1}\nside: east")

    before = user.place("own", outermost)
    user.page.mouse.wheel(0, -1200)
    assert user.until(lambda: user.on_map("own", "map.dots()?.length")) < 1000
    assert user.place("own", outermost) == pytest.approx(before, abs=30)
    user.page.click("#map-own [data-tool=whole]")
    user.until(lambda: user.place("own", outermost) == pytest.approx(before))

    user.open_menu("export")
    slide = user.download(user.page.get_by_label("Your map as SVG")).read_text()
    assert slide.count("<image") == 1 and f'xmlns="{SVG[1:-1]}"' in slide


def test_estimates_are_labelled_and_their_overlay_covers_the_map(user):
    user.sees("#selection-body", "from 10,000 random rows")
    expect(user.page.locator("#scores-own b", has_text="≈")).to_have_count(4)
    assert [line["name"] for line in user.traces("curve-overlap")].count("band") == 2
    user.page.check("#overlay input[value=false]")
    user.sees("#overlay-legend", "Estimated: each spot has the mean of its nearest 8 of 10,000")
    user.until(lambda: np.mean(np.array(user.colours("own")) > 1) > 0.99)
    user.point_at("own", 0)
    user.sees("#tip", "neighbours wrong around here (estimate)")
