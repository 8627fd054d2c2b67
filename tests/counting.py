"""Counts and AnnData files with known answers."""

import warnings

import numpy as np
import pandas as pd
from scipy import sparse


def counts(depths=(1000, 6000), kinds=1, rows=240, width=400, seed=0):
    """With each row's kind, and whether it is one of the deep ones."""
    random = np.random.default_rng(seed)
    changes = random.normal(0, 1.5, (kinds, width)) * (random.random((kinds, width)) < 0.2)
    shares = random.lognormal(0, 1.5, width) * np.exp(changes)
    shares /= shares.sum(axis=1, keepdims=True)
    kind, is_deep = np.arange(rows) * kinds // rows, np.arange(rows) % 2 == 1
    depth = np.where(is_deep, depths[1], depths[0]) * random.lognormal(0, 0.15, rows)
    return random.poisson(depth[:, None] * shares[kind]), kind, is_deep


def cells(values, **parts):
    import anndata

    rows, width = values.shape
    with warnings.catch_warnings(action="ignore"):
        return anndata.AnnData(
            sparse.csr_matrix(values, dtype=np.float32),
            obs=_named("cell", rows),
            var=_named("G", width),
            **parts,
        )


def written(data, path):
    with warnings.catch_warnings(action="ignore"):
        data.write_zarr(path) if path.suffix == ".zarr" else data.write_h5ad(path)
    return path


def _named(stem, count):
    return pd.DataFrame(index=pd.Index([f"{stem}{n}" for n in range(count)], dtype=object))
