"""Rows with ids, feature columns and annotation columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.choices import MAP_DIMENSIONS, Choices, Role
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.embedding.embedded import Embedded
from mapcheck.compute.data.load_options import Joining, Reading
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.recipes.recipe import Recipe
from mapcheck.compute.data.recorded import Recorded
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, listed, quoted

# A label is a category that is more likely what the map should explain than a part of it.
Kind = Literal["number", "category", "label", "text", "date", "vector"]
Measures = Literal["", "genes", "taxa", "mass cytometry", "flow cytometry", "distances"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Column(_Frozen):
    name: str
    kind: Kind
    role: Role
    reason: str
    order: tuple[str, ...] = ()
    """Of its values, where the file says that they have one."""

    @property
    def is_of_a_map(self) -> bool:
        """Such a column would explain a map's islands by repeating them."""
        phrase = names.phrase_of(self.name)
        named = bool(names.map_axis(phrase)) or names.names_our_result(phrase)
        return named and self.role != "feature"


class Description(_Frozen):
    """All that is known of a dataset but its values."""

    name: str
    columns: tuple[Column, ...]
    """With the roles that we guessed."""
    choices: Choices = Choices()
    """Those that it opens with."""
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """Reasons to think that the file was misread. They are said before all else."""
    format: str | None = None
    """None where it came from no file."""
    reading: Reading = Reading()
    sheets: tuple[str, ...] = ()
    looks_transposed: bool = False
    long_table: tuple[str, ...] = ()
    """If it looks like one, the columns to pivot it by."""
    is_embedding: bool = False
    measures: Measures = ""
    """What the features are, where their names or the format say."""
    totals: str | None = None
    """The column of row totals that we added to a table of counts."""
    recorded: Recorded | None = None
    """Of an AnnData."""
    recipes: tuple[Recipe, ...] = ()
    """Those that suit it, the likeliest first."""
    annotated_by: tuple[str, ...] = ()
    """The names of the files of annotations."""
    joins: tuple[str, ...] = ()
    """How each table of annotations was joined, such as "by position"."""
    joinings: tuple[Joining, ...] = ()
    """What the user said of each join."""
    embedded: Embedded | None = None
    """The text or the pictures that we have turned into vectors."""

    @property
    def title(self) -> str:
        reading = self.reading
        ways = reading.layer, reading.pivot and "pivoted", reading.transpose and "transposed"
        turned = [way for way in ways if way]
        return " + ".join([", ".join([self.name, *self.sheets[:1], *turned]), *self.annotated_by])


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    """What the user calls it."""
    stored_as: str = field(default="", compare=False)
    """Of a copy in the workspace: the start of the hash that it should have."""


@dataclass(frozen=True, eq=False)
class Dataset:
    table: pd.DataFrame
    about: Description
    vectors: Mapping[str, Vectors] = field(default_factory=dict)
    files: tuple[File, ...] = ()
    """The data's file and then those of its annotations, if it can be read again from them."""
    pictures: Mapping[str, Pictures] = field(default_factory=dict)
    """By the column that they come from. The first are those on show."""
    source: Any = None
    """The AnnData that it was read from, or its file: for its genes. It is never stored."""
    index: "pd.Index[Any] | None" = None
    """That of the DataFrame or the AnnData whose rows these are. It is never stored."""

    @property
    def pictures_on_show(self) -> Pictures | None:
        return next(iter(self.pictures.values()), None)

    @property
    def pixel_columns(self) -> frozenset[str]:
        """Those of numbers or of vectors whose values are the pixels of its pictures."""
        return frozenset(name for one in self.pictures.values() for name in one.pixel_columns)

    def described(self, **changes: object) -> "Dataset":
        return replace(self, about=self.about.model_copy(update=changes))

    def columns(self, choices: Choices) -> list[Column]:
        """With the roles that these choices give them."""
        only, on_maps = set(choices.features), choices.map_columns

        def settled(column: Column) -> Column:
            change = None
            if column.name in choices.roles:
                change = choices.roles[column.name], "your choice"
            elif column.name in on_maps and column.name not in only:
                change = "annotation", "your map"
            elif column.name in only:
                change = "feature", "your choice"
            elif choices.categories and column.kind == "category" and column.role == "annotation":
                change = "feature", f"{column.reason}, in use"
            elif only and column.role == "feature":
                change = "annotation", "not among the features that you chose"
            if change is None or change[0] == column.role:
                return column
            return column.model_copy(update={"role": change[0], "reason": change[1]})

        return list(map(settled, self.about.columns))

    def find(self, wanted: Iterable[str]) -> list[str]:
        """The columns meant by these names, in any letter case. A name may hold a comma itself."""
        found = []
        for given in map(str, [wanted] if isinstance(wanted, str) else wanted):
            for name in [given] if self._named(given) else filter(str.strip, given.split(",")):
                if (match := self._named(name)) is None:
                    raise InputError(
                        f"There is no column {quoted(name)}. The columns are "
                        f"{listed([*self.vectors, *self.table.columns], 12)}."
                    )
                found.append(match)
        return list(dict.fromkeys(found))

    def own_map(self, axes: tuple[str, ...]) -> Floats:
        if len(axes) == 1 and axes[0] in self.vectors:
            if (width := self.vectors[axes[0]].width) not in MAP_DIMENSIONS:
                raise InputError(
                    f"{quoted(axes[0])} has {width:,} dimensions, but a map has two or three."
                )
            return self.vectors[axes[0]].dense().astype(float)  # type: ignore[no-any-return]
        if len(set(axes)) not in MAP_DIMENSIONS:
            raise InputError(f"A map needs two columns, X and Y, or three, not {listed(axes)}.")
        for name in axes:
            if name in self.vectors or self.table[name].dtype.kind not in "iuf":
                raise InputError(f"{quoted(name)} must hold numbers to be an axis of a map.")
        return self.table[list(axes)].to_numpy(float)

    def row_names(self, id_columns: list[str]) -> list[str]:
        """What each row is called on screen: its id, with its number where that is not enough."""
        numbers = range(1, len(self.table) + 1)
        if not id_columns:
            return [f"row {number}" for number in numbers]
        ids = as_text(self.table[max(id_columns, key=lambda name: self.table[name].nunique())])
        repeated = ids.duplicated(keep=False)
        return [
            f"row {number}" if not name else f"{name} #{number}" if again else name
            for name, again, number in zip(ids.tolist(), repeated, numbers, strict=True)
        ]

    def _named(self, name: str) -> str | None:
        if name in self.table or name in self.vectors:
            return name
        folded = " ".join(name.split()).casefold()
        return self._folded.get(folded) or self._folded.get(f"obsm/{folded}")

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {column.name.casefold(): column.name for column in self.about.columns}
