from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mapcheck.compute.claims.card import card_in
from mapcheck.compute.claims.data_sources import from_contents, reference_on
from mapcheck.compute.claims.gate import gate
from mapcheck.compute.claims.replay import compared
from mapcheck.compute.jobs.local_runner import LocalRunner

CARD = Path(__file__).parents[2] / "formats/1/card.json"


@pytest.mark.parametrize("seed", range(3))
def test_other_last_digits_move_the_points_and_replay_alike(seed):
    card, contents = card_in(CARD.read_bytes(), "The card")
    reference = reference_on(from_contents(contents, card), card)
    noise = np.random.default_rng(seed).normal(0, 1e-6, reference.matrix.shape)
    again = LocalRunner().run(gate(replace(reference, matrix=reference.matrix + noise), card))
    found = compared(card, again)
    assert found.differences == []
    assert "The points of the umap map have moved." in found.notes
