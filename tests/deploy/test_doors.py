"""A real server: whom it lets in, what it reads of those that it does not, and what it leaves."""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from mapcheck.app.server import dashboard, peer_account
from tests.jobs import until
from tests.serving import serving

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]

NOBODY = 65534
# It takes on the account once Python has loaded what it needs, which that account may not read.
AS_ANOTHER = """
import encodings.idna, http.client, os, sys
os.setuid(int(sys.argv[1]))
line = http.client.HTTPConnection(sys.argv[2])
line.request("GET", sys.argv[3])
print(line.getresponse().status)
"""


def ask(url, path):
    with closing(HTTPConnection(urlsplit(url).netloc)) as line:
        line.request("GET", path)
        answer = line.getresponse()
        return answer.status, answer.read().decode()


def status_for_another_account(url, path):
    words = [sys.executable, "-c", AS_ANOTHER, str(NOBODY), urlsplit(url).netloc, path]
    return int(subprocess.check_output(words))


@pytest.mark.skipif(sys.platform == "linux" and os.geteuid() != 0, reason="needs a second account")
@pytest.mark.parametrize(("flags", "status"), [((), 403), (("--allowed-hosts=maps.example",), 200)])
def test_another_account_gets_in_only_where_sharing_is_set_up(tmp_path, flags, status):
    with serving(tmp_path, *flags) as (_, url):
        assert ask(url, "/_dash-layout")[0] == 200
        assert status_for_another_account(url, "/_dash-layout") == status
        assert status_for_another_account(url, "/healthz") == 200


def test_a_connection_that_has_been_closed_is_nobodys():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert peer_account.can_tell_accounts(listener)
        with (
            socket.create_connection(listener.getsockname()) as theirs,
            listener.accept()[0] as ours,
        ):
            assert peer_account.is_of_the_owner(ours)
            theirs.close()
            assert not peer_account.is_of_the_owner(ours)


def test_where_the_system_cannot_tell_it_says_so(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(peer_account, "_TABLES", (tmp_path / "none",))
    server = dashboard.Dashboard(None, port=0)
    try:
        server.announce(browser=False)
        assert ask(server.url, "/")[0] == 200
    finally:
        server.stop()
    assert "any account on this machine can" in capsys.readouterr().err


def test_the_secret_stays_with_the_server_which_reads_no_strangers_upload(tmp_path, monkeypatch):
    monkeypatch.setenv("MAPCHECK_SECRET", "sésame")
    with serving(tmp_path) as (process, url):
        until(lambda: ask(url, "/readyz")[0] == 200, 120)
        workers = psutil.Process(process.pid).children()
        assert ["MAPCHECK_SECRET" in worker.environ() for worker in workers].count(False) >= 3
        assert not any("sésame" in worker.environ().values() for worker in workers)

        sizes = ({"Content-Length": str(1 << 30)}, {"Transfer-Encoding": "chunked"})
        refusals = {("PUT", "/_upload"): 401, ("POST", "/sign-in"): 413, ("GET", "/healthz"): 401}
        for (method, path), status in refusals.items():
            for size in sizes:
                # The answer comes though none of the body is sent.
                with closing(HTTPConnection(urlsplit(url).netloc, timeout=30)) as line:
                    line.request(method, path, headers=size)
                    assert line.getresponse().status == status

        workers[0].kill()
        until(lambda: ask(url, "/readyz")[0] == 503, 30)
        assert json.loads(ask(url, "/healthz")[1]) == {"status": "ok"}
        until(lambda: ask(url, "/readyz")[0] == 200, 120)


def test_what_a_killed_upload_leaves_is_cleared_at_the_next_start(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    body = b"a,b,c\n" + b"1.5,2.5,3.5\n" * 1_500_000
    with serving(tmp_path) as (process, url), closing(HTTPConnection(urlsplit(url).netloc)) as line:
        line.request("PUT", "/_upload?name=big.csv", body)
        until(lambda: list(scratch.glob("*/upload")), 60)
        workers = psutil.Process(process.pid).children()
        process.kill()
    psutil.wait_procs(workers, 30)
    assert list(scratch.glob("*/upload"))
    with serving(tmp_path):
        assert list(scratch.glob("*/upload")) == []


def test_a_reader_that_leaves_early_gets_no_traceback(blobs_csv):
    words = [sys.executable, "-m", "mapcheck", "inspect", blobs_csv]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == (b"", 141)
