"""Embedding from the page, and what becomes of it as the dataset is changed."""

import numpy as np
import pytest

from mapcheck import InputError
from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.rereading import AnnotationsEdit, edit_annotations, read_again
from mapcheck.app.state.opening import open_view
from mapcheck.app.state.view_edits import asked_by
from mapcheck.compute.data.embedding.model_files import DEFAULT_MODELS
from mapcheck.compute.storage.entries import entries
from tests.texts import Hub, reviews

STARRED = reviews().assign(stars=np.arange(60) * 7 % 5)


@pytest.fixture
def runtime():
    return Runtime()


@pytest.fixture
def client(runtime):
    return create_app(runtime).server.test_client()


def upload(client, frame, query=""):
    return client.put(f"/_upload?name=a.csv{query}", data=frame.to_csv(index=False)).json["dataset"]


def embed(client, dataset, **asked):
    asked = {"dataset": dataset, "column": "review", **asked}
    while "doing" in (news := client.post("/_embedding", json=asked).json):
        pass
    return news


def opened(runtime, dataset):
    return open_view(runtime, {"data": dataset})


def test_a_dropped_file_of_text_alone_opens_by_tfidf(runtime, client):
    reference = opened(runtime, upload(client, reviews())).reference
    assert (reference.embedded.method, reference.metric) == ("TF-IDF", "cosine")


def test_an_embedding_lasts_through_annotations_readings_and_a_restart(runtime, client, tmp_path):
    name = embed(client, upload(client, STARRED), choices={"sample": 30})["dataset"]
    first = opened(runtime, name).reference
    assert (len(first), first.features) == (30, ["review vectors"])
    name = upload(client, STARRED[["topic"]].add_prefix("true "), f"&annotates={name}")
    spec = edit_annotations(runtime, opened(runtime, name).view.reference, AnnotationsEdit(at=0))
    reading = runtime.dataset(spec.dataset).about.reading
    spec = read_again(runtime, spec, reading.model_copy(update={"encoding": "cp1250"}))
    assert np.array_equal(Runtime().reference(spec).matrix, first.matrix)
    assert len(entries(runtime.workspace)) == 1

    spec = read_again(runtime, spec, reading.model_copy(update={"header": False}))
    assert runtime.reference(spec).embedded.column == "column 1"
    for version in entries(runtime.workspace)[0].ids:
        runtime.delete(version)
    assert not [*(tmp_path / "home/vectors").iterdir()]


def test_the_page_downloads_only_the_default_and_only_at_its_button(
    runtime, client, tmp_path, monkeypatch
):
    hub, name = Hub(tmp_path / "hub", monkeypatch), upload(client, reviews())
    assert "only if you ask" in embed(client, name, by_model=True)["problem"]
    assert "no parameter 'model'" in embed(client, name, model="acme/tiny")["problem"]
    view = opened(runtime, name).view.model_dump()
    with pytest.raises(InputError, match="cannot name a model"):
        asked_by(runtime, view, {"reading": {"model": str(tmp_path)}})
    assert hub.downloads == []

    name = embed(client, name, by_model=True, may_download=True)["dataset"]
    reference = opened(runtime, name).reference
    assert hub.downloads == [reference.embedded.model] == [DEFAULT_MODELS["text"]]
    assert (reference.matrix.shape, [*reference.dataset.vectors]) == ((60, 8), ["review vectors"])
    assert not any("TF-IDF" in note for note in reference.warnings)
