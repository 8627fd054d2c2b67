"""What `labels` gives."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mapcheck._annotate import Columns, categories
from mapcheck._results.finding_result import FoundByRow
from mapcheck.compute.evidence.labels import label_findings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LABELS_DRAWN = 12


class Suspects(FoundByRow, label_findings.Audit):
    """The rows that may be mislabelled, and which labels mix."""

    _inches = (7, 6)
    mixing: label_findings.Mixing

    def to_frame(self) -> pd.DataFrame:
        """A line for each labelled row, most suspect first."""
        return super().to_frame().iloc[self.ranking].rename(columns=lambda n: n.split("_")[-1])

    def _columns(self) -> Columns:
        return {
            "label": categories(self.labels.names, self.labels.codes),
            "label_likely": categories(self.labels.names, self.likely),
            "label_score": np.where(self.labels.codes < 0, np.nan, self.score),
            "label_suspect": self.columns["suspect"],
        }

    def _table(self) -> pd.DataFrame:
        table = self.to_frame().head(len(self.suspects)).drop(columns="suspect")
        return table.rename_axis([name or "row" for name in table.index.names])

    def _notes(self) -> list[str]:
        return [*self.warnings, self.mixing.summary, *self.notes, self.caveat]

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        shown, shares = self.mixing.table(_LABELS_DRAWN)
        names = [self.labels.names[code] for code in shown]
        plain_charts.grid(ax, shares["data"], names, names)
        ax.set(xlabel="share of their neighbours in the data, by label", ylabel="rows, by label")
