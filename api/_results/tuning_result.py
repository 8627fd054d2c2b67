"""What `tune` gives."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING, Any

import pandas as pd

from mapcheck._result import Result, axes_for
from mapcheck._results.map_results import Setting
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.tuning.candidates import varied_in
from mapcheck.compute.evidence.tuning.clusterings import finest_of
from mapcheck.compute.evidence.tuning.recommendation import Recommendation

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Tuning(Result):
    """One setting to adopt, and all that were tried."""

    def __init__(self, data: Reference, found: Recommendation, note: str) -> None:
        method, finest = found.best.method, finest_of(found.clusterings)
        self.data, self._found = data, found
        self.summary, self.caveat = found.summary, found.caveat + note
        self.best = Setting(method=method.name, **method.model_dump())
        self.range, self.code, self.methods = found.range, found.code, found.methods
        self.clusterings, self.finest = found.clusterings, finest.name if finest else None
        self.rows_searched, self.rows_rechecked = len(found.rows), found.rows_rechecked
        self.complete, self.seconds = found.is_complete, found.seconds

    def to_frame(self) -> pd.DataFrame:
        """Every setting that was tried, in that order. A blank count was not judged."""
        tried = self._found.tried
        frame = pd.DataFrame([one.record for one in tried])
        first = ["method", *dict.fromkeys(name for one in tried for name in varied_in(one.method))]
        frame = frame[[*first, *(name for name in frame if name not in first)]]
        whole = [name for name in ("n_neighbors", "torn", "hidden") if name in frame]
        return frame.astype(dict.fromkeys(whole, "Int64"))

    def plot(self, ax: Axes | None = None) -> Axes:
        """The trade between local and global fidelity, with the default and the best."""
        from mapcheck.components.figures.trade_off import draw_trade_off

        ax = axes_for(ax, (6.4, 5.4))
        draw_trade_off(ax, self._found)
        return ax

    def _headline(self) -> str:
        return f"{self._found.advice} {self._found.on_clusterings}".strip()

    def _opening(self) -> list[str]:
        return [self._found.reasons, self._found.on_range]

    def _table(self) -> pd.DataFrame:
        found = self._found
        lines: list[dict[str, Any]] = [
            {
                "setting": one.label,
                "is": one.standing,
                f"neighbours kept, of {found.k}": f"{one.trial.scores.overlap * found.k:.1f}",
                "layout as a whole": f"{one.trial.scores.geodesic:.2f}",
                "islands": one.on_islands,
            }
            for one in sorted(found.tried, key=lambda one: (not one.is_best, one.is_default))
            if one.standing
        ]
        return pd.DataFrame(lines)

    def _notes(self) -> list[str]:
        verdicts = (f"{one.name}: {one.verdict}; {one.why}." for one in self.clusterings)
        return [*verdicts, self.caveat]

    def _small_print(self) -> list[str]:
        return [self.methods]

    def _repr_html_(self) -> str:
        code = f'<pre style="white-space: pre-wrap"><code>{html.escape(self.code)}</code></pre>'
        return f"{super()._repr_html_()}{code}"
