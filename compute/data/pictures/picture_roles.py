"""The roles of columns that hold or name pictures, and of those beside them."""

from collections.abc import Sequence

from mapcheck.compute.data.choices import MAP_DIMENSIONS, Role
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.numbered_blocks import numbered_blocks
from mapcheck.compute.data.dataset import Column
from mapcheck.compute.data.table import Table

_EMBEDDING_WORDS = {"feature", "features", "feats", "clip", "dino", "latents", "representations"}


def beside_pixels(columns: Sequence[Column], table: Table) -> list[Column]:
    """The pixels are the features, unless an embedding stands beside them."""
    runs = [one.pixel_columns for one in table.pictures.values() if one.pixel_columns]
    if not runs:
        return list(columns)
    pixels = {name for run in runs for name in run}
    others = [c for c in columns if c.name not in pixels]
    space = _embedding_among(others, table)
    if not space:
        chosen = {column.name for column in columns if column.role == "feature"}
        space = {*next((run for run in runs if chosen.intersection(run)), runs[0])}
    beside = "beside the pixels" if space <= pixels else "beside an embedding"

    def settled(column: Column) -> Column:
        is_vector = column.kind == "vector"
        if column.name in space:
            if column.role == "ignored" and not is_vector:
                return column
            if column.name in pixels:
                return _as(column, "feature", "pixels")
            width = table.vectors[column.name].width if is_vector else 0
            return _as(column, "feature", f"vectors of {width:,} numbers" if width else "numbers")
        if column.name in pixels:
            return _as(column, "ignored", "pixels, shown as pictures")
        if column.role == "feature" and is_vector:
            return _as(column, "ignored", "other vectors")
        is_spare = column.role == "feature" or column.reason == "beside an embedding"
        return _as(column, "annotation", beside) if is_spare else column

    return list(map(settled, columns))


def naming_pictures(column: Column, is_unique: bool) -> Column:
    return _as(column, "id" if is_unique else "annotation", "names the pictures")


def _embedding_among(columns: Sequence[Column], table: Table) -> set[str]:
    def is_named(name: str) -> bool:
        words = names.phrase_of(name).split()
        return names.names_components(name.lower()) or any(
            names.names_an_embedding(word) or word in _EMBEDDING_WORDS for word in words
        )

    wide = [
        column
        for column in columns
        if column.kind == "vector" and table.vectors[column.name].width > max(MAP_DIMENSIONS)
    ]
    if named := [column for column in wide if is_named(column.name)]:
        return {max(named, key=lambda column: column.role == "feature").name}
    blocks = numbered_blocks(c.name for c in columns if c.kind == "number" and c.role != "ignored")
    return {*max(blocks.values(), key=len, default=())}


def _as(column: Column, role: Role, reason: str) -> Column:
    return column.model_copy(update={"role": role, "reason": reason})
