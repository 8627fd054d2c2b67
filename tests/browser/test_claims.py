import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.user import PATIENCE_SECONDS
from tests.claiming import populations

pytestmark = pytest.mark.slow

STATEMENT = "</script><b>South</b> stands apart"


def decided(user, outcome):
    badge = user.page.locator(".claim-card h2 .outcome")
    expect(badge).not_to_have_text("not finished", timeout=1000 * PATIENCE_SECONDS)
    assert badge.inner_text() == outcome, user.page.inner_text(".verdict")
    return user


def run(user):
    user.page.get_by_text("Freeze and run").click()


def test_from_an_upload_to_a_card_a_colleagues_browser_and_a_report(visit, tmp_path):
    frame = populations(rows=120, apart=20)
    frame[["f1", "f2"]] += frame[["f0"]].to_numpy()
    frame["spend"] = (frame["spend"] > 1).map({True: "high", False: "low"})
    frame.to_csv(tmp_path / "cases.csv", index=False)
    user = visit()
    user.upload(tmp_path / "cases.csv")
    user.sees("#summary", "120 rows")
    box = user.settled().page.locator("#map-pca").bounding_box()
    user.lasso("pca", box["x"] + box["width"] / 2, box["x"] + box["width"] - 4)
    user.until(lambda: "selection" in user.link)
    user.page.get_by_text("Draft a claim").click()
    expect(user.page.locator("[name=nuisance][value=site]")).to_be_checked()
    user.page.fill("[name=statement]", STATEMENT)
    user.page.check("[name=external][value=spend]")
    run(user)
    decided(user, "supported").sees(".claim-card", "(60 rows)drawn after looking at a map")

    user.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    user.page.click("#copy-link")
    colleague = visit("", at=user.page.evaluate("navigator.clipboard.readText()"))
    decided(colleague, "supported").sees(".claim-card h2", STATEMENT)
    colleague.until(lambda: colleague.selected("pca") == user.selected("pca") != [])

    colleague.page.locator("#study-views").get_by_text("Report").click()
    button = colleague.page.locator("#get-report")
    expect(button).to_be_visible(timeout=1000 * PATIENCE_SECONDS)
    shutil.copy(colleague.download(button), tmp_path / "report.html")
    report = colleague.page.context.new_page()
    requests = []
    report.on("request", lambda request: requests.append(request.url))
    report.on("console", lambda message: requests.append(message.text))
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator(".claim-card h2")).to_have_text(f"supported {STATEMENT}")
    expect(report.locator("main")).to_contain_text("and its case_id and")
    pictures = "all => all.map(canvas => canvas.toDataURL())"
    before = report.locator("canvas").evaluate_all(pictures)
    report.locator("[data-code]:visible").first.click()
    expect(report.locator("#chosen")).to_contain_text("60 rows selected")
    after = report.locator("canvas").evaluate_all(pictures)
    assert [one != other for one, other in zip(before, after, strict=True)] == [True] * 3
    report.select_option("#colour", label="false neighbours")
    expect(report.locator(".key:visible")).to_contain_text("Rank penalty")
    assert requests == [report.url]


def test_two_editors_each_make_a_version_and_a_card_travels(visit, tmp_path):
    first = visit("?data=three-populations&tab=claims&card=new&kind=neighbours&panel=tsne")
    first.page.check("[name=external][value=population]")
    run(first)
    decided(first, "supported").page.get_by_text("Change it, as a new version").click()
    first.sees("#study-body h2", "Version 2")
    second = visit("", at=first.page.url)
    second.page.fill("[name=statement]", "Mine")
    first.page.uncheck("[name=external][value=population]")
    run(first)
    decided(first, "incomplete").sees(".verdict", "No outside variable is named")

    run(second)
    second.sees("#study-body .problem", "has saved version 2")
    second.sees("#study-body h2", "Version 3")
    expect(second.page.locator("[name=statement]")).to_have_value("Mine")
    run(second)
    decided(second, "supported")
    outcomes = second.page.locator(".lineage:has([aria-current]) .outcome")
    expect(outcomes).to_have_text(["supported", "incomplete", "supported"])

    card = json.loads(second.download(second.page.get_by_text("Export with its data")).read_text())
    card["id"], card["claim"]["statement"] = "f" * 16, "From another team"
    (tmp_path / "card.json").write_text(json.dumps(card))
    with first.page.expect_file_chooser() as chooser:
        first.page.click("#import-card")
    chooser.value.set_files(tmp_path / "card.json")
    first.sees(".claim-card h2", "From another team")
