import os
from pathlib import Path

import numpy as np
import pytest

from mapcheck import InputError
from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.cli import main
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.storage.cache import ResultCache

CARD = Path(__file__).parents[1] / "formats/1/card.json"


@pytest.fixture
def home():
    return Path(os.environ["MAPCHECK_HOME"])


@pytest.fixture
def runtime(home):
    return Runtime(home)


@pytest.fixture
def client(runtime):
    return create_app(runtime).server.test_client()


def test_a_dataset_goes_with_all_that_is_its_own(client, runtime, home, blobs_csv):
    first, second = (
        client.put(f"/_upload?name={name}", data=blobs_csv.read_bytes()).json["dataset"]
        for name in ("first.csv", "second.csv")
    )
    for name in (first, second):
        runtime.workspace.save_selection(name, [1, 2])
        runtime.workspace.save_deck([{"link": f"data={name}", "note": "Private"}])
        ResultCache(home / "cache").put(name, Layout(np.zeros((1, 2))), name)
    assert client.delete(f"/_datasets/{first}").json == {"deleted": first}
    assert [name in ResultCache(home / "cache") for name in (first, second)] == [False, True]
    assert runtime.dataset(second).files[0].path.exists()
    # From another process, while the server still holds it in memory.
    assert main(["datasets", "delete", second]) == 0
    assert [path for path in (home / "workspace").rglob("*") if path.is_file()] == []
    with pytest.raises(InputError, match="deleted"):
        runtime.dataset(second)


def test_a_card_is_warned_of_and_outlives_its_data(client, runtime, capsys):
    card = client.put("/_cards", data=CARD.read_bytes()).json["card"]
    [entry] = runtime.workspace.datasets()
    assert "the data of 1 card" in client.delete(f"/_datasets/{entry.id}").json["problem"]
    assert main(["datasets", "delete", entry.id]) == 2
    assert "--force" in capsys.readouterr().err
    assert "deleted" in client.delete(f"/_datasets/{entry.id}?cards=1").json
    assert client.get(f"/_cards/{card}").json["outcome"] == "supported"


def test_the_quota_refuses_only_what_is_new(client, runtime, blobs_csv, monkeypatch):
    content = blobs_csv.read_bytes()
    kept = client.put("/_upload?name=a.csv", data=content).json
    monkeypatch.setenv("MAPCHECK_QUOTA", str(used := runtime.workspace.bytes_used()))
    assert "MAPCHECK_QUOTA" in client.put("/_upload?name=b.csv", data=content[:-50]).json["problem"]
    assert client.put("/_upload?name=a.csv", data=content).json == kept
    assert runtime.workspace.bytes_used() == used
