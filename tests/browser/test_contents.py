"""Rows are shown as what they are, and islands are named by what they hold."""

import itertools

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.user import PATIENCE_SECONDS
from tests.counting import cells, counts, written
from tests.subjects import SUBJECTS, sentences

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"


def opened(visit, path, rows):
    user = visit("?data=wine&panels=pca").settled(["pca"])
    user.upload(path)
    user.sees("#summary", f"{rows} rows")
    user.until(lambda: len(user.coords("pca")) == 2 * rows, PATIENCE_SECONDS)
    return user


def tags(user, name):
    found = user.page.locator(f"[data-map={name}] .tag:visible")
    user.until(found.count, PATIENCE_SECONDS)
    return found


def first_words(user, name):
    labels = tags(user, name).locator(".tag-label").all_text_contents()
    return sorted(label.split(",")[0] for label in labels)


def overlaps(found):
    boxes = found.evaluate_all("all => all.map(tag => tag.getBoundingClientRect())")
    return [
        (a, b)
        for a, b in itertools.combinations(boxes, 2)
        if max(a["left"], b["left"]) < min(a["right"], b["right"])
        and max(a["top"], b["top"]) < min(a["bottom"], b["bottom"])
    ]


def test_from_a_csv_of_sentences_to_named_islands(visit, tmp_path):
    frame = sentences().assign(stars=np.arange(180) % 5)
    frame.loc[7, "text"] += f" {MARKUP} zebra"
    frame.drop(columns="subject").to_csv(tmp_path / "posts.csv", index=False)
    user = opened(visit, tmp_path / "posts.csv", 180)
    user.page.locator("#offers [data-embed]").first.click()
    user.sees("#summary", "TF-IDF")
    user.settled()
    for name in ("pca", "tsne", "umap"):
        user.until(lambda name=name: first_words(user, name) == sorted(SUBJECTS), PATIENCE_SECONDS)
        assert overlaps(tags(user, name)) == []
    of_every_row = user.page.evaluate("JSON.stringify(dash_clientside.maps.colours)")
    assert ("codes" in of_every_row, "oven" in of_every_row) == (True, False)

    user.page.fill("#search", "Zebra")
    user.page.keyboard.press("Enter")
    user.sees("#selection-body .row-text", MARKUP)
    user.until(lambda: user.selected("umap") == [7])
    expect(user.page.locator(".neighbours .words").first).to_contain_text("The football and")
    user.point_at("pca", 100)
    user.sees("#tip", "The oven and the")
    user.page.fill("#search", "comet")
    user.page.keyboard.press("Enter")
    hits = np.flatnonzero(frame["text"].str.contains("comet")).tolist()
    expect(user.page.locator(".hits mark")).to_have_text(["comet"] * len(hits))
    user.until(lambda: user.selected("tsne") == hits)

    user.go_to("islands")
    user.sees("#island-verdict", "All 3 islands are real")
    user.page.locator(".holds", has_text="telescope").click()
    expect(user.page.locator("#island-detail .row-list").first).to_contain_text("The telescope")
    user.page.fill(".group-name", MARKUP)
    user.page.keyboard.press("Enter")
    user.sees(".island-table", MARKUP)
    user.page.get_by_role("button", name="Export", exact=True).click()
    slide = user.download(user.page.get_by_label("The islands as SVG")).read_text("utf-8")
    assert ("football" in slide, "&lt;img" in slide, "<img" in slide) == (True, True, False)
    later = visit(f"?data={user.link['data']}&seed=3").settled()
    later.sees("[data-map=umap] .tags", MARKUP)
    rows = pd.read_csv(later.download(later.page.locator("#download-rows")))
    assert {*rows["island_label"][120:]} == {MARKUP}
    later.page.click("#map-options")
    later.page.get_by_text("Hide names").click()
    expect(later.page.locator("#maps-tab .tag")).to_have_count(0)


def test_pictures_are_fetched_only_for_the_rows_on_show(visit, tmp_path):
    images = np.random.default_rng(0).integers(0, 40, (600, 16, 16), np.uint8)
    images[:300, :8] += 200
    images[300:, 8:] += 200
    np.savez(tmp_path / "halves.npz", images=images)
    user = opened(visit, tmp_path / "halves.npz", 600)
    drawn = "all => all.filter(image => image.naturalWidth === 16).length"
    user.until(lambda: tags(user, "pca").locator("img").evaluate_all(drawn) >= 2)
    user.point_at("pca", 5)
    user.until(lambda: user.page.locator("#tip img").evaluate_all(drawn))
    user.page.fill("#search", "row 6")
    user.page.keyboard.press("Enter")
    user.until(lambda: user.page.locator(".neighbours img").evaluate_all(drawn) >= 5)
    assert len({answer.url for answer in user.answers if "/picture" in answer.url}) < 150


def test_markers_and_the_colour_of_any_gene_with_components_as_the_reference(visit, tmp_path):
    values, kind, _ = counts(kinds=3)
    points = np.random.default_rng(0).normal(size=(240, 10)) + 14 * np.eye(10)[kind]
    user = opened(visit, written(cells(values, obsm={"X_pca": points}), tmp_path / "c.h5ad"), 240)
    user.page.click("#colour")
    user.page.get_by_placeholder("Type a column or a gene").fill("g399")
    user.page.locator(".dash-dropdown-option").get_by_text("G399", exact=True).click()
    user.sees("#colour-legend", "G399")
    user.page.reload()
    user.sees("#colour-legend", "log(1 + counts per 10,000) of X")

    user.go_to("islands")
    user.until(user.page.locator("#island-detail .markers").count, PATIENCE_SECONDS)
    user.sees("#island-detail", "No p-values are given")
    assert "X_pca[" not in user.page.locator("#islands-tab").inner_text()
    first = user.page.locator("#island-detail .gene").first
    table = pd.read_csv(user.download(user.page.locator("#island-detail [data-markers]")))
    assert (table["gene"][0], len(table)) == (first.inner_text(), 400)
    expect(user.page.locator(".dot-grid .gene")).to_have_count(9)
    first.click()
    user.until(lambda: (user.link["tab"], user.link["colour"]) == ("maps", table["gene"][0]))
