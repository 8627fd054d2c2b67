"""Pictures through uploads, annotations and other readings."""

import io
import json

import numpy as np
import pytest

from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.ingest import add_annotations
from mapcheck.app.server.rereading import AnnotationsEdit, edit_annotations, read_again
from mapcheck.app.server.uploads import several_files
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.dataset import File
from mapcheck.compute.data.file_pairs import data_and_annotations
from mapcheck.compute.data.load_options import Joining, LoadOptions, Reading
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from tests.picturing import grey, shades, write_greys


@pytest.fixture
def runtime(tmp_path):
    return Runtime(tmp_path / "home")


@pytest.fixture
def spec(runtime, blobs, blobs_csv, tmp_path):
    folder = write_greys(tmp_path / "photos", [*(blobs["tag"] + ".png"), "private.png"])
    reference = build_reference(load_dataset(blobs_csv, LoadOptions(images=folder)))
    return ReferenceSpec(dataset=runtime.keep(reference), choices=reference.choices)


def annotated(runtime, spec, frame, path):
    frame.to_csv(path, index=False)
    name = add_annotations(runtime, spec.dataset, spec.choices, File(path, path.name), Joining())
    return ReferenceSpec(dataset=name, choices=spec.choices)


def test_pictures_last_through_annotations_another_reading_and_a_restart(
    runtime, spec, blobs, tmp_path
):
    spec = annotated(runtime, spec, blobs[["tag"]].assign(site=["a", "b"] * 60), tmp_path / "m.csv")
    assert shades(runtime.dataset(spec.dataset)) == [*range(120)]
    spec = read_again(Runtime(tmp_path / "home"), spec, Reading(encoding="cp1251"))
    assert shades(Runtime(tmp_path / "home").dataset(spec.dataset)) == [*range(120)]


def test_an_upload_gets_no_folder_and_names_no_other_file_in_one(
    runtime, spec, blobs, blobs_csv, tmp_path
):
    client = create_app(runtime).server.test_client()
    address = f"/_upload?name=blobs.csv&images={tmp_path / 'photos'}"
    name = client.put(address, data=blobs_csv.read_bytes()).json["dataset"]
    assert not runtime.dataset(name).pictures
    files = ["private.png", *(blobs["tag"][1:] + ".png")]
    spec = annotated(runtime, spec, blobs.assign(file=files), tmp_path / "m.csv")
    spec = edit_annotations(runtime, spec, AnnotationsEdit(at=0, swap=True))
    assert shades(runtime.dataset(spec.dataset)) == [None, *range(1, 120)]


def test_a_dropped_folder_of_pictures_is_the_data_beside_its_table(tmp_path):
    files = {f"photos/{'ab'[n // 5]}/{n}.png": grey(n) for n in range(10)}
    ages = np.random.default_rng(0).random(10)
    files["ages.csv"] = "\n".join(["name,age", *map("{}.png,{}".format, range(10), ages)]).encode()
    listed = json.dumps([[name, len(content)] for name, content in files.items()]).encode()
    body = io.BytesIO(b"".join([listed, b"\n", *files.values()]))
    dataset, annotations = data_and_annotations(*several_files(body, tmp_path))
    assert (shades(dataset), annotations.name) == ([*range(10)], "ages.csv")
    assert dataset.table.iloc[7].tolist() == ["b/7.png", "b"]
