"""Rows with ids, feature columns and annotation columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import pandas as pd
from pydantic import BaseModel, ConfigDict

from mapcheck.compute.data.cells import as_text
from mapcheck.compute.maps.space import Metric

Role = Literal["feature", "annotation", "id", "ignored"]
Scale = Literal["none", "standard", "robust", "unit"]
SCALES: tuple[Scale, ...] = get_args(Scale)


class Column(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    role: Role
    reason: str


class Description(BaseModel):
    """All that is known of a dataset but its values."""

    model_config = ConfigDict(frozen=True)

    name: str
    columns: tuple[Column, ...]
    scale: Scale
    """The scaling that it opens with; likewise the metric."""
    metric: Metric = "euclidean"
    own_map: tuple[str, str] | None = None
    notes: tuple[str, ...] = ()

    def having(self, *roles: Role) -> list[str]:
        return [column.name for column in self.columns if column.role in roles]


@dataclass(frozen=True, eq=False)
class Dataset:
    table: pd.DataFrame
    about: Description

    @cached_property
    def row_names(self) -> list[str]:
        """What each row is called on screen: its id, with its number where that is not enough."""
        numbers = range(1, len(self.table) + 1)
        columns = [as_text(self.table[name]) for name in self.about.having("id")]
        if not columns:
            return [f"row {number}" for number in numbers]
        ids = max(columns, key=lambda column: column.nunique())
        repeated = ids.duplicated(keep=False)
        return [
            f"row {number}" if not name else f"{name} #{number}" if again else name
            for name, again, number in zip(ids, repeated, numbers, strict=True)
        ]
