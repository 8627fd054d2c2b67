from contextlib import nullcontext

import pytest

from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.jobs.study import Study
from mapcheck.compute.jobs.task import task_of
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.studies import steps


@pytest.mark.parametrize("words", [["score"], ["islands", "--no-stability"]])
def test_a_second_run_works_nothing_out_and_says_the_same(command, blobs_csv, monkeypatch, words):
    first = command(*words, blobs_csv)

    def refuse(*_):
        raise AssertionError("worked out again")

    for step in ("fit_map", "fit_pca"):
        monkeypatch.setattr(steps, step, refuse)
    assert command(*words, blobs_csv) == first
    with pytest.raises(AssertionError, match="worked out again"):
        command(*words, blobs_csv, "--no-cache")


def test_changed_data_is_not_answered_from_the_cache(command, blobs, blobs_csv):
    first = command("score", blobs_csv, "--method", "pca")[1]["maps"]
    blobs.assign(length=blobs["length"].to_numpy()[::-1]).to_csv(blobs_csv, index=False)
    assert command("score", blobs_csv, "--method", "pca")[1]["maps"] != first


def test_the_bar_moves_within_each_task_of_a_study():
    def halves(_number, progress):
        progress(0.5)
        return Layout(None)

    heard = []
    tasks = [task_of(halves, Layout, "Testing", number) for number in range(2)]
    LocalRunner(lambda _: nullcontext(heard.append)).run(Study(tasks, lambda _: None))
    assert heard == [0.25, 0.5, 0.75, 1]
