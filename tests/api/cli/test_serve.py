import json
import signal
import subprocess
import sys
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

import psutil
import pytest

import mapcheck
from tests.serving import serving

ROOT = Path(__file__).parents[3]


def fetch(url):
    with urlopen(url) as answer:
        return answer.read().decode()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_server(tmp_path, stop):
    # A test run in the background would hand down an ignored Ctrl-C.
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with serving(tmp_path, stderr=subprocess.PIPE, **heed) as (process, url):
        assert "ok" in fetch(f"{url}healthz")
        workers = psutil.Process(process.pid).children()
        assert len(workers) >= 3
        process.send_signal(stop)
        # The workers hold this pipe too, so it ends only when they all have.
        _, errors = process.communicate(timeout=60)
        assert stop == signal.SIGKILL or (process.returncode, errors) == (0, "")


def test_show_from_a_script_with_no_main_guard(tmp_path, blobs_csv):
    script = tmp_path / "look.py"
    script.write_text("import sys, mapcheck\nmapcheck.show(sys.argv[1], port=0, browser=False)\n")
    with serving(tmp_path, program=(sys.executable, script, blobs_csv)) as (process, url):
        assert "<title>mapcheck" in fetch(url)
        assert process.poll() is None


def test_show_can_return_and_be_stopped(blobs):
    dashboard = mapcheck.show(blobs, port=0, browser=False, block=False)
    assert "ok" in fetch(f"{dashboard.url}healthz")
    dashboard.stop()
    with pytest.raises(URLError):
        fetch(dashboard.url)


def test_settings_come_from_variables_and_a_flag_overrides_one(tmp_path, monkeypatch):
    settings = {"URL_PREFIX": "/team", "PORT": "1", "LOG_LEVEL": "INFO", "NO_BROWSER": "true"}
    for name, value in settings.items():
        monkeypatch.setenv(f"MAPCHECK_{name}", value)
    with serving(tmp_path, stderr=subprocess.PIPE) as (process, url):
        assert (url.endswith("/team/"), "<title>" in fetch(f"{url}?private=1")) == (True, True)
        process.terminate()
        lines = [json.loads(line) for line in process.communicate()[1].splitlines()]
    [request] = [line for line in lines if line["message"] == "request"]
    assert {"level": "INFO", "path": "/team/", "status": 200}.items() <= request.items()
    assert "private" not in str(lines)


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("QUOTA", "lots", "MAPCHECK_QUOTA"),
        ("HOME", __file__, "MAPCHECK_HOME"),
        ("TLS_CA", "ca.pem", "--scheduler"),
        ("PORT", "abc", "MAPCHECK_PORT"),
        ("USER_HEADER", "X-User", "--trusted-proxy"),
    ],
)
def test_a_bad_setting_is_refused_at_the_start(monkeypatch, variable, value, cause):
    monkeypatch.setenv(f"MAPCHECK_{variable}", value)
    command = [sys.executable, "-m", "mapcheck", "--no-browser"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stderr.count("\n"), cause in ended.stderr) == (2, 1, True)
