"""How a method's parameter is offered to users.

Annotate a field of a `Method` with one of these controls. Its slider or switch on the page, its
place in links, its flag, its key in claim files and its sweep in the atlas all follow from that.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic.fields import FieldInfo


@dataclass(frozen=True, eq=False)
class Control:
    help: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Slider(Control):
    stops: tuple[float, ...]
    """Where it comes to rest, in rising order. Any other value can be typed."""
    step: float = 1
    """Of the values that can be typed."""
    sweep: tuple[float, ...] = ()
    """The values of the atlas, if not the stops."""


@dataclass(frozen=True, eq=False, kw_only=True)
class NeighbourhoodSize(Slider):
    """The scale of a method, which reruns vary. Its default shrinks to fit a small dataset."""

    most: Callable[[int], int]
    """The largest value that a number of rows allows."""
    stops: tuple[float, ...] = (2, 5, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 125, 150, 200)


@dataclass(frozen=True, eq=False, kw_only=True)
class Switch(Control):
    labels: Mapping[Any, str]
    """Each value, with its word on the page."""


@dataclass(frozen=True, eq=False)
class Parameter:
    method: str
    name: str
    field: FieldInfo
    control: Control

    @property
    def default(self) -> Any:
        return self.field.default

    @property
    def lowest(self) -> float:
        return max((getattr(rule, "ge", 0) for rule in self.field.metadata), default=0)
