from concurrent.futures import ThreadPoolExecutor

import pytest

from mapcheck.compute.claims.card_store import Cards, TakenError
from mapcheck.compute.claims.claim import Claim
from mapcheck.compute.claims.gate import freeze
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.storage.workspace import Workspace


@pytest.fixture
def cards(tmp_path):
    return Cards(Workspace(tmp_path))


@pytest.fixture
def saying(blobs):
    reference = build_reference(load_dataset(blobs))
    method = UMAP(n_neighbors=15)

    def saying(statement):
        claim = Claim(statement=statement, kind="clusters")
        card = freeze(reference, claim, MapSpec.fitted(method), method, "", ())
        return card.model_copy(update={"id": "a" * 16, "author": statement})

    return saying


def test_the_second_of_two_editors_is_told_and_overwrites_nothing(cards, saying):
    cards.add(first := saying("first"))
    with pytest.raises(TakenError, match="first has saved version 1"):
        cards.add(saying("second"))
    assert cards.card(first.name) == first


def test_editors_at_once_each_get_a_version(cards, saying):
    drafts = [saying(f"attempt {n}") for n in range(8)]
    with ThreadPoolExecutor(8) as editors:
        saved = list(editors.map(lambda card: cards.add_after(card, card.id), drafts))
    assert sorted(card.version for card in saved) == [*range(1, 9)]
    assert [cards.card(card.name).claim for card in saved] == [card.claim for card in drafts]


def test_an_outcome_is_never_changed(cards, saying):
    cards.add(card := saying("first"))
    for outcome in ("rejected", "supported"):
        cards.finish(card.model_copy(update={"outcome": outcome}))
    assert cards.card(card.name).outcome == "rejected"


def test_a_damaged_card_hides_no_other(cards, saying, tmp_path):
    cards.add(card := saying("first"))
    (tmp_path / f"cards/{card.id}.2.json").write_text('{"format": 1, "id"')
    problems = {heading.version: heading.problem for heading in cards.headings()}
    assert (problems[1], f"{card.id}.2 is damaged" in problems[2]) == ("", True)
