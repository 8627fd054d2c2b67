"""A saved view, or a link, is what was on screen; and cards can be replayed and withdrawn."""

import pytest
from playwright.sync_api import expect

from tests.browser.user import PATIENCE_SECONDS
from tests.serving import serving

pytestmark = pytest.mark.slow

DRAFT = "?data=three-populations&tab=claims&card=new&kind=neighbours&panel=pca"


def claim(user, statement):
    user.page.fill("[name=statement]", statement)
    return user.run_claim()


def sets_of(user):
    user.open_menu("present")
    groups = user.page.locator("#view-sets optgroup")
    expect(groups.first).to_be_attached()
    found = groups.evaluate_all(
        "all => all.map(group => [group.label, [...group.children].map(one => one.text)])"
    )
    return dict(found)


def test_the_claims_tab_keeps_to_the_card_that_was_on_screen(visit):
    colleague = visit(DRAFT)
    claim(colleague, "The card that I will talk about")
    user = visit("?data=three-populations").at_rest().go_to("claims")
    user.sees(".claim-card h2", "I will talk about")
    user.save_view("My note")
    link = user.page.url
    colleague.page.get_by_text("+ New claim").click()
    colleague.pick("kind", "neighbours: the map can be trusted up close")
    claim(colleague, "Another one")
    visit("", at=link).sees(".claim-card h2", "I will talk about")
    user.go_to("maps").open_menu("present")
    user.page.click("#start-presenting")
    user.until(lambda: user.link["tab"] == "claims")
    user.at_rest().sees(".claim-card h2", "I will talk about")


def test_zoom_is_saved_and_shared_and_stays_in_its_own_view(visit):
    user = visit().at_rest()
    user.save_view("Whole")
    user.type_into("perplexity", 12)
    zoom = user.at_rest().zoom_in("tsne", 7)
    user.save_view("Close")
    colleague = visit("", at=user.page.url).at_rest()
    assert (colleague.zoom_of("tsne"), colleague.zoom_of("pca")) == (pytest.approx(zoom), None)

    user.open_menu("present")
    user.page.click("#start-presenting")
    steps = [("30", None, "ArrowRight"), ("12", pytest.approx(zoom), "ArrowLeft")]
    for perplexity, expected, key in steps * 2:
        user.until(lambda: user.link["perplexity"] == perplexity)  # noqa: B023
        assert user.at_rest().zoom_of("tsne") == expected
        user.page.keyboard.press(key)
    colleague.type_into("perplexity", 20)
    colleague.until(lambda: colleague.zoom_of("tsne") is None and "zoom" not in colleague.link)


def test_a_colleagues_views_never_take_the_place_of_mine(visit, tmp_path):
    with serving(tmp_path) as (_, address):
        user, colleague = (visit("?data=wine&panels=pca", at=address).at_rest() for _ in "ab")
        for who, title, note in ((user, "Monday", "Mine"), (colleague, "<b>Board</b>", "Theirs")):
            who.open_menu("present")
            who.page.fill("#set-title", title)
            who.page.keyboard.press("Escape")
            who.save_view(note)
        user.page.goto(colleague.page.url)
        assert sets_of(user.at_rest()) == {"Yours": ["Monday (1)"], "Others’": ["<b>Board</b> (1)"]}
        user.sees("#saved-views", "Theirs")
        user.page.keyboard.press("Escape")

        user.page.goto(f"{address}?data=wine&panels=pca")
        user.at_rest().sees("#saved-views", "Mine")
        user.open_menu("present")
        user.page.select_option("#view-sets", label="<b>Board</b> (1)")
        user.sees("#saved-views", "Theirs")
        user.page.keyboard.press("Escape")
        user.save_view("My remark")
        assert sets_of(user)["Yours"] == ["<b>Board</b> (2)", "Monday (1)"]
        colleague.page.reload()
        assert sets_of(colleague.at_rest())["Yours"] == ["<b>Board</b> (1)"]
        for who in (user, colleague):
            who.page.close()


def test_a_claim_runs_to_its_end_with_no_page_open(visit, address):
    user = visit("?data=wine&tab=claims&card=new&groups=column:cultivar&seed=17")
    user.page.get_by_text("Freeze and run").click(timeout=1000 * PATIENCE_SECONDS)
    card = user.until(lambda: user.link["card"] != "new" and user.link["card"])
    user.page.goto("about:blank")

    def outcome():
        return user.page.request.get(f"{address}_cards/{card}").json()["outcome"]

    assert outcome() is None
    user.until(outcome, PATIENCE_SECONDS)


def test_a_draft_outlasts_a_reload_and_a_new_version_keeps_the_roles_just_set(visit):
    user = visit("?data=wine&tab=claims&card=new&kind=neighbours&panel=pca")
    user.page.fill("[name=statement]", "Half a thought")
    user.page.reload()
    expect(user.page.locator("[name=statement]")).to_have_value("Half a thought")
    user.run_claim()
    user.go_to("data").page.locator('[data-key="roles ash"]').select_option(label="annotation")
    user.sees("#summary", "12 features")
    user.go_to("claims").page.get_by_text("Change it, as a new version").click()
    user.sees("#study-body .problem", "the role of ash is annotation")
    expect(user.page.locator("[name=external][value=ash]")).to_be_visible()
    user.page.get_by_text("Use those of version 1").click()
    user.sees("#summary", "13 features")
    user.sees("#study-body h2", "Version 2")


def test_a_card_is_replayed_withdrawn_and_kept_from_the_report(visit):
    user = visit(DRAFT.replace("three-populations", "case-estate"))
    for statement in ("A mistake", "Of no interest", "The point"):
        user.page.get_by_text("+ New claim").click()
        user.pick("kind", "neighbours: the map can be trusted up close")
        user.at_rest()
        claim(user, statement)
    user.page.get_by_role("button", name="Replay").click()
    expect(user.page.locator(".replay")).to_contain_text(
        "It replays alike", timeout=1000 * PATIENCE_SECONDS
    )
    user.page.locator(".lineage").get_by_text("A mistake").click()
    user.sees(".claim-card h2", "A mistake")
    user.page.once("dialog", lambda dialog: dialog.accept("<i>Wrong</i> column"))
    user.page.get_by_role("button", name="Withdraw").last.click()
    user.sees(".withdrawn", ": <i>Wrong</i> column")
    user.sees("#study-views h2:has-text('Withdrawn') + .lineage", "A mistake")

    user.page.locator("#study-views").get_by_text("Report").click()
    user.page.get_by_label("Of no interest").uncheck(timeout=1000 * PATIENCE_SECONDS)
    user.until(lambda: user.link.get("left_out"))
    report = user.download(user.at_rest().page.locator("#get-report")).read_text("utf-8")
    said = [words in report for words in ("The point", "Of no interest", "A mistake")]
    assert (said, "Left out of this report: 2 cards" in report) == ([True, False, False], True)

    user.page.locator(".lineage").get_by_text("A mistake").click()
    user.page.get_by_role("button", name="Restore").click()
    expect(user.page.locator(".withdrawn")).to_have_count(0)


def test_a_lasso_is_added_to_with_shift_and_its_name_is_not_given_twice(visit):
    user = visit("?data=three-populations&tab=islands").at_rest()
    box = user.page.locator("#map-islands").bounding_box()
    left, middle, right = (box["x"] + share * box["width"] for share in (0.01, 0.5, 0.99))
    user.lasso("islands", left, middle)
    half = user.until(lambda: user.selected("islands"))
    user.page.fill("#lasso-name", "Mine")
    user.page.keyboard.press("Enter")
    first = user.until(lambda: user.link.get("lassos"))
    user.at_rest().page.keyboard.down("Shift")
    user.lasso("islands", middle, right)
    user.page.keyboard.up("Shift")
    user.until(lambda: set(user.selected("islands")) > set(half))
    user.at_rest().page.fill("#lasso-name", "Mine")
    user.page.keyboard.press("Enter")
    user.sees("#notice", "already a lasso called 'Mine'")
    assert user.link["lassos"] == first


def test_two_windows_add_to_one_set(visit):
    user = visit("?data=wine&panels=pca").at_rest()
    user.save_view("First")
    one, other = user.page, user.page.context.new_page()
    other.goto(one.url)
    for page, note in ((other, "Second"), (one, "Third")):
        user.page = page
        user.at_rest().save_view(note)
    assert sets_of(user)["Yours"] == ["My views (3)"]


def test_a_view_keeps_the_check_that_was_scrolled_to_and_an_enlarged_map(visit):
    user = visit(f"{DRAFT}&enlarged=tsne", height=640)
    claim(user, "A long card")
    user.page.locator(".check").nth(1).evaluate("check => check.scrollIntoView()")
    user.at_rest().save_view("The second check")
    user.go_to("maps").at_rest().save_view("One map")
    user.open_menu("present")
    user.page.click("#start-presenting")
    user.until(lambda: user.link["tab"] == "claims")
    expect(user.at_rest().page.locator(".claim-card h2")).not_to_be_in_viewport()
    expect(user.page.locator(".check").nth(1)).to_be_in_viewport()
    user.page.keyboard.press("ArrowRight")
    user.sees("#present-maps [aria-pressed=true]", "t-SNE")
    user.page.get_by_role("button", name="All maps").click()
    expect(user.page.locator(".panel:visible")).to_have_count(3)
