"""Claims on embedded text and pictures, and their replay elsewhere."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from mapcheck.cli import main
from tests.texts import TABLE, Hub, reviews, word_model


@pytest.fixture
def carded(tmp_path, capsys):
    """Makes card.json, and then forgets the workspace and the caches."""

    def carded(frame, *flags, **keys):
        frame.to_csv(tmp_path / "rows.csv", index=False)
        keys |= {"statement": "PCA keeps them", "kind": "neighbours", "data": "rows.csv"}
        lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
        (tmp_path / "claim.toml").write_text("\n".join([*lines, 'method = "pca"']))
        card = tmp_path / "card.json"
        assert main(["check", str(tmp_path / "claim.toml"), "--out", str(card), *flags]) < 2
        shutil.rmtree(tmp_path / "home")
        capsys.readouterr()
        return card

    return carded


def replay(capsys, *words):
    return main(["replay", *map(str, words)]), "".join(capsys.readouterr())


def test_a_card_by_tfidf_replays_from_its_file_and_on_new_data(carded, tmp_path, capsys):
    card = carded(reviews(), embed="text")
    code, said = replay(capsys, card)
    assert (code, "'review' is embedded by TF-IDF" in said) == (0, True)
    reviews()[5:].to_csv(tmp_path / "new.csv", index=False)
    assert (
        "all 55 rows, review by TF-IDF" in replay(capsys, card, "--data", tmp_path / "new.csv")[1]
    )


def test_a_card_finds_its_models_folder_and_notices_other_weights(carded, tmp_path, capsys):
    folder = word_model(tmp_path / "models/tiny")
    card = carded(reviews(), embed="review", model="models/tiny")
    assert replay(capsys, card)[0] == 0
    folder.rename(tmp_path / "moved")
    assert "the folder 'tiny', is not here" in replay(capsys, card)[1]
    assert replay(capsys, card, "--model", tmp_path / "moved")[0] == 0
    word_model(folder, 2 * TABLE)
    code, said = replay(capsys, card)
    assert (code, "The embedding is by tiny at revision" in said) == (1, True)


def test_a_card_with_its_data_needs_no_model_and_names_no_path(carded, tmp_path, capsys):
    card = carded(reviews(), "--with-data", model=str(word_model(tmp_path / "tiny")))
    shutil.rmtree(tmp_path / "tiny")
    assert str(tmp_path) not in card.read_text()
    assert replay(capsys, card)[0] == 0


def test_a_card_alone_downloads_nothing(carded, tmp_path, capsys, monkeypatch):
    Hub(tmp_path / "theirs", monkeypatch)
    card, hub = carded(reviews(), model="acme/tiny"), Hub(tmp_path / "ours", monkeypatch)
    code, said = replay(capsys, card)
    assert (code, f"(--model acme/tiny@{Hub.REVISION})" in said) == (2, True)
    assert (main(["cards", "import", str(card)]), hub.downloads) == (2, [])
    assert replay(capsys, card, "--model", f"acme/tiny@{Hub.REVISION}")[0] == 0


def test_a_card_on_pictures_notices_a_changed_one(carded, tmp_path, capsys):
    (photos := tmp_path / "photos").mkdir()
    greys = np.random.default_rng(0).integers(0, 256, (40, 4, 4), np.uint8)
    for number, grey in enumerate(greys):
        Image.fromarray(grey).save(photos / f"{number}.png")
    card = carded(pd.DataFrame({"file": [f"{n}.png" for n in range(40)]}), images="photos")
    assert replay(capsys, card)[0] == 0
    Image.fromarray(greys[0].T).save(photos / "0.png")
    code, said = replay(capsys, card)
    assert (code, "The pictures in 'file' changed." in said) == (1, True)
