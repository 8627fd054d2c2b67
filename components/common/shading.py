"""Colour the rows by one number each, on a fixed scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mapcheck.components.common import legend
from mapcheck.components.common.elements import element
from mapcheck.components.common.paint import paint, ramp
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Floats

_STEPS = 33


@dataclass(frozen=True)
class Shading:
    title: str
    low: float
    high: float
    stops: tuple[str, ...]
    ticks: tuple[str, str, str]
    blank: str

    def paint(self, values: Floats) -> dict[str, Any]:
        shares = ((values - self.low) / (self.high - self.low or 1)).clip(0, 1)
        codes = np.nan_to_num(np.round(shares * (_STEPS - 1)), nan=_STEPS)
        return paint(codes, [*ramp(self.stops, _STEPS), self.blank])

    def legend(self, blank: str = "") -> list[Any]:
        grey = element("span", legend.swatch(self.blank), blank, className="legend-entry")
        return [
            legend.title(self.title),
            legend.bar(self.stops, self.ticks),
            *([grey] if blank else []),
        ]


def instability_shading(theme: Theme) -> Shading:
    ticks = ("0: same", "0.5", "1: all new")
    return Shading("Instability", 0, 1, theme.ramp, ticks, theme.blank)


def density_shading(theme: Theme) -> Shading:
    stops = (theme.kinds["missing"], theme.faultless, theme.kinds["false"])
    ticks = ("looks sparser", "as in the data", "looks denser")
    return Shading("Density", -0.7, 0.7, stops, ticks, theme.blank)


def residual_shading(top: float, theme: Theme) -> Shading:
    ticks = ("0", f"{top / 2:.3g}", f"≥ {top:.3g}")
    return Shading("Reconstruction error", 0, top, theme.ramp, ticks, theme.blank)


def order_shading(theme: Theme) -> Shading:
    return Shading("Order", 0, 1, theme.ramp, ("start", "", "end"), theme.blank)
