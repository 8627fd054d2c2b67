"""From a file to a verdict, a card and a presentation, with no pointer."""

import pytest
from playwright.sync_api import expect

from tests.browser.user import PATIENCE_SECONDS

pytestmark = pytest.mark.slow

_MOST_TABS = 150


def test_by_keyboard_alone(visit, blobs, tmp_path):
    blobs.assign(mass=blobs["mass"] + 1).to_csv(tmp_path / "keys.csv", index=False)
    user = visit().at_rest()
    page, press = user.page, user.page.keyboard.press

    def tab_to(selector):
        page.locator(selector).first.wait_for(timeout=1000 * PATIENCE_SECONDS)
        for _ in range(_MOST_TABS):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            press("Tab")
        pytest.fail(f"The Tab key does not reach {selector}")

    def activate(selector):
        tab_to(selector)
        press("Enter")

    with page.expect_file_chooser() as chooser:
        activate("#open-file")
    chooser.value.set_files(tmp_path / "keys.csv")
    user.sees("#summary", "120 rows")
    user.at_rest()
    tab_to("#overlay input")
    press("ArrowRight")
    user.sees("#overlay-legend", "False neighbours")
    press("ArrowLeft")
    activate("#map-options")
    activate("#other-overlays button")
    user.sees("#overlay-legend", "Both errors")
    tab_to("#overlay input")
    press("ArrowRight")
    activate("#colour-legend button")
    user.sees("#selection-body h2", "40 rows selected")
    tab_to("#perplexity [role=slider]")
    press("ArrowLeft")
    user.until(lambda: user.link["perplexity"] == "25")
    user.at_rest()
    activate("#main-verdict button")
    user.sees("#island-verdict", "real")
    activate("#more")
    activate("#more-menu [data-tab=claims]")
    activate("#claim-form [type=submit]")
    expect(page.locator(".claim-card .check").first).to_be_visible(timeout=1000 * PATIENCE_SECONDS)
    activate("header [data-menu=present-menu]")
    tab_to("#save-view input")
    page.keyboard.type("The card\n")
    user.sees("#saved-views", "The card")
    activate("#start-presenting")
    user.sees("#view-note", "The card")
    press("Escape")
    expect(page.locator("#present-bar")).to_be_hidden()
