from playwright.sync_api import expect

from tests.browser.user import PATIENCE_SECONDS


def judged(user, count):
    user.until(
        lambda: user.page.locator("#tabs:not([data-busy]) .island").count() == count,
        PATIENCE_SECONDS,
    )
    return user


def test_each_island_gets_a_sentence_and_stability_fills_in(visit):
    user = judged(visit("?data=three-populations&tab=islands"), 3)
    expect(user.page.locator(".island .badge")).to_have_text(["gap"] * 3)
    user.sees("#island-list", "holds in 12 of 12 reruns")
    user.sees("#island-list", "it is just the rows where population is")
    assert user.plot("map-islands", "plot.layout.annotations.map(a => a.text)") == ["A", "B", "C"]

    user.page.locator(".island").nth(1).click()
    user.page.locator("#island-detail").get_by_role("button", name="C", exact=True).click()
    user.sees("#island-detail", "Boundary of B and C")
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
    judged(user, 2).sees("#island-list", "shows no boundary with the rest")

    box = user.page.locator("#map-islands").bounding_box()
    user.lasso("islands", box["x"] + 0.55 * box["width"], box["x"] + box["width"] - 8)
    user.page.fill("#lasso-name", "<b>%{x}")
    user.page.keyboard.press("Enter")
    user.sees("#map-islands", "<b>%{x}")
    user.page.reload()
    judged(user, 2).sees("#island-list", "<b>%{x} (")
    user.page.get_by_text("Remove Lasso 1").click()
    user.sees("#island-list", "the rest (")


def test_the_rows_of_a_valley_are_listed_and_drawn(visit):
    user = judged(
        visit(
            "?data=sparse-bridge&tab=islands&islands=column:part"
            "&island=first end&against=second end"
        ),
        3,
    )
    user.sees("#island-detail", "A valley lies between first end and second end")
    ringed = user.until(
        lambda: user.traces("map-islands")[1:] and user.traces("map-islands")[1]["x"]
    )
    user.page.get_by_text(f"{len(ringed)} rows between them").click()
    user.page.get_by_text("Select them on every map").click()
    user.until(lambda: len(user.selected("tsne")) == len(ringed))


def test_a_batch_is_taken_out_with_before_and_after(visit):
    user = judged(visit("?data=case-estate&tab=islands"), 2)
    user.page.get_by_text("drop 6 columns").click()
    user.sees("#remedy-text", "Before, above: 2 islands, which source explains to 100%")
    user.sees("#remedy-text", "After, below: 1 island")
    user.until(lambda: user.inked(".remedy") == [True, True])
    user.page.get_by_text("Use this reference").click()
    user.sees("#summary", "30 features")
    judged(user, 1)
    expect(user.page.locator(".remedy")).to_be_hidden()


def test_stability_can_be_cancelled_and_run_again(visit):
    user = visit("?data=digits&tab=islands&islands=tsne&gradient=stock&perplexity=40")
    user.page.locator("#islands-status").get_by_text("Cancel").click(
        timeout=PATIENCE_SECONDS * 1000
    )
    user.sees("#islands-status", "Cancelled")
    user.sees("#island-detail", "The reruns have not finished")
    user.page.get_by_text("Go on").click()
    user.sees("#islands-status", "Testing stability")
    user.page.check("#tab input[value=maps]")
