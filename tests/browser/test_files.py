import numpy as np
import pandas as pd
import pytest

from tests.browser.user import MAPS
from tests.serving import serving

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)><b>%{x}</b>"


def test_a_dropped_file_gives_maps_and_a_bad_one_leaves_them(visit, blobs, tmp_path):
    user = visit().settled()
    user.page.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "trees.csv"));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        blobs.to_csv(index=False, sep=";", decimal=","),
    )
    user.sees("#summary", "all 120 rows4 featuresstandardised")
    user.until(lambda: len(user.coords("umap")) == 240)
    user.settled().sees("#colour-legend", "birch40")
    link, coords = user.link, user.coords("tsne")

    (tmp_path / "bad.csv").write_text("a,b\n")
    user.upload(tmp_path / "bad.csv")
    user.sees("#notice", "'bad.csv': The file has a header but no rows.")
    assert (user.link, user.coords("tsne")) == (link, coords)
    user.page.reload()
    assert user.settled().coords("tsne") == coords
    user.page.go_back()
    user.sees("#summary", "178 rows")


def test_a_metric_that_cannot_work_leaves_the_view(visit, blobs, tmp_path):
    blobs[["length", "width"]].to_csv(tmp_path / "two.csv", index=False)
    user = visit()
    user.settled().upload(tmp_path / "two.csv")
    user.sees("#summary", "2 features")
    user.choose("metric", "correlation")
    user.sees("#notice", "needs at least 3 features")
    user.sees("#metric", "euclidean")
    assert user.settled().link["metric"] == "euclidean"


def test_any_column_colours_and_text_stays_text(visit, blobs, tmp_path):
    blobs = pd.concat([blobs, blobs.assign(length=blobs["length"] + 0.5)], ignore_index=True)
    blobs = blobs.assign(
        tag=[f"=<i>{n}</i>" for n in range(240)],
        tall=blobs["length"] > 3,
        batch=np.arange(240) % 4 * 10,
        seen=pd.date_range("2024-01-01", periods=240),
        **{MARKUP: [MARKUP, "plain", None] * 80},
    )
    blobs.to_csv(tmp_path / "<u>odd.csv", index=False)
    user = visit().settled()
    user.upload(tmp_path / "<u>odd.csv")
    user.sees("#data", "<u>odd.csv")
    for column, legend in {
        "tall": f"True{blobs['tall'].sum()}",
        "batch": "3060",
        "seen": "2024-08-27",
        "tag": "has 240 different values, too many to colour by",
        MARKUP: f"{MARKUP}80plain80(blank)80",
    }.items():
        user.choose("colour", column)
        user.sees("#colour-legend", legend)
    row = int(np.argmax(user.settled().coords("pca")[:240]))
    user.point_at("pca", row)
    user.sees("#tip", f"=<i>{row}</i>\n{MARKUP}: ")
    user.page.mouse.click(*user.place("pca", row))
    user.sees(".neighbours", "=<i>")
    with user.page.expect_download() as download:
        user.page.click("#download-rows")
    assert pd.read_csv(download.value.path())["tag"].tolist() == [f"'=<i>{row}</i>"]
    user.go_to("data")
    user.sees("#receipt", MARKUP)
    assert user.page.locator("img, i, u").count() == 0


def test_an_own_map_gets_a_panel(visit, blobs, blobs_csv, tmp_path):
    with serving(tmp_path, blobs_csv, "--map", "length,width", "--seed", 3) as (_, address):
        user = visit("?overlay=false", at=address).settled(("own", *MAPS))
        assert user.coords("own") == [*blobs["length"], *blobs["width"]]
        assert len(user.curve("continuity", "Your map")) == 59
        assert user.link["seed"] == "3"
        user.page.goto("about:blank")


@pytest.mark.parametrize(
    ("name", "summary", "colour"),
    [
        ("winequality-red.csv", "all 1,599 rows11 features", "quality"),
        ("penguins-raw.csv", "342 of 344 rows (2 left out)6 features", "Species"),
    ],
)
def test_real_files(visit, shared, name, summary, colour):
    user = visit("?data=wine&overlay=both").settled()
    user.upload(shared / "real" / name)
    user.sees("#summary", summary)
    user.until(lambda: len(user.coords("tsne")) > 600, 120)
    user.settled()
    user.until(
        lambda: all(user.on_map(name, "scene.paint.layers?.some((n) => n > 1)") for name in MAPS)
    )
    assert user.link["colour"] == colour


def test_a_refused_join_takes_a_key_and_a_folder_opens(visit, blobs, tmp_path):
    data = blobs.drop(columns="kind")
    (tmp_path / "trees").mkdir()
    for n in range(3):
        data[n * 40 :][:40].to_parquet(tmp_path / f"trees/part-{n}.parquet", index=False)
    few = [*blobs["tag"][:40], *(f"new{n}x" for n in range(80))]
    blobs[["kind"]].assign(**{MARKUP: few}).to_csv(tmp_path / "kinds.csv", index=False)
    user = visit("?data=wine&tab=data")
    user.sees("#receipt", "alcohol")
    user.upload(tmp_path / "trees", by="#open-folder")
    user.sees("#summary", "all 120 rows4 features")
    user.upload(tmp_path / "kinds.csv", by=".add-annotations")
    user.sees("#notice", "the ids match only in part")
    user.page.get_by_label("In the annotations, part 1").select_option(MARKUP)
    user.page.get_by_role("button", name="Join", exact=True).click()
    user.sees("#reference-form", f"joined by 'tag' and '{MARKUP}'")
    user.page.get_by_role("button", name="Choose the key").click()
    user.page.get_by_role("button", name="Join by position").click()
    user.sees("#reference-form", "joined by position")
    assert user.page.locator("#stored li", has_text="trees + kinds.csv").count() == 1
    assert user.page.locator("img").count() == 0
