"""Colour the rows by their rank penalties, on one scale for all maps."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from dash import html

from mapcheck.components.common import legend
from mapcheck.components.common.packing import packed
from mapcheck.components.common.paint import TOP_LAYER, paint, ramp
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Ints
from mapcheck.compute.maps.fidelity.curves import RowErrors
from mapcheck.compute.maps.fidelity.local_errors import ROWS_AVERAGED, MapCells

Overlay = Literal["none", "false", "missing", "both"]
RowMeasure = Literal["instability", "density", "residual", "labels"]

_STEPS = 32
_SIDE = 9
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

    def painted(self, errors: RowErrors, cells: MapCells | None) -> dict[str, Any]:
        """All that the page needs. The errors of a sample come with `cells` to spread them over."""
        if cells:
            errors = cells.averaged(errors)
            details = {"cells": packed(cells.of_rows, "u2")}
        else:
            penalties = {"false": errors.false_penalty, "missing": errors.missing_penalty}
            details = {kind: packed(penalty, "u4") for kind, penalty in penalties.items()}
        codes = self.codes(errors)
        painted = paint(codes, self.palette, () if cells else self._layers(codes))
        return {**painted, "count": packed(errors.count, "u1"), **details}

    def _layers(self, codes: Ints) -> Ints:
        """The worst fifth of the rows go on top, worst last, lest paler points bury them."""
        strengths = np.arange(len(self.palette))
        if self.overlay == "both":
            strengths = np.maximum(*np.divmod(strengths, _SIDE))
        wrong = strengths[codes][codes > 0]
        least = np.percentile(wrong, 80) if len(wrong) else 1
        layers = np.interp(strengths, [least, strengths.max() + 1], [2, TOP_LAYER + 1], left=0)
        return np.asarray(layers, np.int64)

    def legend(self, k: int, sample: int | None = None) -> list[Any]:
        ticks = ["0", f"{self.top / 4:,.10g}", f"{self.top:,}+"]
        penalty = f"Rank penalty: how far past rank {k} they lie, summed. One scale for all maps."
        if sample:
            penalty += (
                f" Estimated: each spot has the mean of its nearest {ROWS_AVERAGED} of "
                f"{sample:,} scored rows."
            )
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
