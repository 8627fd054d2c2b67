"""No text is clipped or covered, and nothing scrolls sideways, whatever the width and the names."""

import re
import shutil
from contextlib import suppress
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.user import PATIENCE_SECONDS

pytestmark = pytest.mark.slow

SCREENS = [(1024, 768), (1280, 720), (1366, 768), (1920, 1080)]
PHONE = {"width": 390, "height": 844, "is_mobile": True, "has_touch": True}
TABS = ["islands", "labels", "compare", "stability", "structure", "summary", "data"]
LABEL = "Cell type as annotated by the second round of expert review"
STATEMENT = (
    "The six subtypes of memory T cell that the second round of expert review has named are real "
    "groups in these eight channels, and not an effect of the half of the year that processed them"
)
SVG = "{http://www.w3.org/2000/svg}"


def with_long_names():
    random, kinds = np.random.default_rng(3), np.arange(240) % 6
    values = random.normal(size=(240, 8)) + 7 * np.eye(8)[kinds]
    channel = "Mean fluorescence intensity of the marker in channel number {} (arbitrary units)"
    table = pd.DataFrame(0.99 + values / 1000, columns=[channel.format(n) for n in range(8)])
    table.insert(0, "sample_id", [f"STUDY-2026-AMSTERDAM-PARTICIPANT-{n:05}" for n in range(240)])
    labelled = np.where(random.random(240) < 0.05, (kinds + 1) % 6, kinds)
    subtype = "CD4-positive, alpha-beta memory T cell of the peripheral blood, subtype {}"
    table[LABEL] = [subtype.format("ABCDEF"[kind]) for kind in labelled]
    half = "Processed at the central laboratory in the {} half"
    table["batch"] = [half.format(one) for one in random.choice(["first", "second"], 240)]
    table["outcome"] = np.where(kinds % 2, "recovered by the last planned visit", "relapsed")
    for name in ("UMAP_of_the_harmonised_components", "tSNE_of_the_raw_counts_before_filtering"):
        table[[f"{name}_1", f"{name}_2"]] = values @ random.normal(size=(8, 2))
    return table


@pytest.fixture
def user(visit, tmp_path):
    path = tmp_path / "A rather long name for a file of measurements, final version 3.csv"
    with_long_names().to_csv(path, index=False)
    user = visit()
    user.upload(path)
    user.sees("#summary", "240 rows")
    user.at_rest().choose("colour", LABEL)
    return user.at_rest()


def new_claim(user):
    user.go_to("claims").page.get_by_text("+ New claim").click()
    return user.at_rest()


def faults_on_each_screen(user, place, screens=SCREENS):
    faults = []
    for width, height in screens:
        user.page.set_viewport_size({"width": width, "height": height})
        user.page.wait_for_timeout(300)
        # Charts follow a new size in their own time, which on a busy machine is long.
        with suppress(AssertionError):
            user.until(lambda: not user.layout_faults(), 5)
        faults += [(place, width, fault) for fault in user.layout_faults()]
    return faults


def assert_all_in_view(user):
    user.page.set_viewport_size({"width": 1366, "height": 768})
    parts = user.page.locator(".panel:visible :is(.map, .scores, .settings), .curve, #main-verdict")
    for part in parts.all():
        expect(part).to_be_in_viewport(ratio=1)
    heights = user.page.locator(".panel:visible .map").evaluate_all(
        "maps => maps.map(map => map.clientHeight)"
    )
    assert min(heights) > 220


def test_the_check_finds_what_it_is_for(visit):
    user = visit().at_rest()
    assert user.layout_faults() == []
    user.page.add_style_tag(
        content=".scores div { width: 3rem; overflow: hidden } .curves { margin-top: -4rem }"
        "body { width: 110vw }"
    )
    kinds = {re.split("[: ]", fault)[0] for fault in user.layout_faults()}
    assert kinds >= {"clipped", "overlap", "scrolls"}


def test_one_to_five_maps(user):
    faults = []
    for toggled in ("Your tSNE_of", "Your tSNE_of", "Your UMAP_of", "PCA", "t-SNE"):
        user.page.click("#pick-maps")
        box = user.page.get_by_role("checkbox", name=re.compile(f"^{toggled}"))
        was = box.get_attribute("aria-checked")
        box.click()
        expect(box).not_to_have_attribute("aria-checked", was)
        user.page.keyboard.press("Escape")
        count = user.at_rest().page.locator(".panel:visible").count()
        assert_all_in_view(user)
        faults += faults_on_each_screen(user, f"{count} maps")
        if count == 5:
            user.page.locator("#colour-legend button").first.click()
            faults += faults_on_each_screen(user.at_rest(), "a group")
            user.page.mouse.click(*user.place("pca", 3))
            user.sees("#selection-body h2", "PARTICIPANT")
            faults += faults_on_each_screen(user.at_rest(), "a row")
            user.page.keyboard.press("Escape")
    assert (count, faults) == (1, [])


def test_every_tab_in_either_theme(user):
    labels = user.page.locator("#colour-legend .legend-label").all_inner_texts()
    assert [label[-9:] for label in labels] == [f"subtype {letter}" for letter in "ABCDEF"]
    faults = []

    def check(place):
        for theme in ("light", "dark"):
            faults.extend(faults_on_each_screen(user.at_rest(), f"{place}, {theme}"))
            user.page.click("#toggle-theme")

    for overlay in ("both", "labels"):
        user.overlay(overlay)
        check(overlay)
    for tab in TABS:
        user.go_to(tab)
        check(tab)
    user.go_to("islands").choose("islands", f"Column: {LABEL}")
    check("long names of groups")
    user.go_to("compare").page.get_by_role("button", name="cosine distance").click()
    check("two spaces")
    new_claim(user).page.fill("[name=statement]", STATEMENT)
    check("a draft")
    user.run_claim()
    check("a card")
    assert faults == []


def test_real_cells_have_their_answer_maps_and_curves_in_view(visit, shared):
    user = visit()
    user.upload(shared / "real/pbmc68k_reduced.h5ad")
    user.sees("#summary", "700 rows")
    user.at_rest().choose("colour", "bulk_labels")
    assert_all_in_view(user.at_rest())
    answer = user.page.inner_text("#main-verdict b")
    assert faults_on_each_screen(user, "maps", [*SCREENS, (1100, 700), (1366, 650)]) == []
    user.page.get_by_text("See the evidence").click()
    expect(user.page.locator("#island-verdict b")).to_have_text(answer)
    assert "islands" in answer


def test_the_header_is_one_line_at_any_width(user):
    user.go_to("structure")
    for width in range(320, 1700, 45):
        user.page.set_viewport_size({"width": width, "height": 800})
        assert [fault for fault in user.layout_faults() if "header" in fault] == [], width
    user.page.click("#summary")
    user.until(lambda: user.link["tab"] == "data")


def test_a_link_and_a_report_on_a_phone(user, visit, tmp_path):
    new_claim(user).page.fill("[name=statement]", STATEMENT)
    user.run_claim()
    phone = visit("", at=user.page.url, **PHONE)
    faults = []
    for tab in ("claims", "maps", "islands", "summary"):
        faults += [(tab, fault) for fault in phone.go_to(tab).at_rest().layout_faults()]
    user.page.locator("#study-views").get_by_text("Report").click()
    button = user.page.locator("#get-report")
    expect(button).to_be_visible(timeout=1000 * PATIENCE_SECONDS)
    shutil.copy(user.download(button), tmp_path / "report.html")
    report = phone.page.context.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    phone.page = report
    assert faults + phone.layout_faults() == []


def test_an_exported_check_names_its_claim_and_its_outcome_in_full(user):
    new_claim(user).pick("groups", f"column: {LABEL}")
    user.at_rest().page.fill("[name=statement]", STATEMENT)
    user.run_claim()
    outcome = user.page.inner_text(".claim-card h2 .outcome")
    user.open_menu("export")
    buttons = user.page.locator("#figures [data-format=svg]").all()
    assert len(buttons) > 3
    viewer = user.page.context.new_page()
    for button in buttons[:-1]:
        file = user.download(button)
        words = " ".join("".join(t.itertext()) for t in ElementTree.parse(file).iter(f"{SVG}text"))
        assert STATEMENT in words and f"Outcome: {outcome}" in words
        viewer.set_content(f"<body style='margin: 0'>{file.read_text('utf-8')}")
        cut = viewer.locator("text").evaluate_all(
            """all => all.filter(text => {
                const frame = text.ownerSVGElement, box = text.getBBox();
                const { x, y, width, height } = frame.viewBox.baseVal;
                if (text.closest("g") && !frame.ownerSVGElement) return false;
                return box.x < x - 1 || box.x + box.width > x + width + 1 || box.y > y + height;
            }).map(text => text.textContent)"""
        )
        assert cut == []


def test_text_in_plots_grows_in_a_presentation(visit):
    user = visit("?data=wine&tab=structure", width=1920, height=1080).at_rest()
    tick = user.page.locator("mc-chart .xtick text").first

    def size():
        return tick.evaluate("text => parseFloat(getComputedStyle(text).fontSize)")

    before = size()
    user.open_menu("present")
    user.page.click("#start-presenting")
    user.until(lambda: size() > 1.4 * before)
    assert user.at_rest().layout_faults() == []
