"""One check of the gate, and the outcome that follows from them all."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from mapcheck.compute.claims.claim import Frozen
from mapcheck.compute.errors import joined

Outcome = Literal["supported", "narrowed", "rejected", "incomplete"]
Part = Literal["property", "outside", "control"]
Status = Literal["passed", "failed", "unknown", "noted"]
PARTS: dict[Part, str] = {
    "property": "The property",
    "outside": "Evidence from outside the map",
    "control": "The control",
}
USE = "use of the cuts"
_MOST_DOTS = 600


class Series(Frozen):
    name: str
    x: tuple[float, ...]
    y: tuple[float, ...] = ()


class Picture(Frozen):
    """In numbers, so that a page, a report and a later version can each draw it."""

    kind: Literal["bars", "lines", "dots", "stacks", "map"]
    series: tuple[Series, ...]
    """A bar is a series with one x."""
    x: str = ""
    y: str = ""
    line: float | None = None
    """The threshold."""
    shaded: tuple[float, float] | None = None


class Check(Frozen):
    name: str
    part: Part
    status: Status
    """One that is "noted" does not count."""
    finding: str
    value: float | None = None
    threshold: float | None = None
    tolerance: float = 0
    """By how much the value may differ in a replay."""
    found: str = ""
    needed: str = ""
    """The value and the threshold, in words."""
    survives: str | None = None
    """If it failed: the smaller statement that still holds. With None, the claim is rejected."""
    picture: Picture | None = None

    @property
    def title(self) -> str:
        """Its name in everyday words. The name itself is in JSON and on stored cards."""
        if self.part == "control" and self.name.startswith("nuisance"):
            return f"other cause: {self.name[9:]}" if self.name[9:] else "other causes"
        return self.name.replace(" within the masses", " within the groups")


def status_of(holds: Any) -> Status:
    return "passed" if holds else "failed"


def lacking(name: str, part: Part, what: str) -> Check:
    return Check(name=name, part=part, status="unknown", finding=what)


def series(name: str, x: ArrayLike, y: ArrayLike = ()) -> Series:
    """Pairs with a missing number are left out."""
    x, y = np.atleast_1d(np.asarray(x, float)), np.asarray(y, float)
    if y.size:
        x, y = np.array([x, y])[:, np.isfinite(x + y)]
    return Series(name=name, x=_short(np.nan_to_num(x)), y=_short(y))


def bars(values: Mapping[str, float], x: str, line: float | None = None) -> Picture:
    return Picture(
        kind="bars", series=tuple(series(*bar) for bar in values.items()), x=x, line=line
    )


def scattered(names: Sequence[str], labels: Any, x: Any, y: Any) -> tuple[Series, ...]:
    """A seeded sample of the rows of each group."""
    most, random = _MOST_DOTS // len(names), np.random.default_rng(0)
    members = (random.permutation(np.flatnonzero(labels == n))[:most] for n in range(len(names)))
    return tuple(series(name, x[rows], y[rows]) for name, rows in zip(names, members, strict=True))


def decided(checks: Sequence[Check]) -> tuple[Outcome, str]:
    """The outcome, and the reason for it."""
    failed = [check for check in checks if check.status == "failed"]
    unknown = [check for check in checks if check.status == "unknown"]
    if fatal := [check for check in failed if check.survives is None]:
        uses = [check for check in checks if (check.name, check.status) == (USE, "noted")]
        return "rejected", " ".join(check.finding for check in (*fatal[:3], *uses))
    missing = " ".join(check.finding for check in unknown)
    # What survives is a part of the property, so that must have been seen.
    if failed and not any(check.name == checks[0].name for check in unknown):
        lost = f" It falls short on {joined([check.title for check in failed])}."
        untested = f" Not tested: {joined([check.title for check in unknown])}." if unknown else ""
        return "narrowed", f"What survives: {failed[0].survives}.{lost}{untested}"
    if unknown:
        return "incomplete", missing
    counted = sum(check.status == "passed" for check in checks)
    return "supported", f"It passed all {counted} checks, in this reference space."


def _short(values: Iterable[float]) -> tuple[float, ...]:
    return tuple(float(f"{value:.7g}") for value in values)
