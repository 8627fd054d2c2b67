"""Sentences on known topics, and tiny models that embed them with no download."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest

TOPICS = {
    "sport": "goal striker referee match league keeper",
    "food": "butter flour oven garlic simmer dough",
    "money": "shares bank profit market bond interest",
}
WORDS = ["[UNK]", *" ".join(TOPICS.values()).split()]
# Each word lies near its topic's axis.
TABLE = np.vstack([np.zeros(8), np.repeat(np.eye(8)[:3], 6, axis=0)]).astype(np.float32)
TABLE += np.random.default_rng(0).normal(0, 0.1, TABLE.shape).astype(np.float32)


def reviews():
    """Twenty sentences for each topic, with commas and quotes in them."""
    rows = [
        (f'The {a}, "{b}" and the {c} again.', topic)
        for topic, words in TOPICS.items()
        for a, b, c in itertools.combinations(words.split(), 3)
    ]
    return pd.DataFrame(rows, columns=["review", "topic"])


def share_alike(matrix, labels, k=5):
    """Of each row's nearest neighbours, those with its label."""
    distances = np.linalg.norm(matrix[:, None] - matrix, axis=2) + 1e9 * np.eye(len(matrix))
    labels = np.asarray(labels)
    return (labels[np.argsort(distances)[:, :k]] == labels[:, None]).mean()


def write(folder, name, content):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(json.dumps(content))


def word_model(folder, table=TABLE):
    """An ONNX model whose vector for a token is that row of the table."""
    pytest.importorskip("onnx")
    from tokenizers import Tokenizer

    from mapcheck.compute.data.embedding.onnx_graph import WHOLE, Graph

    write(folder, "config.json", {})
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    Tokenizer.from_str(json.dumps(tokenizer)).save(folder / "tokenizer.json")
    graph = Graph({})
    ids = graph.input("input_ids", WHOLE, ["batch", "tokens"])
    tokens = graph.node("Gather", table, ids)
    (folder / "model.onnx").write_bytes(graph.finished(tokens, "last_hidden_state"))
    return folder


class Hub:
    """Stands in for Hugging Face: a download writes the tiny model into an empty cache."""

    REVISION = "ab" * 20

    def __init__(self, folder, monkeypatch):
        from mapcheck.compute.data.embedding import model_files

        constants = pytest.importorskip("huggingface_hub.constants")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder))
        monkeypatch.setattr(model_files, "_downloaded", self._download)
        self.folder, self.downloads, self._in_cache = folder, [], model_files._in_cache

    def _download(self, name, revision, _stage):
        self.downloads.append(name)
        repository = self.folder / f"models--{name.replace('/', '--')}"
        word_model(repository / "snapshots" / self.REVISION)
        (repository / "refs").mkdir()
        (repository / "refs/main").write_text(self.REVISION)
        return self._in_cache(name, revision)
