import sys

import pytest

from tests.notebooks import run_example

pytestmark = pytest.mark.slow


def test_the_example_of_text_embeddings_runs_and_shows_its_progress(tmp_path):
    pytest.importorskip("onnx")
    shown, figures = run_example("text_embeddings", sys.executable, tmp_path)
    assert figures == 3
    for words in ("held-out neighbour accuracy", "Your map: fitted UMAP", "mapcheck worked for"):
        assert words in shown
