"""What the results of `mapcheck.stability` and `mapcheck.structure` share."""

from __future__ import annotations

import re
from abc import abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd

from mapcheck._annotate import Columns, rows_frame, write_rows
from mapcheck._progress import new_runner
from mapcheck._result import Result, axes_for
from mapcheck._rows import Rows
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.findings import Finding
from mapcheck.compute.jobs.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


class Found(Result, Finding):
    _inches: ClassVar[tuple[float, float]] = (6.4, 4.4)
    _rows: Rows

    @classmethod
    def _run(cls, reference: Reference, study: Study[Any], doing: str) -> Self:
        return cls._from(new_runner().run(study, doing), _rows=Rows.of(reference))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the result on `ax`, or on a new figure, and give those axes."""
        from mapcheck.components.figures.plain_charts import titled

        ax = axes_for(ax, self._inches)
        self._draw(ax)
        titled(ax, _SENTENCE_END.split(self.summary)[0], 9)
        return ax

    @abstractmethod
    def _draw(self, ax: Axes) -> None: ...

    def _headline(self) -> str:
        return self.summary

    def _notes(self) -> list[str]:
        return [getattr(self, "warning", ""), self.caveat]


class FoundByRow(Found):
    def to_frame(self) -> pd.DataFrame:
        """A line for each row in use."""
        return rows_frame(self._rows, self._columns())

    def annotate(self, target: Any) -> None:
        """Write the columns of `to_frame` into an AnnData or a DataFrame, named mapcheck_..."""
        write_rows(target, self._rows, self._columns())

    @abstractmethod
    def _columns(self) -> Columns: ...

    def _table(self) -> pd.DataFrame | None:
        return None
