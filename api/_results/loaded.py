"""What `load` gives."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from mapcheck._result import Result, axes_for
from mapcheck.compute.data import reference

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BARS = 20


class Reference(Result, reference.Reference):
    """A dataset, with the choices that decide who is whose neighbour."""

    @property
    def rows(self) -> int:
        return len(self.dataset.table)

    @property
    def rows_used(self) -> int:
        return len(self)

    @property
    def dimensions(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def joins(self) -> list[str]:
        return list(self.dataset.about.joins)

    @property
    def steps(self) -> list[str]:
        """Those of the recipe that were taken."""
        return [step.text for step in self.recipe.steps_taken(self.choices)] if self.recipe else []

    @property
    def recipes_offered(self) -> list[str]:
        return [one.name for one in self.dataset.about.recipes if one != self.recipe]

    def to_frame(self) -> pd.DataFrame:
        """Each column's kind and role, why it has that role, and its share of the distances."""
        lines = [(c.name, c.kind, c.role, self.shares.get(c.name), c.reason) for c in self.columns]
        names = ["column", "kind", "role", "share", "reason"]
        return pd.DataFrame(lines, columns=names).astype({"share": float}).set_index("column")

    def plot(self, ax: Axes | None = None) -> Axes:
        """The features that count most in the distances."""
        from mapcheck.components.figures import plain_charts

        ax, largest = axes_for(ax), pd.Series(self.shares).nlargest(_BARS)
        across = "share of the distances" + (" (estimate)" if self.shares_estimated else "")
        plain_charts.bars(ax, list(largest.index), largest, across)
        plain_charts.titled(ax, self._headline())
        return ax

    def _headline(self) -> str:
        return described(self)

    def _notes(self) -> list[str]:
        return reading_notes(self)


def described(data: reference.Reference) -> str:
    return f"{data.dataset.about.title}: {', '.join(data.summary)}"


def reading_notes(data: reference.Reference) -> list[str]:
    """What the commands print under their first line."""
    about, notes = data.dataset.about, list(data.doubts)
    notes += [f"Annotations joined {how}." for how in about.joins]
    if embedded := data.embedded:
        notes.append(f"Embedded {embedded.column!r} by {embedded.in_words}.")
    if recipe := data.recipe:
        steps = "; ".join(step.text for step in recipe.steps_taken(data.choices))
        notes.append(f"{recipe.why} So: {steps}. To undo it, give recipe='none'.")
    elif about.recipes:
        notes.append(
            f"{about.recipes[0].why} To prepare it so, give recipe={about.recipes[0].name!r}."
        )
    return [*notes, *data.warnings[len(data.doubts) :]]
