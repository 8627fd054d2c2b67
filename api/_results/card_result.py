"""What `check` gives."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import PrivateAttr

from mapcheck._result import Result, axes_for
from mapcheck.compute.claims import card, exchange
from mapcheck.compute.data.dataset import Dataset

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OF_A_CHECK = ("name", "part", "status", "finding", "value", "threshold", "tolerance", "found")


class Card(Result, card.Card):
    """A claim, with its evidence and its outcome."""

    _dataset: Dataset = PrivateAttr()

    @classmethod
    def _of(cls, finished: card.Card, dataset: Dataset) -> Card:
        result = cls.model_construct(**dict(finished))
        result._dataset = dataset
        return result

    def save(self, path: str | os.PathLike[str], with_data: bool = False) -> None:
        """Write the card as JSON, for `mapcheck replay` or a colleague's Claims tab.

        Without the data it holds the data's hash, and the path of its file if it has one.
        """
        out = Path(path).expanduser()
        text = exchange.exported(self, self._dataset if with_data else None, out.parent)
        out.write_text(text, encoding="utf-8")

    def to_frame(self) -> pd.DataFrame:
        """A line for each check."""
        names = [*_OF_A_CHECK, "needed"]
        return pd.DataFrame(
            [[getattr(one, n) for n in names] for one in self.checks], columns=names
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """The claim's groups on its map, with its statement, its outcome and its checks."""
        from mapcheck.components.figures import group_plots, plain_charts

        ax, drawing = axes_for(ax, (8, 5.2)), self.maps[self.claim.method]
        coords, labels = np.c_[drawing.x, drawing.y], np.array(drawing.groups)
        group_plots.claim_on_map(ax, coords, labels, self)
        plain_charts.titled(ax, self._headline())
        sample = (
            f", a random {len(coords):,} rows" if len(coords) < self.reference.rows_used else ""
        )
        plain_charts.captioned(
            ax, f"{self.summary} {self.map_spec.label}{sample}. Card {self.name}."
        )
        return ax

    def __str__(self) -> str:
        return repr(self)

    def _headline(self) -> str:
        return f"{str(self.outcome).capitalize()}: “{self.claim.statement}”"

    def _opening(self) -> list[str]:
        return [self.summary]

    def _table(self) -> pd.DataFrame:
        table = self.to_frame().assign(check=[one.title for one in self.checks])
        return table[["check", "status", "found", "needed", "finding"]]

    def _notes(self) -> list[str]:
        notes = [f"{self.data.name}: {', '.join(self.reference.summary)}."]
        if embedded := self.data.embedded:
            notes.append(f"{embedded.column!r} is embedded by {embedded.in_words}.")
        notes.append(f"The map is {self.map_spec.described(self.reference.rows_used)}.")
        return [self.cannot_show, " ".join(notes), f"Card {self.name}"]
