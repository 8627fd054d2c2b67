"""Parquet, Feather, and Arrow tables in memory."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from pyarrow import feather, parquet

from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.hugging_face import (
    split_off_pictures,
    with_class_names,
    with_first_pictures,
)
from mapcheck.compute.data.size_limits import check_bytes, check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import from_lists
from mapcheck.compute.errors import InputError, listed, quoted

_ROWS_PER_BATCH, _VALUES_PER_BATCH = 16_384, 1 << 23
_BYTES_PER_VALUE = {"BOOLEAN": 1, "INT64": 8, "DOUBLE": 8}


def read_parquet(path: Path) -> Table:
    with refusing_damage("Parquet"):
        _check_declared([parquet.read_metadata(path)])
        return from_arrow(_parquet_table(path))


def read_parquet_parts(folder: Path, names: list[str]) -> Table:
    """One table from many files. Folders named key=value give a column of categories."""
    with refusing_damage("Parquet"):
        _check_declared([parquet.read_metadata(folder / name) for name in names])
        parts = [_with_keys(_parquet_table(folder / name), name) for name in names]
    for name, part in zip(names, parts, strict=True):
        if odd := set(part.column_names) ^ set(parts[0].column_names):
            raise InputError(
                f"{quoted(names[0])} and {quoted(name)} are not parts of one table: only one has "
                f"{listed(sorted(odd))}. Open one of them."
            )
    try:
        whole = pa.concat_tables(parts, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"The parts differ in the type of a column: {error}.") from None
    check_bytes(whole.nbytes)
    return from_arrow(whole).noting(
        *[f"Read {len(names):,} files as one table."] * (len(names) > 1)
    )


def read_feather(path: Path) -> Table:
    with refusing_damage("Feather"), pa.OSFile(str(path)) as source:
        start = source.read_at(4, 0)
        source.seek(0)
        if start == b"FEA1":  # The first version, which has no compression.
            return from_arrow(feather.read_table(source))
        if start != b"ARRO":
            stream = pa.ipc.open_stream(source)
            return from_arrow(_within_limits(stream, stream.schema))
        file = pa.ipc.open_file(source)
        batches = map(file.get_batch, range(file.num_record_batches))
        return from_arrow(_within_limits(batches, file.schema))


def from_arrow(table: Any) -> Table:
    notes: list[str] = []
    table = with_first_pictures(with_class_names(table), notes)
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten().replace_schema_metadata(table.schema.metadata)
    table, pictures = split_off_pictures(table)
    vectors = {}
    for name, kind in zip(table.column_names, table.schema.types, strict=True):
        if hasattr(kind, "value_type") and (found := from_lists(name, table[name], notes)):
            vectors[name] = found
    rest = table.drop_columns(list(vectors)).to_pandas()
    return Table.from_frame(rest).with_vectors(vectors).with_pictures(pictures).noting(*notes)


def _check_declared(files: list[Any]) -> None:
    """From the footers, as lists of any length can pack into a few bytes."""
    rows = sum(file.num_rows for file in files)
    check_size(rows, max(file.num_columns for file in files))
    values, size = Counter[str](), 0
    for file in files:
        for group in map(file.row_group, range(file.num_row_groups)):
            for column in map(group.column, range(group.num_columns)):
                values[column.path_in_schema] += column.num_values
                size += column.num_values * _BYTES_PER_VALUE.get(column.physical_type, 4)
    for path, count in values.most_common(1) if rows else ():
        try:
            check_size(rows, count // rows)
            check_bytes(size)
        except InputError as error:
            name, length = quoted(path.partition(".list.")[0]), count // rows
            lists = f"The lists in {name} hold about {length:,} values each. " * (length > 1)
            raise InputError(f"{lists}{error}") from None


def _parquet_table(path: Path) -> Any:
    with parquet.ParquetFile(path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        values = sum(g.column(n).num_values for g in groups for n in range(g.num_columns))
        step = _VALUES_PER_BATCH * file.metadata.num_rows // max(1, values)
        batches = file.iter_batches(min(max(1, step), _ROWS_PER_BATCH))
        return _within_limits(batches, file.schema_arrow)


def _with_keys(table: Any, name: str) -> Any:
    for key, is_pair, value in (folder.partition("=") for folder in name.split("/")[:-1]):
        if is_pair and key not in table.column_names:
            word = None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            words = pa.repeat(pa.scalar(word, pa.string()), len(table))
            table = table.append_column(unquote(key), words.dictionary_encode())
    return table


def _within_limits(batches: Iterator[Any], schema: Any) -> Any:
    held, size, rows = [], 0, 0
    for batch in batches:
        size, rows = size + batch.nbytes, rows + batch.num_rows
        check_bytes(size)
        check_size(rows, batch.num_columns)
        held.append(batch)
    return pa.Table.from_batches(held, schema)
