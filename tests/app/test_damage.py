"""What is stored is checked, what is damaged is named, and a good copy repairs it."""

import gc
import json
import os
import weakref
from contextlib import closing
from pathlib import Path

import pytest

from mapcheck import InputError
from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.rereading import read_again
from mapcheck.app.state.opening import open_view
from mapcheck.cli import main
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.storage import dataset_removal
from mapcheck.compute.storage.workspace import Workspace
from tests.jobs import until

CARD = Path(__file__).parents[1] / "formats/1/card.json"
DAMAGE = {
    "cut in half": lambda content: content[: len(content) // 2],
    "emptied": lambda _: b"",
    "one digit changed": lambda content: content.replace(b"1", b"2", 1),
}


@pytest.fixture
def runtime():
    with closing(Runtime(Path(os.environ["MAPCHECK_HOME"]))) as runtime:
        yield runtime


@pytest.fixture
def client(runtime):
    return create_app(runtime).server.test_client()


@pytest.fixture(params=DAMAGE)
def damage(request):
    return lambda path: path.write_bytes(DAMAGE[request.param](path.read_bytes()))


@pytest.mark.parametrize("has_receipt", [True, False])
def test_a_damaged_card_is_listed_guards_its_data_and_is_repaired(
    client, runtime, capsys, has_receipt
):
    name = client.put("/_cards", data=CARD.read_bytes()).json["card"]
    folder, [entry] = runtime.workspace.folder, runtime.workspace.datasets()
    if not has_receipt:
        for receipt in list(folder.glob("card_receipts/*/*")):
            receipt.unlink()
    (folder / f"cards/{name}.json").write_bytes(b'{"format": 1, "id": "')
    assert main(["cards", "--json"]) == 0
    [listed] = json.loads(capsys.readouterr().out)["cards"]
    assert (listed["card"], "is damaged" in listed["problem"]) == (name, True)
    assert "the data of 1 card" in client.delete(f"/_datasets/{entry.id}").json["problem"]
    assert client.put("/_cards", data=CARD.read_bytes()).json == {"card": name}
    assert client.get(f"/_cards/{name}").json["outcome"] == "supported"


def test_a_card_is_checked_against_its_hash(client, runtime, damage):
    name = client.put("/_cards", data=CARD.read_bytes()).json["card"]
    damage(runtime.workspace.folder / f"cards/{name}.json")
    assert "is damaged" in client.get(f"/_cards/{name}").text


def test_a_damaged_file_is_never_read_and_a_new_upload_repairs_it(
    client, runtime, blobs_csv, damage
):
    name = client.put("/_upload?name=a.csv", data=blobs_csv.read_bytes()).json["dataset"]
    spec = open_view(runtime, {"data": name}).view.reference
    damage(runtime.dataset(name).files[0].path)
    with pytest.raises(InputError, match=r"stored copy of 'a\.csv' is damaged"):
        read_again(runtime, spec, Reading(header=True))
    assert client.put("/_upload?name=a.csv", data=blobs_csv.read_bytes()).json["dataset"] == name
    assert len(runtime.reference(read_again(runtime, spec, Reading(header=True)))) == 120


@pytest.mark.parametrize("ending", ["json", "npz"])
def test_a_damaged_dataset_stays_listed_and_is_repaired(client, runtime, blobs_csv, ending):
    name = client.put("/_upload?name=a.csv", data=blobs_csv.read_bytes()).json["dataset"]
    path = runtime.workspace.folder / f"datasets/{name}.{ending}"
    content = path.read_bytes()
    for spoilt in (content[:-200], content.replace(b"width", b"wibth").replace(b"t011", b"t001")):
        path.write_bytes(spoilt if spoilt != content else content[:99] + content[100:])
        workspace = Runtime(runtime.workspace.folder.parent).workspace
        assert [entry.id for entry in workspace.datasets()] == [name]
        with pytest.raises(InputError, match="damaged"):
            workspace.dataset(name)
        client.put("/_upload?name=a.csv", data=blobs_csv.read_bytes())
        assert len(workspace.dataset(name).table) == 120


def test_a_damaged_selection_is_not_taken_for_another(runtime):
    name = runtime.workspace.save_selection("wine", [1, 3])
    path = runtime.workspace.folder / f"selections/{name}.json"
    path.write_bytes(path.read_bytes().replace(b"[1", b"[2"))
    with pytest.raises(InputError, match="damaged"):
        runtime.workspace.selection("wine", name)


@pytest.mark.slow
@pytest.mark.parametrize("by", ["the page", "a command"])
def test_a_deleted_dataset_leaves_the_servers_memory(client, runtime, blobs_csv, by):
    name = client.put("/_upload?name=a.csv", data=blobs_csv.read_bytes()).json["dataset"]
    for turn, tab in enumerate(("maps", "labels", "claims")):
        link = f"data={name}&panels=pca&panel=pca&groups=column:kind&tab={tab}"
        poll = {"viewer": "one", "turn": turn, "link": link}
        until(lambda: not client.post("/_poll", json=poll).json["again"], 120)  # noqa: B023
    reference = open_view(runtime, {"data": name}).reference
    held = [weakref.ref(part) for part in (reference.dataset.table, reference.matrix)]
    del reference
    if by == "the page":
        client.delete(f"/_datasets/{name}")
    else:
        main(["datasets", "delete", name])

    def is_gone():
        gc.collect()
        return all(part() is None for part in held)

    until(is_gone, 20)


def test_the_file_of_a_damaged_dataset_is_not_swept_away(client, runtime, blobs_csv, monkeypatch):
    name = client.put("/_upload?name=a.csv", data=blobs_csv.read_bytes()).json["dataset"]
    [file] = runtime.dataset(name).files
    (runtime.workspace.folder / f"datasets/{name}.json").write_text("{")
    monkeypatch.setattr(dataset_removal, "_SECONDS_OF_A_SAVE", 0)
    dataset_removal.sweep(Workspace(runtime.workspace.folder))
    assert file.path.read_bytes() == blobs_csv.read_bytes()
