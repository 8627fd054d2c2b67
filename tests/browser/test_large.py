"""The page on large data, tried on small data by moving the server's limits."""

import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.serving import serving

pytestmark = pytest.mark.slow

# The workers would not see a patch, but the server tells them the size of each sample.
LOWERED = """
import sys
from mapcheck.compute import sampling as s
s.MOST_ROWS_EXACT = s.MOST_ROWS_WITHOUT_PREVIEW = 500
s.ROWS_OF_A_PREVIEW, s.ROWS_OF_AN_ESTIMATE, s.ROWS_DRAWN = 50, 200, 300
from mapcheck.cli import main
main([*sys.argv[1:], "--no-browser", "--port", "0"])
"""


def test_estimates_and_the_drawn_sample_are_labelled_and_rows_stay_themselves(visit, tmp_path):
    values = np.random.default_rng(0).normal(size=(900, 3)) * [9, 3, 1]
    frame = pd.DataFrame(values, columns=["a", "b", "c"]).assign(
        side=np.where(values[:, 0] > 0, "east", "west")
    )
    frame.to_csv(path := tmp_path / "data.csv", index=False)
    with serving(tmp_path, path, program=(sys.executable, "-c", LOWERED)) as (_, address):
        user = visit("?colour=side", at=address).settled()
        user.sees("#summary", "drawing a random 300")
        user.sees("#selection-body", "from 200 random rows")
        expect(user.page.locator("#scores-umap b", has_text="≈")).to_have_count(4)
        assert [line["name"] for line in user.traces("curve-overlap")].count("band") == 3
        assert len(user.coords("tsne")) == 600

        user.page.get_by_title("Select: east").click()
        user.sees("#selection-body", "drawn rows only")
        with user.page.expect_download() as download:
            user.page.click("#download-rows")
        rows = pd.read_csv(download.value.path())
        assert set(rows["side"]) == {"east"}
        assert np.allclose(np.take(user.coords("pca"), user.selected("pca")), rows["pca_x"])

        user.page.check("#overlay input[value=false]")
        user.sees("#overlay-legend", "only their 200 sampled rows")
        user.until(lambda: user.colours("pca").count(32) == 100)
        user.page.goto("about:blank")
