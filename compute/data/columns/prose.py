"""Which columns hold what people wrote, as against ids, codes and categories."""

import pandas as pd

from mapcheck.compute.data.dataset import Dataset

_ROWS_SAMPLED = 2000
_FEWEST_WORDS = 2.5
# Chinese, Japanese and Thai are written without spaces, at about two characters a word.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+"


def prose_columns(dataset: Dataset) -> list[str]:
    """The wordiest first."""
    names = [c.name for c in dataset.about.columns if c.kind == "text" and c.role != "ignored"]
    words = {name: _mean_words(dataset.table[name]) for name in names}
    wordy = [name for name in names if words[name] >= _FEWEST_WORDS]
    return sorted(wordy, key=lambda name: -words[name])


def _mean_words(column: "pd.Series[str]") -> float:
    filled = column.dropna()
    sample = filled.iloc[:: 1 + len(filled) // _ROWS_SAMPLED].astype(object).str.slice(0, 2000)
    return float(sample.str.count(_WORD).mean()) if len(sample) else 0.0
