import io
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

import mapcheck
from mapcheck.app import create_app
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.opening import open_view
from mapcheck.app.state.renaming import rename, with_names
from mapcheck.compute.evidence.islands.grouping import Grouping
from tests.picturing import encoded
from tests.subjects import sentences, with_vectors

THIRDS = Grouping(("A", "B", "C"), np.repeat([0, 1, 2], 40), source="map")


@pytest.fixture
def runtime(tmp_path):
    with closing(Runtime(tmp_path)) as runtime:
        yield runtime


def click(runtime, data):
    return PageRequest(runtime, open_view(runtime, {"data": data}).view, waits=True)


def labels(runtime, data, grouping=THIRDS):
    return [one.text for one in with_names(click(runtime, data), grouping).captions]


def test_a_rows_text_and_picture_are_served_one_by_one(runtime):
    frame = with_vectors(sentences())
    frame.loc[1, "text"] = "word " * 5000
    frame["image"] = [b"\x89PNG\r\n\x1a\n broken", *[encoded(Image.new("RGB", (900, 600)))] * 179]
    address = f"/team/_rows/{runtime.keep(mapcheck.load(frame))}"
    get = create_app(runtime, url_prefix="team").server.test_client().get
    assert get(f"{address}/70").json == [frame["text"][70]]
    assert len(get(f"{address}/1").json[0]) <= 280
    sizes = [
        Image.open(io.BytesIO(get(f"{address}/1/picture?size={size}").data)).size
        for size in ("small", "large", "99999")
    ]
    assert sizes == [(96, 64), (320, 213), (96, 64)]
    assert get(f"{address}/0/picture").status_code == 204
    assert get(f"{address}/180").status_code == get("/team/_rows/none/0").status_code == 404


def test_a_name_outlasts_a_restart_a_new_map_and_new_annotations(runtime, blobs, tmp_path):
    data = runtime.keep(mapcheck.load(blobs))
    rename(click(runtime, data), THIRDS, 1, "  Silver \n birch ")
    moved = Grouping(("A", "B", "C"), np.repeat([1, 0, 2], [44, 36, 40]), source="map")
    with closing(Runtime(tmp_path)) as later:
        assert labels(later, data) == ["ash", "Silver birch", "cedar"]
        assert labels(later, data, moved)[0] == "Silver birch"
        annotated = later.keep(mapcheck.load(blobs.assign(note=["x", "y"] * 60)))
        assert labels(later, annotated)[1] == "birch"
        later.workspace.set_successor(data, annotated)
        assert labels(later, annotated)[1] == "Silver birch"


def test_a_name_is_there_when_its_file_is_opened_with_other_flags(runtime, blobs, blobs_csv):
    rename(click(runtime, runtime.keep(mapcheck.load(blobs_csv))), THIRDS, 1, "Silver birch")
    notes = blobs_csv.with_name("notes.csv")
    blobs[["tag"]].assign(note=["x", "y"] * 60).to_csv(notes, index=False)
    assert labels(runtime, runtime.keep(mapcheck.load(blobs_csv, meta=notes)))[1] == "Silver birch"
    blobs.assign(mass=blobs["mass"] + 1).to_csv(blobs_csv, index=False)
    assert labels(runtime, runtime.keep(mapcheck.load(blobs_csv)))[1] == "birch"


def test_a_later_name_replaces_an_earlier_and_a_blank_one_brings_ours_back(runtime, blobs):
    data = runtime.keep(mapcheck.load(blobs))
    moved = Grouping(("A", "B", "C"), np.repeat([0, 1, 2], [44, 36, 40]), source="map")
    rename(click(runtime, data), THIRDS, 0, "first")
    rename(click(runtime, data), moved, 0, "second")
    assert labels(runtime, data)[0] == "second"
    rename(click(runtime, data), THIRDS, 0, " ")
    assert labels(runtime, data)[0] == "ash"


def test_names_are_deleted_with_their_dataset(runtime, blobs, tmp_path):
    data = runtime.keep(mapcheck.load(blobs))
    rename(click(runtime, data), THIRDS, 0, "confidential")
    assert len([*tmp_path.glob("workspace/names/*")]) == 1
    runtime.delete(data)
    assert [*tmp_path.glob("workspace/names/*")] == []
