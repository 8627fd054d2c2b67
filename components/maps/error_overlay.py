"""Colour the rows by their rank penalties, on one scale for all maps."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from dash import html

from mapcheck.components.common import legend
from mapcheck.components.common.map_figure import CLEAR
from mapcheck.components.common.paint import packed, paint, ramp
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Ints
from mapcheck.compute.maps.fidelity.curves import RowErrors

Overlay = Literal["none", "false", "missing", "both"]
RowMeasure = Literal["instability", "density", "residual", "labels"]

_STEPS = 32
_SIDE = 9
_UNSCORED = 255
_MEANINGS = {
    "false": "among a row’s {k} nearest on the map, but not in the data",
    "missing": "among a row’s {k} nearest in the data, but not on the map",
}


@dataclass(frozen=True)
class PenaltyScale:
    """Square-root, so that a good map's errors still show beside a poor map's."""

    overlay: Overlay
    top: int
    theme: Theme

    @classmethod
    def fitting(cls, overlay: Overlay, maps: Iterable[RowErrors], theme: Theme) -> "PenaltyScale":
        """The same for both errors: set by the worst map, without its worst 5% of rows."""
        penalties = [p for errors in maps for p in (errors.false_penalty, errors.missing_penalty)]
        high = max([4.0, *(np.percentile(p, 95) for p in penalties)])
        decade = 10 ** math.floor(math.log10(high))
        # These keep the middle tick, a quarter of the top, round.
        top = next(step * decade for step in (1, 2, 4, 6, 8, 10) if step * decade >= high)
        return cls(overlay, top, theme)

    @property
    def palette(self) -> list[str]:
        theme = self.theme
        if self.overlay != "both":
            return ramp([theme.faultless, theme.kinds[self.overlay]], _STEPS)
        return [self._mix(false, missing) for missing in range(_SIDE) for false in range(_SIDE)]

    def codes(self, errors: RowErrors) -> Ints:
        false, missing = errors.false_penalty, errors.missing_penalty
        if self.overlay == "both":
            return self._step(missing, _SIDE) * _SIDE + self._step(false, _SIDE)
        return self._step(false if self.overlay == "false" else missing, _STEPS)

    def painted(self, errors: RowErrors, drawn: Ints) -> dict[str, Any]:
        """All that the page needs, for each drawn row. One that was not scored is left clear."""
        nearest = np.minimum(np.searchsorted(errors.rows, drawn), len(errors.rows) - 1)
        scored = errors.rows[nearest] == drawn
        parts = (errors.count, errors.false_penalty, errors.missing_penalty)
        found = RowErrors(drawn, *(np.where(scored, part[nearest], 0) for part in parts))
        palette = [*self.palette, CLEAR]
        return {
            **paint(np.where(scored, self.codes(found), len(palette) - 1), palette),
            "scored": int(scored.sum()),
            "worst": packed(self.worst(found), "u4"),
            "count": packed(np.where(scored, found.count, _UNSCORED), "u1"),
            "false": packed(found.false_penalty, "u4"),
            "missing": packed(found.missing_penalty, "u4"),
        }

    def worst(self, errors: RowErrors) -> Ints:
        """Rows to draw again on top, worst last, lest paler points bury them."""
        penalties = {"false": errors.false_penalty, "missing": errors.missing_penalty}
        penalty = penalties.get(self.overlay, np.maximum(*penalties.values()))
        order = np.argsort(penalty)[-(np.count_nonzero(penalty) // 5 + 1) :]
        return order[penalty[order] > 0]

    def legend(self, k: int, sample: int | None = None) -> list[Any]:
        ticks = ["0", f"{self.top / 4:,.10g}", f"{self.top:,}+"]
        penalty = f"Rank penalty: how far past rank {k} they lie, summed. One scale for all maps."
        if sample:
            penalty += f" Maps with estimates show only their {sample:,} sampled rows."
        if self.overlay != "both":
            meaning = f"Rows {_MEANINGS[self.overlay].format(k=k)}."
            return [
                legend.title(f"{self.overlay.capitalize()} neighbours"),
                legend.bar(self.palette, ticks),
                html.Span([meaning, html.Br(), penalty], className="hint"),
            ]
        rows = np.reshape(self.palette, (_SIDE, _SIDE))[::-1]
        key = [html.Span(style={"background": str(colour)}) for colour in rows.flat]
        corners = {
            "neither": rows[-1, 0],
            "false": rows[-1, -1],
            "missing": rows[0, 0],
            "both": rows[0, -1],
        }
        return [
            legend.title("Both errors"),
            html.Span(["missing ↑", html.Br(), f"0 to {ticks[-1]}"], className="key-axis end"),
            html.Div(key, className="two-way-key"),
            html.Span(["false →", html.Br(), f"0 to {ticks[-1]}"], className="key-axis"),
            *(
                html.Span([legend.swatch(str(colour)), label], className="legend-entry")
                for label, colour in corners.items()
            ),
            html.Span(penalty, className="hint"),
        ]

    def _mix(self, false: int, missing: int) -> str:
        """Strength from the larger penalty, hue from their ratio. A plain blend would be grey."""
        small, large = sorted((false, missing))
        leading = self.theme.kinds["false" if false > missing else "missing"]
        hue = ramp([leading, self.theme.both], _STEPS)[
            round((_STEPS - 1) * (small / (large or 1)) ** 2)
        ]
        return ramp([self.theme.faultless, hue], _SIDE)[large]

    def _step(self, penalty: Ints, steps: int) -> Ints:
        return np.round(np.sqrt(np.minimum(penalty / self.top, 1)) * (steps - 1)).astype(np.int64)
