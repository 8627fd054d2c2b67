"""A team's own cluster: a scheduler and two workers, as processes on loopback, under TLS."""

import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import numpy as np
import pytest
from distributed import Client, Security, get_task_stream

import mapcheck
from mapcheck import InputError
from mapcheck.compute import sampling
from mapcheck.compute.claims.claim_file import read_claim
from mapcheck.compute.claims.gate import freeze, gate
from mapcheck.compute.claims.gates.context import null_of
from mapcheck.compute.claims.replay import compared
from mapcheck.compute.evidence.stability.null_models import NULLS
from mapcheck.compute.jobs import cluster
from mapcheck.compute.jobs.cluster import Cluster, Remote
from mapcheck.compute.jobs.job_table import Jobs
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.jobs.task import LargeArgument, Task, low_priority
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import method_for
from mapcheck.compute.storage.cache import ResultCache
from mapcheck.compute.studies.map_tasks import plan_map
from mapcheck.compute.studies.variants import Variant
from tests.claiming import ON_REGIONS, populations, write_claim
from tests.jobs import finish, gated, start, until
from tests.serving import free_port

pytestmark = pytest.mark.slow


class Team:
    def __init__(self, folder, stack):
        self.folder, self.stack, security = folder, stack, Security.temporary()
        (cert := folder / "cert.pem").write_text(security.tls_ca_file)
        (key := folder / "key.pem").write_text(security.tls_client_key)
        self.remote = Remote(f"tls://127.0.0.1:{free_port()}", str(cert), str(cert), str(key))
        self.flags = ["--tls-ca-file", cert, "--tls-cert", cert, "--tls-key", key]
        self.flags += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        self.start()

    def start(self):
        port = self.remote.address.rpartition(":")[2]
        self.scheduler = self.spawn("scheduler", "--protocol", "tls", "--port", port)
        self.workers = [self.add_worker() for _ in range(2)]
        with self.client() as client:
            client.wait_for_workers(2, timeout=120)

    def add_worker(self):
        return self.spawn("worker", self.remote.address, "--nthreads", "1", "--no-nanny")

    def spawn(self, *words):
        command = [sys.executable, "-m", "dask", *words, *self.flags]
        process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def client(self):
        files = {"tls_client_cert": self.remote.tls_cert, "tls_client_key": self.remote.tls_key}
        security = Security(tls_ca_file=self.remote.tls_ca, require_encryption=True, **files)
        return Client(self.remote.address, security=security, set_as_default=False, timeout=120)


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with ExitStack() as stack:
        yield Team(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def jobs(team, tmp_path):
    with closing(Jobs(ResultCache(tmp_path / "cache"), team.remote)) as jobs:
        yield jobs


def test_a_claim_with_its_sweeps_and_null_comes_out_as_it_does_here(jobs, tmp_path):
    given = read_claim(write_claim(tmp_path, populations(), **ON_REGIONS, method="tsne"))
    card = freeze(given.reference, given.claim, given.spec, given.method, "", ())
    study = gate(given.reference, card)
    assert {status.state for status in finish(jobs, *study.tasks)} == {"done"}
    there = study.conclude(jobs.result)
    assert (there.outcome, compared(LocalRunner().run(study), there).differences) == (
        "supported",
        [],
    )


def test_work_spreads_and_a_dataset_travels_once_to_each_worker(jobs):
    def notes_its_copy(matrix, _progress):
        import os

        # Long enough for dask to tidy up its replicas in between.
        time.sleep(0.3)
        seen = sys.__dict__.setdefault("copies_seen", {})
        seen[id(matrix)] = matrix
        return Layout(np.array([[os.getpid(), len(seen)]]))

    matrix = LargeArgument("large", np.zeros((2000, 100)))
    tasks = [
        Task(f"t{n}", Layout, "Testing", "fitting", notes_its_copy, (matrix,)) for n in range(12)
    ]
    finish(jobs, *tasks[:6])
    time.sleep(2.5)
    finish(jobs, *tasks)
    workers, copies = np.vstack([jobs.result(task).coords for task in tasks]).T
    assert (len(set(workers)), set(copies)) == (2, {1})


def test_one_large_job_is_shared_by_the_workers(jobs, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS_WITHOUT_PREVIEW", 500)
    points = np.random.default_rng(0).normal(size=(4000, 10))
    reference, pca = mapcheck.load(points), method_for("pca", len(points))
    small = Variant.of(reference, method_for("tsne", len(points)), 600)
    scores = plan_map(reference, pca, parts=8).fidelity
    nulls = [small.on(null_of(small.reference, kind)).layout for kind in NULLS]
    jobs.start().result()
    client = jobs._connection.link.cluster.client
    for tasks in ([scores], [one.layout for one in small.starts()], nulls):
        with get_task_stream(client) as ran:
            assert {status.state for status in finish(jobs, *tasks)} == {"done"}
        assert len({one["worker"] for one in ran.data}) == 2
    alone = LocalRunner().result(plan_map(reference, pca).fidelity)
    assert not jobs.result(scores).estimated
    assert (
        jobs.result(scores).row_errors(9).false_penalty == alone.row_errors(9).false_penalty
    ).all()


def test_a_sweep_does_not_starve_a_slider(jobs, blobs):
    def fits(_progress):
        time.sleep(0.5)
        return Layout(np.zeros((1, 2)))

    sweep = [
        low_priority(Task(f"s{n}", Layout, "Sweeping", "fitting", fits, ())) for n in range(200)
    ]
    until(lambda: jobs.want("sweeper", 0, sweep) or any(map(jobs.has_ended, sweep)))
    slider = plan_map(mapcheck.load(blobs), method_for("tsne", 120)).fidelity

    def answered():
        jobs.want("sweeper", 0, sweep)
        jobs.want("slider", 0, [slider])
        return jobs.status(slider).state == "done"

    until(answered)
    assert sum(map(jobs.has_ended, sweep)) < len(sweep) / 4


def test_a_stranger_or_a_wrong_file_is_refused(team):
    for remote, cause in (
        (Remote(team.remote.address), "Check --tls-ca"),
        (replace(team.remote, tls_key="gone.pem"), "Cannot read 'gone.pem'"),
        (replace(team.remote, tls_ca=__file__), "should be PEM"),
        (replace(team.remote, address="tcp://127.0.0.1:1"), "should start with tls://"),
    ):
        with pytest.raises(InputError, match=cause):
            Cluster(remote)


def test_a_port_that_never_answers_is_no_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 1)
    with socket.create_server(("127.0.0.1", 0)) as mute, pytest.raises(InputError, match="No dask"):
        Cluster(Remote(f"tcp://127.0.0.1:{mute.getsockname()[1]}"))


def test_a_fit_outlives_its_worker_and_then_the_scheduler(team, jobs, tmp_path):
    task, log = gated("survivor", tmp_path), tmp_path / "log"
    queued = replace(task, key="queued")

    def started(times):
        until(lambda: jobs.want("page", 0, [task]) or log.read_text().count("start") == times)

    start(jobs, "page", 0, task)
    for worker in team.workers:
        worker.kill()
    until(
        lambda: jobs.want("page", 0, [task, queued]) or "no workers" in jobs.status(queued).message
    )
    jobs.want("page", 0, [task])
    spare = team.add_worker()
    started(2)
    for process in (team.scheduler, spare):
        process.kill()
    until(lambda: jobs.want("page", 0, [task]) or "not answering" in jobs.status(task).message)
    team.start()
    started(3)
    (tmp_path / "go").touch()
    assert finish(jobs, task)[0].state == "done"
