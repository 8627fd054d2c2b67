"""After each fault: a clear message, no repair by hand, and nothing that was saved is lost."""

import shutil
import socket
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil
import pytest

from benchmarks.visitor import Visitor
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.storage import dataset_removal
from mapcheck.compute.storage.cache import ResultCache
from mapcheck.compute.storage.workspace import Workspace
from tests.jobs import until
from tests.serving import serving

pytestmark = pytest.mark.slow

CARD = (Path(__file__).parents[1] / "formats/1/card.json").read_bytes()
# Dies with half of a file written, the first time that it saves one in the folder that is named.
DYING = """
import os, pathlib, sys
from mapcheck.cli import main
def die(draft, path):
    if path.parent.name == sys.argv[1]:
        os.truncate(draft, draft.stat().st_size // 2)
        os.kill(os.getpid(), 9)
    os.replace(draft, path)
pathlib.Path.replace = die
pathlib.Path.hardlink_to = lambda path, draft: die(draft, path)
main(["--no-browser", "--port", "0"])
"""


def table(rows, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, 6))
    return pd.DataFrame(values).add_prefix("v").to_csv(index=False).encode()


def stored(home):
    return {path.relative_to(home) for path in home.glob("workspace/**/*") if path.is_file()}


@contextmanager
def visiting(home, *words, **options):
    with serving(home, *words, **options) as (process, url), closing(Visitor(url)) as visitor:
        yield psutil.Process(process.pid), url, visitor


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def server(home):
    with visiting(home) as server:
        yield server


def scored(visitor, query):
    visitor.view(query)
    return visitor.maps_scored, visitor.page["notice.children"]


def test_a_worker_is_killed_in_a_fit(server):
    process, _, visitor = server
    visitor.open(f"?data={visitor.upload('a.csv', table(600))['dataset']}&gradient=stock")
    until(lambda: visitor.follow() and "Fitting t-SNE" in str(visitor.page["status-tsne.children"]))
    for worker in process.children():
        worker.kill()
    until(lambda: not visitor.follow())
    assert "Its worker stopped" in str(visitor.page["status-tsne.children"])
    visitor.follow(retry=True)
    until(lambda: not visitor.follow())
    assert visitor.maps_scored == 3


@pytest.mark.parametrize("fault", ["corrupted", "deleted"])
def test_the_cache_is_lost(server, home, fault):
    _, _, visitor = server
    dataset = visitor.upload("b.csv", table(60))["dataset"]
    assert scored(visitor, f"?data={dataset}") == (3, "")
    before = stored(home)
    for path in (path for path in (home / "cache").rglob("*") if path.is_file()):
        with path.open("r+b") as file:
            file.write(b"junk" * 2000)
    if fault == "deleted":
        shutil.rmtree(home / "cache")
    assert scored(visitor, f"?data={dataset}&seed={len(fault)}") == (3, "")
    assert stored(home) == before
    assert scored(visitor, f"?data={dataset}&seed={len(fault) + 10}") == (3, "")
    assert visitor.page["points-umap.maps"]["map"] in ResultCache(home / "cache")


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_the_disk_is_full(server, home):
    process, _, visitor = server
    usual, before = process.rlimit(psutil.RLIMIT_FSIZE), stored(home)
    # The table fits in this, but not its values, nor the card.
    values = np.random.default_rng(0).integers(99, size=(400, 3))
    content = pd.DataFrame(values).add_prefix("v").to_csv(index=False).encode()
    process.rlimit(psutil.RLIMIT_FSIZE, (5000, usual[1]))
    try:
        for answer in (visitor.upload("c.csv", content), visitor.request("PUT", "_cards", CARD)):
            assert "Free some space" in answer["problem"]
        assert stored(home) == before
        assert scored(visitor, "?data=wine&seed=3") == (3, "")
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert "dataset" in visitor.upload("c.csv", content)


def test_an_upload_is_broken_off(server, home):
    _, url, visitor = server
    before, content, parts = stored(home), table(5000), urlsplit(url)
    head = (
        f"PUT /_upload HTTP/1.1\r\nHost: {parts.netloc}\r\nContent-Length: {len(content)}\r\n\r\n"
    )
    with socket.create_connection((parts.hostname, parts.port)) as line:
        line.sendall(head.encode() + content[: content.index(b"\n", len(content) // 2) + 1])
        line.shutdown(socket.SHUT_WR)
        assert line.recv(100) == b""
    assert stored(home) == before
    visitor.open(f"?data={visitor.upload('d.csv', content)['dataset']}")
    assert "all 5,000 rows" in str(visitor.page["summary.children"])


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("data=0123456789abcdef", "has been deleted"),
        ("data=../../cache/cache", "There is no dataset"),
        ("data=wine&perplexity=1e9", "less than or equal to 200"),
        ("data=wine&perplexity=150", "allow at most"),
        ("data=wine&n_neighbors=-4", "Using the default"),
        ("data=wine&selection=0123456789abcdef", "There is no selection"),
    ],
)
def test_a_stale_or_edited_link_says_why(server, query, message):
    _, _, visitor = server
    visitor.open(f"?{query}")
    assert message in visitor.page["notice.children"]


@pytest.mark.parametrize("change", [{"perplexity": 1e9}, {"n_neighbors": 10**9}, {"seed": -1}])
def test_a_request_out_of_range_starts_no_job(server, change):
    _, _, visitor = server
    visitor.open("?data=wine")
    visitor.view_asked |= change
    assert not visitor.follow()
    assert next(iter(change)) in visitor.page["notice.children"]
    assert "points-pca.maps" not in visitor.page


def test_the_server_is_killed_while_it_saves_a_card(tmp_path, monkeypatch):
    workspace = Workspace(tmp_path / "workspace")
    for folder, datasets in (("datasets", 0), ("cards", 1)):
        with (
            visiting(tmp_path, program=(sys.executable, "-c", DYING, folder)) as (_, _, visitor),
            pytest.raises(ConnectionError),
        ):
            visitor.request("PUT", "_cards", CARD)
        whole = [workspace.dataset(entry.id) for entry in workspace.datasets()]
        assert (len(whole), [*workspace.folder.glob("cards/*")]) == (datasets, [])
    with visiting(tmp_path) as (_, _, visitor):
        name = visitor.request("PUT", "_cards", CARD)["card"]
    assert Cards(workspace).card(name).outcome == "supported"
    monkeypatch.setattr(dataset_removal, "_SECONDS_OF_A_SAVE", 0)
    dataset_removal.sweep(workspace)
    left = sorted(path.parts[1] for path in stored(tmp_path))
    assert left == ["card_receipts", "cards", "datasets", "datasets"]


def test_a_dataset_is_deleted_by_another_process_in_a_fit(server, home):
    _, _, visitor = server
    dataset = visitor.upload("e.csv", table(900, seed=5))["dataset"]
    visitor.open(f"?data={dataset}&gradient=stock")
    until(lambda: visitor.follow() is not None and "points-pca.maps" in visitor.page)
    key = visitor.page["points-pca.maps"]["map"]
    assert key in ResultCache(home / "cache")
    dataset_removal.delete_dataset(Workspace(home / "workspace"), dataset)
    assert (visitor.follow(), "deleted" in str(visitor.page["status-tsne.children"])) == (
        False,
        True,
    )
    until(lambda: key not in ResultCache(home / "cache"), 30)
