"""Sentence and vision models: tiny ones that are made here, and the real defaults."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from safetensors.numpy import load_file
from sklearn.datasets import load_sample_images

import mapcheck
from mapcheck import InputError
from mapcheck.compute.data.embedding import model_files
from mapcheck.compute.progress import no_stage
from tests.texts import TABLE, WORDS, Hub, reviews, word_model, write

TEXTS = [" ".join(WORDS[start : start + 1 + start % 5]) for start in range(1, 14)]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize(
    "mode, pooled",
    [
        ("mean_tokens", lambda tokens: tokens.mean(axis=0)),
        ("cls_token", lambda tokens: tokens[0]),
        ("max_tokens", lambda tokens: tokens.max(axis=0)),
        ("lasttoken", lambda tokens: tokens[-1]),
    ],
)
def test_a_models_pooling_and_length_are_honoured(tmp_path, mode, pooled):
    folder = word_model(tmp_path / "tiny")
    write(folder, "1_Pooling/config.json", {f"pooling_mode_{mode}": True})
    write(folder, "sentence_bert_config.json", {"max_seq_length": 3})
    data = mapcheck.load(TEXTS, embed="text", model=folder)
    expected = [pooled(TABLE[[WORDS.index(word) for word in text.split()[:3]]]) for text in TEXTS]
    assert np.allclose(data.matrix, unit(np.array(expected)), atol=1e-6)
    assert data.summary[1] == "text by tiny"
    assert any("only the first 3 tokens" in note for note in data.warnings)


def test_other_weights_in_the_same_folder_are_another_model(tmp_path):
    first = mapcheck.load(TEXTS, model=word_model(tmp_path / "tiny"))
    second = mapcheck.load(TEXTS, model=word_model(tmp_path / "tiny", -TABLE))
    assert first.embedded.revision != second.embedded.revision
    assert np.allclose(first.matrix, -second.matrix)


def test_a_model_that_cannot_be_run_is_refused(tmp_path):
    def refusal(model):
        with pytest.raises(InputError) as caught:
            mapcheck.load(TEXTS, model=model)
        assert str(tmp_path) not in str(caught.value)
        return str(caught.value)

    folder = word_model(tmp_path / "tiny")
    write(folder, "modules.json", [{"type": "sentence_transformers.models.Dense"}])
    assert "the step 'Dense'" in refusal(folder)
    (folder / "model.onnx").write_bytes(b"cut short")
    assert "'tiny' cannot be run" in refusal(folder)
    (folder / "model.onnx").rename(folder / "pytorch_model.bin")
    assert "Supported are ONNX files" in refusal(folder)
    assert "is no folder here" in refusal(tmp_path / "absent")


def test_without_the_extra_a_model_names_it(monkeypatch):
    monkeypatch.setattr(model_files, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"mapcheck\[embed\]"):
        mapcheck.load(TEXTS, model="default")
    assert mapcheck.load(TEXTS, embed="text").embedded.method == "TF-IDF"


def test_a_model_is_downloaded_only_when_named_and_only_once(tmp_path, monkeypatch):
    hub = Hub(tmp_path / "hub", monkeypatch)
    mapcheck.load(reviews(), embed="text")
    assert hub.downloads == []
    for _ in range(2):
        embedded = mapcheck.load(reviews(), model="acme/tiny").embedded
    assert hub.downloads == ["acme/tiny"]
    assert (embedded.model, embedded.revision) == ("acme/tiny", Hub.REVISION)


def test_an_onnx_vision_model_gets_pictures_as_its_files_ask(tmp_path):
    pytest.importorskip("onnx")
    from mapcheck.compute.data.embedding.onnx_graph import FLOAT, Graph

    graph, model, photos = Graph({}), tmp_path / "eye", tmp_path / "photos"
    pixels = graph.input("pixel_values", FLOAT, ["batch", 3, "height", "width"])
    config = {"size": {"shortest_edge": 16}, "do_center_crop": True, "crop_size": 8}
    write(model, "preprocessor_config.json", config | {"image_mean": 0.5, "image_std": [1, 2, 4]})
    (model / "model.onnx").write_bytes(graph.finished(pixels, "last_hidden_state"))
    photos.mkdir()
    colours = np.random.default_rng(0).integers(0, 256, (12, 3))
    for number, colour in enumerate(colours):
        framed = Image.new("RGB", (120, 64))
        framed.paste(tuple(colour), (30, 4, 90, 60))
        framed.save(photos / f"{number:02}.png")
    expected = unit((colours / 255 - 0.5) / [1, 2, 4])
    assert np.allclose(mapcheck.load(photos, model=model).matrix, expected, atol=1e-5)


@pytest.mark.slow
def test_the_real_models_give_their_published_vectors(tmp_path):
    """The numbers are those of Transformers on PyTorch."""
    pytest.importorskip("onnx")
    texts = ["This is an example sentence", *reviews()["review"]]
    matrix = mapcheck.load(texts, model="default").matrix
    assert matrix[0, :4] == pytest.approx([0.06766, 0.06350, 0.04871, 0.07930], abs=1e-4)

    (photos := tmp_path / "photos").mkdir()
    for number in range(12):
        photo = Image.fromarray(load_sample_images().images[number % 2][number // 2 :])
        photo.save(photos / f"{number:02}.bmp")
    pagoda = mapcheck.load(photos, model="default").matrix[0]
    weights = load_file(model_files.find_model("default", "pictures", no_stage, False).weights)
    bell_cote, castle, palace = 442, 483, 698
    assert {*np.argsort(-weights["fc.weight"] @ pagoda)[:5]} >= {bell_cote, castle, palace}
    pagoda = mapcheck.load(photos, model="facebook/dinov2-small").matrix[0]
    assert pagoda[:4] == pytest.approx([-0.105, -0.024, -0.043, -0.075], abs=0.01)

    # Once it is here, a model needs no network, and nothing is said of a download.
    pd.DataFrame({"text": texts[1:]}).to_csv(path := tmp_path / "texts.csv", index=False)
    command = sys.executable, "-m", "mapcheck", "inspect", path, "--model", "default"
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    done = subprocess.run(command, env=offline, capture_output=True, text=True, check=True)
    assert "all-MiniLM-L6-v2 at revision" in done.stdout
    assert "Downloading" not in done.stderr
