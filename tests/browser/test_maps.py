import re

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

import mapcheck
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.preprocess.pipeline import build_reference
from tests.browser.user import MAPS
from tests.serving import serving

WINE = build_reference(EXAMPLES["wine"].load())
LABELS = {"pca": "PCA", "tsne": "t-SNE", "umap": "UMAP"}


def fitted(method, **parameters):
    return mapcheck.project(WINE, method, **parameters).coords.T.ravel().tolist()


@pytest.mark.parametrize("size", [(1366, 768), (1920, 1080)])
def test_it_opens_on_an_example_with_everything_in_view(visit, size):
    user = visit("", width=size[0], height=size[1]).settled()
    user.sees("#summary", "all 1,797 rows61 featuresunscaledeuclidean")
    for part in ("#map-pca", "#perplexity", "#min_dist", "#curve-overlap", "#download-rows"):
        expect(user.page.locator(part)).to_be_in_viewport(ratio=1)
    for name in MAPS:
        coords = np.reshape(user.coords(name), (2, -1)).T
        across, down = np.subtract(user.place(name, 1), user.place(name, 0)) / (
            coords[1] - coords[0]
        )
        assert across == pytest.approx(-down)
    assert user.page.locator("[data-title*=Cloud i], [data-title*=Share i]").count() == 0


def test_the_page_shows_what_python_gives(visit):
    user = visit().settled()
    for name in MAPS:
        assert user.coords(name) == fitted(name)
        scores = mapcheck.fidelity(WINE, mapcheck.project(WINE, name), max_k=88)
        assert user.curve("continuity", LABELS[name]) == scores.continuity.tolist()
        user.sees(f"#scores-{name}", f"{scores.trustworthiness[14]:.3f}")
        user.sees(f"#scores-{name}", f"{scores.distance_correlation:.3f}")


@pytest.mark.parametrize(
    ("slider", "moved"),
    [
        ("perplexity", {"tsne"}),
        ("n_neighbors", {"umap"}),
        ("min_dist", {"umap"}),
        ("seed", {"tsne", "umap"}),
    ],
)
@pytest.mark.slow
def test_a_slider_changes_its_own_maps_and_curves_only(visit, slider, moved):
    user = visit().settled()

    def state(name):
        return user.coords(name), user.curve("overlap", LABELS[name])

    before, value = {name: state(name) for name in MAPS}, user.link[slider]
    user.drag(slider, 0.8)
    user.until(lambda: all(user.coords(name) != before[name][0] for name in moved))
    user.settled()
    user.until(lambda: all(state(name)[1] not in (None, before[name][1]) for name in moved))
    assert all(state(name) == before[name] for name in set(MAPS) - moved)
    assert user.link[slider] != value


@pytest.mark.slow
def test_the_metric_and_the_start_leave_pca_in_place(visit):
    user = visit().settled()
    curve = user.curve("overlap", "PCA")
    user.choose("metric", "cosine")
    user.until(lambda: user.coords("tsne") == fitted("tsne", metric="cosine"))
    user.sees("#summary", "cosine")
    user.sees("#panel-pca", "PCA ignores the metric")
    user.sees("#seed-note", "barely moves")
    user.page.click("#map-options")
    user.page.click("#random-starts")
    expect(user.page.locator("#seed-note")).to_be_hidden()
    random = fitted("umap", metric="cosine", init="random")
    user.until(lambda: user.coords("umap") == random)
    assert user.settled().coords("pca") == fitted("pca")
    assert user.curve("overlap", "PCA") != curve


def test_k_overlays_and_colour_repaint_without_resending_coordinates(visit):
    user = visit().settled()
    sent = [np.reshape(user.coords(name), (2, -1)).T.tobytes() for name in MAPS]
    polls = [answer.body() for answer in user.answers if answer.url.endswith("_poll")]
    assert [b"".join(polls).count(coords) for coords in sent] == [1, 1, 1]
    user.answers.clear()
    seen = [[user.colours(name) for name in MAPS]]

    def repainted():
        user.until(
            lambda: all(user.colours(n) != old for n, old in zip(MAPS, seen[-1], strict=True))
        )
        seen.append([user.colours(name) for name in MAPS])

    for overlay in ("both", "missing", "false"):
        user.overlay(overlay)
        repainted()
        user.sees("#overlay-legend", "One scale")
    user.drag("k", 0.5)
    repainted()
    k = int(user.link["k"])
    user.sees("#curve-continuity", f"k = {k}")
    # Over all three maps together, a larger penalty never has a paler colour.
    errors = [mapcheck.fidelity(WINE, mapcheck.project(WINE, n), 88).row_errors(k) for n in MAPS]
    order = np.argsort(np.concatenate([found.false_penalty for found in errors]))
    assert (np.diff(np.concatenate(seen[-1])[order]) >= 0).all()
    user.choose("colour", "alcohol")
    repainted()
    assert user.link["overlay"] == "none"
    user.go_to("islands")
    user.until(lambda: user.is_drawn("islands"))
    bodies = b"".join(answer.body() for answer in user.answers if answer.status == 200)
    assert b"points-pca" not in bodies
    assert not any(coords in bodies for coords in sent)


@pytest.mark.slow
def test_tsne_shows_frames_and_then_the_map_of_its_settings(visit):
    user = visit("?data=digits").settled()
    user.page.click("#variant-tsne")
    user.page.check("#gradient input[value=stock]")
    frames = user.page.locator("#panel-tsne .frames canvas")
    expect(frames).to_be_visible()
    first = frames.evaluate("canvas => canvas.toDataURL()")
    user.until(lambda: frames.evaluate("canvas => canvas.toDataURL()") != first)
    user.page.check("#gradient input[value=fast]")
    expect(frames).to_be_hidden()
    digits = build_reference(EXAMPLES["digits"].load())
    assert (
        user.settled().coords("tsne") == mapcheck.project(digits, "tsne").coords.T.ravel().tolist()
    )


@pytest.mark.slow
def test_sliders_move_by_stops_while_they_are_held(visit):
    user = visit().settled()
    user.page.focus("#perplexity [role=slider]")
    for key, stop in (("ArrowRight", "40"), ("ArrowLeft", "30"), ("ArrowLeft", "25")):
        user.page.keyboard.press(key)
        user.until(lambda: user.link["perplexity"] == stop)  # noqa: B023
    track = user.page.locator("#min_dist .dash-slider-track").bounding_box()
    user.page.mouse.move(track["x"] + 0.77 * track["width"], track["y"])
    user.page.mouse.down()
    expected = fitted("umap", min_dist=0.8)
    user.until(lambda: user.coords("umap") == expected)
    user.page.mouse.up()


@pytest.mark.slow
def test_a_slow_fit_never_lands_on_a_newer_one(visit):
    user = visit().settled()
    first = user.coords("tsne")
    for perplexity in (58, 57, 56, 55):
        user.type_into("perplexity", perplexity)
    user.type_into("perplexity", 30)
    user.until(lambda: user.link["perplexity"] == "30")
    user.page.wait_for_timeout(1000)
    user.settled()
    for _ in range(10):
        assert user.coords("tsne") == first
        user.page.wait_for_timeout(300)


@pytest.mark.slow
def test_two_users_at_once_see_their_own_views(visit):
    one, two = visit("?data=wine&perplexity=8&row=5"), visit("?data=three-populations&overlay=both")
    one.settled()
    before = two.settled().coords("tsne")
    two.type_into("perplexity", 21)
    one.type_into("perplexity", 11)
    expected = fitted("tsne", perplexity=11)
    one.until(lambda: one.coords("tsne") == expected)
    two.until(lambda: two.coords("tsne") != before)
    assert len(two.coords("tsne")) == 720
    assert (one.selected("pca"), two.selected("pca")) == ([4], [])
    assert (one.link["overlay"], two.link["overlay"]) == ("none", "both")


@pytest.mark.slow
def test_an_edited_link_gets_a_message_and_a_working_page(visit):
    user = visit("?data=wine&perplexity=1e9&metric=<b>x</b>").settled()
    user.sees("#notice", "metric is '<b>x</b>'")
    assert user.link["perplexity"] == "30"
    visit("?data=gone").sees("#notice", "There is no dataset 'gone'")


@pytest.mark.slow
def test_a_failed_map_leaves_the_others_standing_and_can_be_tried_again(visit, tmp_path):
    with serving(tmp_path) as (process, address):
        user = visit("?data=digits&gradient=stock", at=address)
        # The search for neighbours shows a share too, but runs on another worker.
        fitting = re.compile(r"Fitting t-SNE\s+\d+%")
        user.until(lambda: fitting.search(user.page.inner_text("#status-tsne")), 120)
        assert user.coords("pca")
        # Workers start in the order PCA, t-SNE, UMAP.
        sorted(psutil.Process(process.pid).children(), key=lambda child: child.pid)[1].kill()
        user.sees("#status-tsne", "t-SNE failed. Its worker stopped")
        user.until(lambda: user.page.locator(".panel.done").count() == 2, 400)
        user.page.click("#panel-tsne .retry")
        expect(user.page.locator(".panel.failed")).to_have_count(0)
        user.settled()
        user.page.goto("about:blank")


@pytest.mark.slow
def test_a_typed_value_is_used_as_it_is_or_refused(visit):
    user = visit().settled()
    for slider, value in (("seed", "42"), ("min_dist", "0.001"), ("perplexity", "7.5")):
        user.type_into(slider, value)
        user.until(lambda: user.link[slider] == value)  # noqa: B023
    user.type_into("k", "")
    user.type_into("perplexity", 999)
    user.sees("#notice", "perplexity is 999")
    assert (user.settled().link["k"], user.link["perplexity"]) == ("15", "7.5")
    assert user.page.input_value("#perplexity input[type=number]") == "7.5"
