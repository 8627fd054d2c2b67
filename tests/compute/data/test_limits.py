import gzip

import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError

FRAME = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (600, 8)) / 2).add_prefix("f")
WRITERS = {
    "t.csv": lambda path: FRAME.to_csv(path, index=False),
    "t.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "t.parquet": FRAME.to_parquet,
    "t.feather": FRAME.to_feather,
    "t.json": lambda path: FRAME.to_json(path, orient="records"),
    "t.npy": lambda path: np.save(path, FRAME.to_numpy()),
    "t.npz": lambda path: np.savez_compressed(path, FRAME.to_numpy()),
}


@pytest.mark.parametrize("name", WRITERS)
def test_rows_and_columns_are_limited_exactly(tmp_path, monkeypatch, name):
    WRITERS[name](tmp_path / name)
    for variable, most in (("MAPCHECK_MAX_ROWS", 600), ("MAPCHECK_MAX_COLUMNS", 8)):
        monkeypatch.setenv(variable, str(most - 1))
        with pytest.raises(InputError, match=f"limit.* {most - 1}.*{variable}"):
            mapcheck.load(tmp_path / name)
        monkeypatch.setenv(variable, str(most))
        assert len(mapcheck.load(tmp_path / name)) == 600


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.npz", "t.csv.gz"])
def test_the_unpacked_size_counts(tmp_path, monkeypatch, name):
    path = tmp_path / name
    WRITERS.get(name, lambda p: p.write_bytes(gzip.compress(FRAME.to_csv().encode())))(path)
    monkeypatch.setenv("MAPCHECK_MAX_BYTES", str(path.stat().st_size))
    with pytest.raises(InputError, match=r"larger than the limit.*MAPCHECK_MAX_BYTES") as refusal:
        mapcheck.load(path)
    assert "The file is larger" not in str(refusal.value)


def test_a_limit_takes_units_and_refuses_nonsense(blobs_csv, monkeypatch):
    monkeypatch.setenv("MAPCHECK_MAX_BYTES", "2 kb")
    with pytest.raises(InputError, match="limit of 2 KB"):
        mapcheck.load(blobs_csv)
    monkeypatch.setenv("MAPCHECK_MAX_BYTES", "lots")
    with pytest.raises(InputError, match="MAPCHECK_MAX_BYTES is 'lots'"):
        mapcheck.load(blobs_csv)
