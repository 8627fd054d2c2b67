import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.preprocess.pipeline import build_reference
from tests.browser.user import MAPS

pytestmark = pytest.mark.slow

WINE = build_reference(EXAMPLES["wine"].load())


def outermost(user, name):
    return int(np.argmax(user.coords(name)[:178]))


def ranks_from(points, row):
    return np.linalg.norm(points - points[row], axis=1).argsort().argsort()


def test_hover_rings_the_same_row_on_every_map(visit):
    user = visit().settled()
    row = outermost(user, "pca")
    user.point_at("pca", row)
    user.sees("#tip", f"row {row + 1}\ncultivar: class_")
    for name in MAPS:
        ring = user.page.locator(f"#panel-{name} .ring").bounding_box()
        centre = [ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2]
        assert centre == pytest.approx(user.place(name, row), abs=1)


def test_a_click_gives_lines_and_both_ranks_and_survives_a_reload(visit):
    user = visit("?data=wine&k=10").settled()
    row = outermost(user, "pca")
    user.point_at("pca", row)
    user.page.mouse.click(*user.place("pca", row))
    user.until(lambda: user.link.get("row") == str(row + 1))
    user.page.reload()
    user.settled().sees(".neighbours", "UMAP")

    table = [
        line.split("\t") for line in user.page.locator(".neighbours tbody tr").all_inner_texts()
    ]
    listed = [int(line[0].split()[-1]) - 1 for line in table]
    in_data = ranks_from(WINE.matrix, row)
    assert [int(line[1]) for line in table] == in_data[listed].tolist()
    for column, name in enumerate(MAPS, 2):
        coords = np.reshape(user.coords(name), (2, -1)).T
        on_map = ranks_from(coords, row)
        assert [int(line[column].split()[0]) for line in table] == on_map[listed].tolist()
        marks = user.until(lambda name=name: user.marks(name))
        ends = {kind: set(marks[kind][1::2, 0]) for kind in ("true", "false", "missing")}
        near, close = (in_data <= 10) & (in_data > 0), (on_map <= 10) & (on_map > 0)
        kinds = {"true": near & close, "false": close & ~near, "missing": near & ~close}
        assert ends == {kind: set(coords[rows, 0]) for kind, rows in kinds.items()}

    user.page.locator(".neighbours button").first.click()
    user.until(lambda: user.selected("umap") == listed[:1])


def test_a_lasso_is_linked_scored_downloaded_and_kept(visit, tmp_path):
    user = visit().settled()
    box = user.page.locator("#map-tsne").bounding_box()
    places = np.array([user.place("tsne", row)[0] for row in range(178)])
    # Cut where the points leave most room, so that no row is in doubt.
    inner = np.sort(places)[30:-30]
    cut = inner[np.diff(inner).argmax()] + np.diff(inner).max() / 2
    user.lasso("tsne", box["x"] + 6, cut)
    rows = np.flatnonzero(places < cut).tolist()
    user.until(lambda: all(user.selected(name) == rows for name in MAPS))
    user.sees("#selection-body", f"{len(rows)} rows selected")
    own = user.until(lambda: user.curve("overlap", "PCA, selection"))
    with user.page.expect_download() as download:
        user.page.click("#download-rows")
    saved = pd.read_csv(download.value.path())
    assert (saved["row"] - 1).tolist() == rows
    assert 1 - saved["pca_errors_k15"].mean() / 15 == pytest.approx(own[14])

    before = user.coords("tsne")
    user.type_into("perplexity", 12)
    user.choose("metric", "manhattan")
    user.page.check("#overlay input[value=missing]")
    user.until(lambda: user.link["overlay"] == "missing" and user.coords("tsne") != before)
    colleague = visit("?" + user.page.url.split("?")[1]).settled()
    assert colleague.link == user.link
    for name in MAPS:
        user.until(lambda name=name: colleague.coords(name) == user.coords(name))
        assert colleague.selected(name) == user.selected(name) == rows
    user.page.click("#clear-selection")
    user.until(lambda: not user.selected("pca") and "selection" not in user.link)


def test_the_legend_and_the_search_select_rows(visit):
    user = visit().settled()
    user.page.get_by_role("button", name="class_2").click()
    user.until(lambda: user.selected("umap") == list(range(130, 178)))
    for text, rows in (("17", [16]), ("CLASS_0", list(range(59)))):
        user.page.fill("#search", text)
        user.page.keyboard.press("Enter")
        user.until(lambda rows=rows: user.selected("pca") == rows)
    user.page.fill("#search", "merlot")
    user.page.keyboard.press("Enter")
    expect(user.page.locator("#search-answer")).to_contain_text("matches 'merlot'")
    assert user.selected("pca") == list(range(59))


def test_a_late_answer_to_a_search_does_not_undo_a_newer_selection(visit):
    user, held = visit().settled(), []

    def hold_the_search(route):
        held.append(route) if "found.data" in route.request.post_data else route.continue_()

    user.page.route("**/_dash-update-component*", hold_the_search)
    user.page.fill("#search", "class_0")
    user.page.keyboard.press("Enter")
    user.until(lambda: held)
    user.page.get_by_role("button", name="class_2").click()
    user.sees("#selection-body", "48 rows selected")
    with user.page.expect_response(lambda answer: answer.request == held[0].request):
        held[0].continue_()
    user.page.wait_for_timeout(500)
    assert user.selected("pca") == list(range(130, 178))
