"""A dataset's values as plain arrays and Parquet bytes, and back.

Numbers go in one block for each type: Parquet takes many seconds over a very wide table.
"""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.data.dataset import Dataset, Description
from mapcheck.compute.data.pandas_versions import with_text_type
from mapcheck.compute.data.vectors import Vectors

_SPARSE_PARTS = ("data", "indices", "indptr")


def packed(dataset: Dataset) -> dict[str, Any]:
    table = dataset.table
    arrays: dict[str, Any] = {"rows": np.array([len(table)])}
    kinds = np.array([str(dtype) if dtype.kind in "iuf" else "" for dtype in table.dtypes], str)
    for kind in sorted(set(kinds) - {""}):
        places = arrays[f"places_{kind}"] = np.flatnonzero(kinds == kind)
        arrays[f"numbers_{kind}"] = table.iloc[:, places].to_numpy()
    text = table.loc[:, kinds == ""].to_parquet(index=False)
    arrays["parquet"] = np.frombuffer(text, np.uint8)
    for number, name in enumerate(_vector_names(dataset.about)):
        vectors = dataset.vectors[name]
        arrays[f"vectors_{number}_parts"] = np.array(vectors.parts, str)
        if sparse.issparse(vectors.values):
            arrays[f"vectors_{number}_shape"] = np.array(vectors.values.shape)
            arrays |= {f"vectors_{number}_{p}": getattr(vectors.values, p) for p in _SPARSE_PARTS}
        else:
            arrays[f"vectors_{number}"] = vectors.values
    return arrays


def unpacked(arrays: Mapping[str, Any], about: Description) -> Dataset:
    names = pd.Index([column.name for column in about.columns if column.kind != "vector"])
    text = with_text_type(pd.read_parquet(io.BytesIO(arrays["parquet"].tobytes())))
    blocks = [text.reindex(range(arrays["rows"][0]))]
    for kind in (key.removeprefix("places_") for key in arrays if key.startswith("places_")):
        columns = names[arrays[f"places_{kind}"]]
        blocks.append(pd.DataFrame(arrays[f"numbers_{kind}"], columns=columns, copy=False))
    vectors = {}
    for number, name in enumerate(_vector_names(about)):
        stem = f"vectors_{number}"
        if stem in arrays:
            values = arrays[stem]
        else:
            parts = tuple(arrays[f"{stem}_{part}"] for part in _SPARSE_PARTS)
            values = sparse.csr_array(parts, shape=tuple(arrays[f"{stem}_shape"]))
        vectors[name] = Vectors(values, tuple(arrays[f"{stem}_parts"].tolist()))
    return Dataset(pd.concat(blocks, axis=1)[names], about, vectors)


def _vector_names(about: Description) -> list[str]:
    return [column.name for column in about.columns if column.kind == "vector"]
