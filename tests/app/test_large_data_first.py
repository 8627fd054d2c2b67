"""What a poll starts first on large data, tried on small data by moving the limits."""

from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from mapcheck.app.runtime import Runtime
from mapcheck.compute import sampling
from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.jobs import job_table
from mapcheck.compute.jobs.job import run_here
from tests.app.test_polling import Page

ROWS, SAMPLE = 900, 200


@pytest.fixture
def watched(tmp_path, monkeypatch):
    """A page on data with its own map, and what each job did, with the rows of its result."""
    monkeypatch.setattr(sampling, "MOST_ROWS_WITHOUT_PREVIEW", 500)
    monkeypatch.setattr(sampling, "MOST_ROWS_WITHOUT_A_STAND_IN", 500)
    monkeypatch.setattr(sampling, "ROWS_OF_A_PREVIEW", 100)
    monkeypatch.setattr(sampling, "ROWS_OF_A_FRAME", SAMPLE)
    events = []

    def dispatch(job, _connection):
        events.append(f"begin {job.task.doing}")
        result = run_here(job)
        events.append(f"end {job.task.doing} {len(getattr(result, 'coords', ()))}")
        return result

    monkeypatch.setattr(job_table, "dispatch", dispatch)
    values = np.random.default_rng(0).normal(size=(ROWS, 4)) + 9 * (np.arange(ROWS) % 2)[:, None]
    table = pd.DataFrame(values, columns=list("abcd")).assign(x=values[:, 0], y=values[:, 1])
    reference = build_reference(load_dataset(table, LoadOptions(map="x,y")))
    with closing(Runtime(tmp_path)) as runtime:
        yield Page(runtime, "one", data=runtime.keep(reference), panels="own tsne"), events


def test_an_own_map_is_scored_and_judged_before_a_sample_is_fitted_and_that_before_all(watched):
    page, events = watched
    page.settle()
    fitting = [n for n, event in enumerate(events) if event.startswith("begin Fitting t-SNE")]
    assert events.index("end Scoring 0") < fitting[0]
    assert events.index("end Judging the boundaries 0") < fitting[0]
    assert events.index(f"end Fitting t-SNE {SAMPLE}") < fitting[1]
    assert events.index(f"end Fitting t-SNE {ROWS}") > fitting[1]
    assert any(f"A map of {SAMPLE} random rows" in str(piece) for piece in page.history)
