from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mapcheck.compute.claims.card import card_in
from mapcheck.compute.claims.data_sources import from_contents, hash_of, read, reference_on
from mapcheck.compute.claims.gate import gate
from mapcheck.compute.claims.replay import compared
from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.errors import InputError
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


def test_an_older_card_finds_the_join_by_position_that_it_rests_on(tmp_path, blobs):
    blobs.to_csv(data := tmp_path / "data.csv", index=False)
    shuffled = blobs[["kind"]].assign(plot=range(120, 0, -1)).sample(frac=1, random_state=0)
    shuffled.to_csv(notes := tmp_path / "notes.csv", index=False)
    then = load_dataset(data, LoadOptions(meta=notes, join_on="position"))
    card = card_in(CARD.read_bytes(), "The card")[0]
    with pytest.raises(InputError, match="kind"):
        read(card, data, notes)
    card = card.model_copy(update={"data": card.data.model_copy(update={"hash": hash_of(then)})})
    assert hash_of(read(card, data, notes)) == card.data.hash
