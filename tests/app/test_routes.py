import pytest

from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.cli import main


@pytest.fixture
def runtime(tmp_path):
    return Runtime(tmp_path)


def test_health_at_the_root_and_under_a_prefix(runtime):
    client = create_app(runtime, url_prefix="team/maps").server.test_client()
    for path in ("/healthz", "/team/maps/healthz", "/team/maps/"):
        assert client.get(path).status_code == 200


def test_no_callback_hides_another(runtime):
    """Dash runs only one of two that have no output and the same inputs."""
    callbacks = create_app(runtime).server.test_client().get("/_dash-dependencies").json
    assert len({one["output"] for one in callbacks}) == len(callbacks) > 10


def test_an_upload_is_stored_under_its_label_and_a_bad_one_is_not(runtime, blobs_csv):
    client = create_app(runtime).server.test_client()
    answer = client.put("/_upload?name=../../mine.csv", data=blobs_csv.read_bytes()).json
    assert len(runtime.dataset(answer["dataset"]).table) == 120
    assert "is empty" in client.put("/_upload?name=none.csv", data=b"").json["problem"]
    assert [entry.name for entry in runtime.workspace.datasets()] == ["../../mine.csv"]


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"{}", b'{"output": "x.y"}', b'{"output": 3, "inputs": 4}', b"\xff"]
)
def test_a_malformed_callback_is_the_senders_fault(runtime, body):
    client = create_app(runtime).server.test_client()
    answer = client.post("/_dash-update-component", data=body, content_type="application/json")
    assert answer.status_code == 400
    assert client.get("/_dash-component-suites/dash/none.js").status_code == 404


def test_the_cache_can_live_apart_from_the_workspace(tmp_path, monkeypatch, blobs_csv):
    monkeypatch.setenv("MAPCHECK_CACHE_DIR", str(tmp_path / "local"))
    assert main(["score", str(blobs_csv), "--method", "pca"]) == 0
    assert list(tmp_path.rglob("cache.db")) == [tmp_path / "local/cache/cache.db"]
