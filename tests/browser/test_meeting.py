import struct
from xml.etree import ElementTree

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.user import PATIENCE_SECONDS

pytestmark = pytest.mark.slow

SVG = "{http://www.w3.org/2000/svg}"


def test_saved_views_are_stepped_through_by_a_colleague(visit):
    user = visit().settled()
    for note, only, overlay in (("Plain", "All maps", "none"), ("<i>Errors</i>", "t-SNE", "false")):
        user.overlay(overlay)
        user.until(lambda overlay=overlay: user.link["overlay"] == overlay)
        deck = user.link.get("deck")
        user.open_menu("present")
        user.pick("only", only)
        user.page.fill("#save-view input", note)
        user.page.keyboard.press("Enter")
        user.until(lambda deck=deck: user.link.get("deck") != deck)
        user.page.keyboard.press("Escape")

    colleague = visit("", at=user.page.url).settled()
    colleague.open_menu("present")
    colleague.page.click("#start-presenting")
    steps = (("Plain", 3, "none", "ArrowRight"), ("<i>Errors</i>", 1, "false", "Escape"))
    for note, maps, overlay, key in steps:
        colleague.sees("#view-note", note)
        expect(colleague.page.locator(".panel:visible")).to_have_count(maps)
        colleague.until(lambda overlay=overlay: colleague.link["overlay"] == overlay)
        colleague.page.keyboard.press(key)
    expect(colleague.page.locator(".panel:visible")).to_have_count(3)


def test_a_figure_is_exported_as_a_slide_and_rows_with_a_warning(visit):
    user = visit().settled()
    user.open_menu("export")
    png = user.download(user.page.get_by_label("The maps side by side as PNG")).read_bytes()
    assert (png[1:4], struct.unpack(">II", png[16:24])) == (b"PNG", (1920, 1080))
    slide = ElementTree.parse(user.download(user.page.get_by_label("t-SNE as SVG")))
    words = " ".join(text.text or "" for text in slide.iter(f"{SVG}text"))
    for part in ("class_2", "178 rows", "perplexity 30", "trustworthiness", "Do not read the size"):
        assert part in words
    assert len([*slide.iter(f"{SVG}circle")]) == 178
    all_three = ElementTree.parse(user.download(user.page.get_by_label("side by side as SVG")))
    lines = [text.text for text in all_three.iter(f"{SVG}text")]
    assert ({"PCA", "t-SNE", "UMAP"} - {*lines}, lines.count("trust.")) == (set(), 3)

    rows = pd.read_csv(user.download(user.page.get_by_text("Download CSV")))
    assert (len(rows), {"umap_x", "island", "tsne_false_penalty_k15"} - {*rows}) == (178, set())
    user.sees("#notice", "not stable features for a model")


def test_axe_finds_nothing_serious_on_any_tab_in_either_theme(visit):
    user = visit("?data=three-populations&row=5&card=new").settled()
    findings = []

    def scan(place):
        # What is about to be replaced is faded on purpose, so wait for what replaces it.
        user.page.locator("#tabs:not([data-busy])").wait_for(timeout=1000 * PATIENCE_SECONDS)
        # Violations alone, as listing what passes takes most of the time.
        found = Axe().run(user.page, options={"resultTypes": ["violations"]})
        findings.extend(
            (place, violation["id"], violation["nodes"][0]["html"])
            for violation in found.response["violations"]
            if violation["impact"] in ("serious", "critical")
        )

    ready = {
        "maps": "#selection-body table:visible",
        "islands": ".island",
        "labels": "#tabs:not([data-busy]) .lead:has-text('another')",
        "compare": "#compare-verdict button",
        "stability": ".tile",
        "structure": "#tabs:not([data-busy]) .lead:has-text('distances')",
        "claims": "#claim-form",
        "summary": ".slide-page",
        "data": "#data-tab table:visible",
    }
    for tab, content in ready.items():
        user.go_to(tab).page.locator(content).first.wait_for(timeout=1000 * PATIENCE_SECONDS)
        scan(tab)
        user.page.click("#toggle-theme")
    user.go_to("maps")
    for button in ("#more", "#map-options", "[data-menu=present-menu]:visible"):
        user.page.click(button)
        scan(button)
        user.page.keyboard.press("Escape")
    assert findings == []
