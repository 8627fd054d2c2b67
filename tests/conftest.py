import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    # Shrinking a failure can take minutes.
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process takes all the browser tests, which share a server. Files stay whole."""
    for item in items:
        is_in_browser = item.path.parent.name == "browser"
        item.add_marker(pytest.mark.xdist_group("browser" if is_in_browser else item.path.stem))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the outside test data, ../shared/data, is not here")
    return SHARED


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("MAPCHECK_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MAPCHECK_HOME", str(tmp_path / "home"))


@pytest.fixture
def blobs():
    """Three groups of 40 rows, with an id, a label and four features in mixed units."""
    random = np.random.default_rng(7)
    group = np.repeat([0, 1, 2], 40)
    values = (random.normal(size=(120, 4)) + 6 * np.eye(4)[group]) * [1, 10, 0.1, 100]
    frame = pd.DataFrame(values.round(4), columns=["length", "width", "depth", "mass"])
    frame.insert(0, "kind", np.array(["ash", "birch", "cedar"])[group])
    frame.insert(0, "tag", [f"t{n:03}" for n in range(120)])
    return frame


@pytest.fixture
def blobs_csv(blobs, tmp_path):
    path = tmp_path / "blobs.csv"
    blobs.to_csv(path, index=False)
    return path
