"""Parquet, Feather, and Arrow tables in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import feather, parquet

from mapcheck.compute.data.size_limits import check_bytes, check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import from_lists
from mapcheck.compute.errors import InputError

_ROWS_PER_BATCH = 16_384


def read_parquet(path: Path) -> Table:
    with _as_input_error("Parquet"), parquet.ParquetFile(path) as file:
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        return from_arrow(_within_limits(file.iter_batches(_ROWS_PER_BATCH), file.schema_arrow))


def read_feather(path: Path) -> Table:
    with _as_input_error("Feather"), pa.OSFile(str(path)) as source:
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
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten().replace_schema_metadata(table.schema.metadata)
    notes: list[str] = []
    vectors = {}
    for name, kind in zip(table.column_names, table.schema.types, strict=True):
        if pa.types.is_nested(kind) and (found := from_lists(name, table[name], notes)):
            vectors[name] = found
    rest = table.drop_columns(list(vectors)).to_pandas()
    return Table.from_frame(rest).with_vectors(vectors).noting(*notes)


def _within_limits(batches: Iterator[Any], schema: Any) -> Any:
    held, size, rows = [], 0, 0
    for batch in batches:
        size, rows = size + batch.nbytes, rows + batch.num_rows
        check_bytes(size)
        check_size(rows, batch.num_columns)
        held.append(batch)
    return pa.Table.from_batches(held, schema)


@contextmanager
def _as_input_error(kind: str) -> Iterator[None]:
    try:
        yield
    except pa.ArrowException as error:
        raise InputError(f"The {kind} file is damaged or cut short: {error}") from None
