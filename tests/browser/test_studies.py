import re

import pytest
from playwright.sync_api import expect

from tests.browser.user import MAPS, PATIENCE_SECONDS

pytestmark = pytest.mark.slow


def show(user, name):
    user.page.click(f"#study-views [name={name}]")
    return user


def drawn_charts(user):
    return user.page.locator("mc-chart:has(.main-svg .trace, .main-svg .hm)").count()


def test_the_atlas_marks_the_selection_and_a_click_adopts_a_map(visit):
    user = visit("?data=wine&tab=stability&panel=tsne").concluded("As perplexity changes")
    user.until(lambda: user.inked("#study-body") == [True] * 6)
    user.page.locator("#study-legend").get_by_text("class_1").click()
    expect(user.page.locator("mc-dots[data-marked='71']")).to_have_count(6)

    user.page.locator(".tile", has_text="perplexity 10").click()
    user.sees(".tile.chosen", "perplexity 10")
    assert user.link["perplexity"] == "10"
    user.pick("vary", "metric")
    user.concluded("As metric changes").page.locator("button.tile", has_text="cosine").click()
    user.until(lambda: user.link["metric"] == "cosine")
    user.page.reload()
    user.concluded("As metric changes").sees(".tile.chosen", "cosine")


def test_no_panel_goes_blank_however_many_small_maps_have_been_open(visit):
    user = visit("?data=wine&tab=stability&panel=tsne&stability=line-up").settled()
    for _ in range(3):
        user.concluded("Which is real?").until(lambda: user.inked("#study-body") == [True] * 10)
        assert user.page.locator(".tile.chosen").count() == 0
        user.page.locator(".tile").nth(2).click()
        user.concluded("The real map is number").sees(".tile.chosen", "the real one")
        user.page.get_by_text("Another line-up").click()
    show(user, "nulls").concluded("The real t-SNE")
    user.until(lambda: user.inked("#study-body") == [True] * 4)
    show(user, "atlas").concluded("As perplexity changes")
    assert user.inked("#map-study", "mc-map") == [True]
    user.go_to("maps")
    user.until(lambda: user.inked("#maps-tab .current .points", "mc-map") == [True] * 3)


def test_the_surface_follows_an_island_and_leads_to_the_overlay(visit):
    user = visit("?data=three-populations&tab=stability&stability=surface&panel=tsne")
    user.pick("measure", "island A (120 rows)")
    user.concluded("Island A on t-SNE: not sensitive")
    expect(user.page.locator(".heat").first.locator("td[style]")).to_have_text(["1.00"] * 20)
    user.page.get_by_text("Show each row’s instability").click()
    user.until(lambda: "mean instability" in user.page.inner_text(".legend"), PATIENCE_SECONDS)
    user.until(lambda: len(set(user.colours("tsne"))) > 5)
    user.page.check("#overlay input[value=none]")
    user.until(lambda: len(set(user.colours("tsne"))) == 3)


def test_a_study_can_be_cancelled_and_taken_up_again(visit):
    user = visit("?data=digits&tab=stability&stability=nulls&panel=tsne&gradient=stock")
    user.page.locator("#study-status").get_by_text("Cancel").click()
    user.sees("#study-status", "Cancelled")
    user.page.get_by_text("Go on").click()
    user.sees("#study-status", "Mapping the nulls")
    user.go_to("data")


def test_every_view_of_structure_leads_with_a_sentence_and_draws(visit):
    user = visit("?data=sparse-bridge&tab=structure&row=3")
    # The three maps are about level here, so any may be named first.
    kept_by_pca = re.compile(r"distances is kept by (\S+ \(0\.\d+\)(,| and) )*PCA \(0\.96\)")
    views = {
        "distances": (kept_by_pca, 4),
        "density": ("Local density is", 3),
        "components": ("Components 1 and 2 hold", 1),
        "graph": ("strong edges", 2),
        "dimension": ("dimensions", 1),
        "topology": ("The data has 1 component, 0 loops", 2),
        "trajectory": ("It runs forward in t", 2),
    }
    for name, (lead, charts) in views.items():
        show(user, name).concluded(lead)
        user.until(lambda least=charts: drawn_charts(user) >= least)
    user.pick("start", "the latest rows")
    user.sees("#study-body", "The start and the end share")
    user.pick("end", "1 row, selected now")
    user.concluded("It runs backward in t")
    show(user, "components").pick("up", "component 3")
    user.concluded("Components 1 and 3").sees("#study-title", "Components 1 and 3")


def test_column_names_stay_text_and_a_study_that_cannot_run_says_why(visit, blobs, tmp_path):
    name = "<i>%{x}</i>"
    blobs[::2].rename(columns={"kind": name}).to_csv(tmp_path / "few.csv", index=False)
    user = visit("?data=wine&tab=structure&structure=components").concluded("Components")
    user.upload(tmp_path / "few.csv")
    user.sees("mc-chart", f"goes with {name}")
    show(user, "topology").sees("#study-body", "There are 60 rows, and topology needs 100.")
    user.go_to("stability")
    show(user, "reduction").concluded(f"{name} has balanced accuracy")
    assert user.page.locator("#study-tab i").count() == 0


def test_the_bridge_can_be_thinned_to_a_gap(visit):
    user = visit("?data=sparse-bridge&tab=islands&islands=column:part")
    user.sees("#lab-note", "Thin the bridge")
    user.page.locator("#lab-note input").fill("0")
    user.sees("#summary", "480 rows")
    user.sees("#island-verdict", "Both groups are real, with nothing between them")
    user.choose("data", "Wine")
    expect(user.page.locator("#lab-note")).to_be_empty()


def test_densmap_refits_umap_alone(visit):
    user = visit().settled()
    before = {name: user.coords(name) for name in MAPS}
    user.page.click("#variant-umap")
    user.page.check("#densmap input[value=true]")
    user.until(lambda: user.coords("umap") != before["umap"], PATIENCE_SECONDS)
    assert (user.coords("tsne"), user.link["densmap"]) == (before["tsne"], "true")
