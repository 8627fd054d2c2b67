import pytest

from mapcheck.app import create_app
from mapcheck.compute.runtime.runtime import Runtime


@pytest.fixture
def runtime(tmp_path):
    return Runtime(tmp_path)


def test_health_at_the_root_and_under_a_prefix(runtime):
    client = create_app(runtime, url_prefix="team/maps").server.test_client()
    for path in ("/healthz", "/team/maps/healthz", "/team/maps/"):
        assert client.get(path).status_code == 200


def test_an_upload_is_stored_under_its_label_and_a_bad_one_is_not(runtime, blobs_csv):
    client = create_app(runtime).server.test_client()
    answer = client.put("/_upload?name=../../mine.csv", data=blobs_csv.read_bytes()).json
    assert len(runtime.dataset(answer["dataset"]).table) == 120
    assert "is empty" in client.put("/_upload?name=none.csv", data=b"").json["problem"]
    assert [entry.name for entry in runtime.workspace.datasets()] == ["../../mine.csv"]


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost", 200), ("127.0.0.1:8050", 200), ("[::1]:8050", 200), ("elsewhere.example", 403)],
)
def test_without_a_secret_only_local_names_are_served(runtime, host, status):
    client = create_app(runtime).server.test_client()
    assert client.get("/_dash-layout", headers={"Host": host}).status_code == status


def test_a_secret_covers_every_route_but_health(runtime, monkeypatch):
    monkeypatch.setenv("MAPCHECK_SECRET", "sésame")
    client = create_app(runtime).server.test_client()
    assert client.get("/healthz").status_code == 200
    for answer in (client.get("/"), client.put("/_upload"), client.post("/_dash-update-component")):
        assert answer.status_code == 401
    assert client.get("/", auth=("me", "wrong")).status_code == 401
    assert client.get("/", auth=("me", "sésame")).status_code == 200
