import os
import time

import numpy as np
import pytest

import mapcheck
from mapcheck import InputError
from mapcheck.compute.jobs import leases
from mapcheck.compute.jobs.cluster import Remote
from mapcheck.compute.jobs.job_table import Jobs
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import method_for
from mapcheck.compute.storage.cache import ResultCache
from mapcheck.compute.studies.map_tasks import plan_map
from tests.jobs import finish, gated, start, task_of, until


@pytest.fixture(scope="module")
def cache_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def jobs(cache_folder):
    jobs = Jobs(ResultCache(cache_folder))
    yield jobs
    jobs.close()


@pytest.mark.parametrize("method", ["pca", "tsne", "umap"])
def test_workers_give_what_python_gives_and_a_restart_finds_it(jobs, cache_folder, blobs, method):
    data = mapcheck.load(blobs, metric="manhattan")
    tasks = plan_map(data, method_for(method, len(data), seed=2))
    assert [s.state for s in finish(jobs, tasks.layout, tasks.fidelity)] == ["done", "done"]
    direct = mapcheck.project(data, method, seed=2)
    assert (jobs.result(tasks.layout).coords == direct.coords).all()
    curve = jobs.result(tasks.fidelity).continuity[:50]
    assert (curve == mapcheck.fidelity(data, direct).continuity).all()

    restarted = Jobs(ResultCache(cache_folder), Remote("nothing may start"))
    restarted.want("page", 0, [tasks.fidelity])
    assert restarted.status(tasks.fidelity).state == "done"


def test_each_setting_refits_only_what_it_affects(blobs):
    def keys(metric="euclidean", **changes):
        data = mapcheck.load(blobs, metric=metric)
        own = {"pca": (), "tsne": ("perplexity",), "umap": ("n_neighbors", "min_dist")}
        return {
            name: plan_map(data, method_for(name, 120, **given)).layout.key
            for name, mine in own.items()
            for given in [{k: v for k, v in changes.items() if k in (*mine, "seed", "init")}]
        }

    def refitted(**changes):
        return {name for name, key in keys(**changes).items() if key != keys()[name]}

    assert refitted(perplexity=30.0) == set()
    assert refitted(perplexity=10) == {"tsne"}
    assert (
        refitted(n_neighbors=30) == refitted(min_dist=0.5) == refitted(init="library") == {"umap"}
    )
    assert (
        refitted(seed=1) == refitted(init="random") == refitted(metric="cosine") == {"tsne", "umap"}
    )


def test_the_three_maps_share_one_graph(blobs):
    data = mapcheck.load(blobs)
    tasks = [plan_map(data, method_for(name, 120)).fidelity for name in ("pca", "tsne", "umap")]
    parts = {part.key: part.doing for task in tasks for part in task.with_needs()}
    assert list(parts.values()).count("Finding neighbours") == 1


def test_one_job_serves_two_pages_and_outlives_one_of_them(jobs, tmp_path):
    task = gated("shared", tmp_path)
    start(jobs, "first", 0, task)
    jobs.want("second", 0, [task])
    jobs.want("first", 1, [])
    (tmp_path / "go").touch()
    assert finish(jobs, task, viewer="second")[0].state == "done"
    assert (tmp_path / "log").read_text() == "start\nstop\n"


def test_a_job_stops_when_its_page_moves_on_and_a_late_request_cannot_revive_it(jobs, tmp_path):
    task = gated("passed", tmp_path)
    start(jobs, "mover", 1, task)
    jobs.want("mover", 2, [])
    jobs.want("mover", 1, [task])
    until(lambda: (tmp_path / "log").read_text() == "start\nstop\n", 8)
    assert jobs.result(task) is None


def test_a_job_stops_when_its_page_falls_silent(jobs, tmp_path, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 1)
    start(jobs, "leaver", 0, gated("left", tmp_path))
    until(lambda: (tmp_path / "log").read_text() == "start\nstop\n", 30)


def test_a_busy_lane_does_not_hold_up_another(jobs, tmp_path, blobs):
    start(jobs, "slow", 0, gated("slow", tmp_path))
    pca = plan_map(mapcheck.load(blobs, scale="robust"), method_for("pca", 120))
    assert finish(jobs, pca.fidelity)[0].state == "done"
    assert (tmp_path / "log").read_text() == "start\n"
    jobs.want("slow", 1, [])


def test_guesses_run_in_idle_time_and_yield_to_real_work(jobs, tmp_path):
    folders = [tmp_path / name for name in ("guess", "real")]
    guess, real = (folder.mkdir() or gated(folder.name, folder) for folder in folders)
    log = folders[0] / "log"
    until(lambda: jobs.want("guesser", 0, [], guesses=[guess]) or log.exists())
    start(jobs, "other", 0, real)
    assert log.read_text() == "start\nstop\n"
    for folder in folders:
        (folder / "go").touch()
    until(lambda: jobs.result(guess) is not None, 30)
    assert log.read_text() == "start\nstop\n" * 2


def test_a_guess_that_comes_true_carries_on(jobs, tmp_path):
    guess = gated("good guess", tmp_path)
    until(lambda: jobs.want("lucky", 0, [], guesses=[guess]) or (tmp_path / "log").exists())
    jobs.want("lucky", 1, [guess])
    (tmp_path / "go").touch()
    until(lambda: jobs.status(guess).state == "done", 30)
    assert (tmp_path / "log").read_text() == "start\nstop\n"


def test_the_latest_frame_can_be_fetched_while_a_fit_runs(jobs, tmp_path):
    def settles(reporter):
        reporter.frame(lambda: np.array([[10.0, 5], [14, 7], [12, 6]]))
        while not (tmp_path / "go").exists():
            time.sleep(0.02)
        return Layout(np.zeros((1, 2)))

    task = task_of("settles", settles)
    until(lambda: jobs.want("page", 0, [task]) or jobs.frame(task))
    number, frame = jobs.frame(task)
    assert np.frombuffer(frame, "<i2").tolist() == [-32767, -16383, 32767, 16383, 0, 0]
    assert number == 1
    (tmp_path / "go").touch()
    jobs.wait(lambda: jobs.has_ended(task), 30)
    assert jobs.frame(task) is None


def test_failures_are_explained_and_a_dead_worker_is_replaced(jobs, tmp_path):
    def refuses(_progress):
        raise InputError("Too few rows.")

    def dies_once(_progress):
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        import numpy

        return Layout(numpy.zeros((1, 2)))

    refusal, bug = task_of("refuses", refuses), task_of("bug", lambda _progress: 1 / 0)
    first, second = finish(jobs, refusal, bug)
    assert (first.state, first.message) == ("failed", "Too few rows.")
    assert "ZeroDivisionError" in second.message
    crash = task_of("dies", dies_once)
    assert "worker stopped" in finish(jobs, crash)[0].message
    assert finish(jobs, crash, retry=True)[0].state == "done"


def test_a_job_that_kills_its_worker_at_once_is_not_run_again(jobs, tmp_path):
    def delays_reports(_progress):
        from distributed import get_worker

        get_worker().batched_stream.interval = 0.5
        return Layout(np.zeros((1, 2)))

    def dies(_progress):
        with (tmp_path / "runs").open("a") as runs:
            runs.write("run\n")
        os._exit(1)

    assert finish(jobs, task_of("delays reports", delays_reports))[0].state == "done"
    assert "worker stopped" in finish(jobs, task_of("dies at once", dies))[0].message
    assert (tmp_path / "runs").read_text() == "run\n"


def test_a_job_that_only_waited_on_a_dead_worker_is_run_on_the_next(jobs, tmp_path):
    def dies_when_told(_progress):
        while not (tmp_path / "go").exists():
            time.sleep(0.02)
        os._exit(1)

    killer = task_of("dies when told", dies_when_told)
    queued = task_of("queued", lambda _progress: Layout(np.zeros((1, 2))))
    until(lambda: jobs.want("page", 0, [killer]) or jobs.status(killer).state == "running")
    jobs.want("page", 0, [killer, queued])
    client = jobs._connected().link.cluster.client
    until(lambda: sum(map(len, client.processing().values())) == 2)
    (tmp_path / "go").touch()
    assert [status.state for status in finish(jobs, killer, queued)] == ["failed", "done"]


def test_compiling_is_reported_as_such(jobs, tmp_path):
    def compiles(_progress):
        import numba

        numba.njit(lambda: 1)()
        while not (tmp_path / "go").exists():
            time.sleep(0.02)

    task = task_of("compiles", compiles, "compiling")
    until(lambda: jobs.want("page", 0, [task]) or jobs.status(task).message == "Testing")
    until(lambda: jobs.status(task).state == "compiling", 8)
    (tmp_path / "go").touch()
