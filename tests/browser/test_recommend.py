import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_the_button_recommends_a_setting_that_can_be_copied_and_adopted(visit):
    user = visit("?data=wine&panels=pca&perplexity=7&n_neighbors=7&init=random")
    page = user.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#map-options")
    page.click("#recommend-settings")
    user.concluded(" with ")
    expect(page.locator(".write-up")).to_have_count(2)
    expect(page.locator(".tile.chosen canvas")).to_be_visible()
    expect(page.locator("mc-chart .trace").first).to_be_attached()
    said = page.locator("#study-body > .caveat").inner_text(), page.inner_text(".lead")
    setting = page.locator(".tile.chosen > span").first.inner_text()

    page.get_by_label("Copy: Code").click()
    user.until(lambda: "embedding = " in page.evaluate("navigator.clipboard.readText()"))
    page.reload()
    user.concluded(said[1]).sees("#study-body > .caveat", said[0])

    page.click("[name=adopt]")
    user.until(lambda: user.link["tab"] == "maps")
    label, _, name, value, *_ = setting.split()
    assert user.link[name] == value and "init" not in user.link
    assert user.link["panels"] == f"pca {label.lower().replace('-', '')}"
