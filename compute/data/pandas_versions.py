"""What differs between versions of pandas: the type of text, and the reading of floats."""

from typing import Any

import numpy as np
import pandas as pd

_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
EXACT_FLOATS: dict[str, Any] = {"float_precision": "round_trip"} if _VERSION < (3, 1) else {}
"""For `read_csv`, so that a file has the same values, and so the same hash, under any pandas."""
TEXT: Any = (
    pd.StringDtype("pyarrow_numpy")
    if _VERSION < (2, 3)
    else pd.StringDtype("pyarrow", na_value=np.nan)
)
"""What pandas 3 calls "str". On pandas 2, that name would turn a blank into the word "nan"."""


def is_text(dtype: object) -> bool:
    return isinstance(dtype, pd.StringDtype)


def text_columns(frame: pd.DataFrame) -> list[Any]:
    return [name for name, dtype in frame.dtypes.items() if is_text(dtype)]


def with_text_type(frame: pd.DataFrame) -> pd.DataFrame:
    """For a frame from one of pandas' readers. Before pandas 3, they give text as objects."""
    loose = [
        name
        for name, dtype in frame.dtypes.items()
        if (pd.api.types.is_object_dtype(dtype) or is_text(dtype)) and dtype != TEXT
    ]
    return frame.astype(dict.fromkeys(loose, TEXT)) if loose else frame
