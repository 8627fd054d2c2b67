"""JSON and JSON Lines, in the shapes that pandas, APIs and notebooks write."""

import json
from typing import Any

import pandas as pd

from mapcheck.compute.data.columns.names import stem_of
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, quoted

_FEWEST_WORDS = 20
_FEW_QUOTES = 1000
_MOST_LISTS_PER_ROW = 10
_NO_TABLE = "The JSON holds no table. Give a list of records, a list of rows, or named columns."


def read_json(text: bytes) -> Table:
    try:
        return _table_in(_document(text))
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a table.") from None


def _document(text: bytes) -> Any:
    if not text.strip():
        raise InputError("The file is empty.")
    _check_lengths(text)
    skipped = 0
    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
        lines, records = text.split(b"\n"), []
        check_size(sum(map(bool, lines)), 0)
        for skipped, line in enumerate(lines):  # noqa: B007
            if line.strip():
                records.append(json.loads(line))
        return records
    except json.JSONDecodeError as error:
        where = f"line {error.lineno + skipped:,}, character {error.colno:,}"
        raise InputError(f"The JSON is broken at {where}: {error.msg}.") from None


def _check_lengths(text: bytes) -> None:
    """Refuse lists that are far too long before they are parsed."""
    commas, lists = text.count(b","), text.count(b"[") + text.count(b"{")
    # Text between quotes may hold commas of its own.
    values = commas if text.count(b'"') < _FEW_QUOTES else text.count(b'","')
    check_size(values // (lists + 1), 0, values)
    check_size(text.count(b"],") // _MOST_LISTS_PER_ROW, 0)


def _table_in(document: Any) -> Table:
    if isinstance(document, list):
        return Table.from_frame(_rows(document))
    if not isinstance(document, dict) or not document:
        raise InputError(_NO_TABLE)
    if all(isinstance(document.get(key), list) for key in ("columns", "data")):
        return Table.from_frame(_split(document))
    values = list(document.values())
    if len(values) > 1 and all(isinstance(value, dict) for value in values) and _alike(values):
        return _keyed_twice(document)
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    inner = max((value for value in values if isinstance(value, dict)), key=_size, default=None)
    if not lists or _size(inner) > _size(lists):
        return _table_in(inner)

    main = max(lists, key=lambda key: (isinstance(lists[key][0], list | dict), len(lists[key])))
    rows = len(lists[main])
    columns = {key: value for key, value in lists.items() if len(value) == rows}
    if len(columns) == 1 or isinstance(lists[main][0], dict):
        note = [f"Read the list under {quoted(main)}."] if len(document) > 1 else []
        table = Table.from_frame(_rows(lists[main])).noting(*note)
        if 2 * _size(lists[main]) >= _size(document):
            return table
        return table.doubting(
            f"Most of the JSON lies outside the list under {quoted(main)}, which is all that was "
            "read. If the data is elsewhere, save that part alone."
        )
    check_size(rows, len(columns)) if rows >= len(columns) else check_size(len(columns), rows)
    numeric = all(_is_number(value[0]) for value in columns.values())
    many = numeric and len(columns) >= _FEWEST_WORDS
    if numeric and (rows < len(columns) or (many and _are_embeddings(columns, rows))):
        note = [f"Each key, such as {quoted(main)}, was read as a row. If not, transpose it."]
        frame = pd.DataFrame(list(columns.values()), index=list(columns), columns=[""] * rows)
        return Table.from_frame(frame).noting(*note)
    short = [
        f"{quoted(key)} was not read: it has {len(value):,} values, not {rows:,}."
        for key, value in lists.items()
        if key not in columns
    ]
    turned = [f"Each key, such as {quoted(main)}, was read as a column. If not, transpose it."]
    return Table.from_frame(pd.DataFrame(columns)).noting(*short[:5], *turned * many)


def _are_embeddings(lists: dict[str, list[Any]], length: int) -> bool:
    """Of a length that models give, and each with a negative value, unlike most columns."""
    usual = length % 128 == 0 or length in (50, 64, 100, 200, 300)
    signed = (min(filter(_is_number, values)) < 0 for values in lists.values())
    numbered = len({stem_of(key) for key in lists}) == 1
    return usual and not numbered and all(signed)


def _rows(items: list[Any]) -> pd.DataFrame:
    check_size(len(items), 0)
    items = [item for item in items if item is not None]
    if all(isinstance(item, dict) for item in items):
        check_size(len(items), len({key for item in items for key in item}))
        return pd.json_normalize(items)
    if not any(isinstance(item, list | dict) for item in items):
        return pd.DataFrame({"": items})
    if not all(isinstance(item, list) for item in items):
        raise InputError(_NO_TABLE)
    width = len(items[0])
    for number, item in enumerate(items, 1):
        if len(item) != width:
            raise InputError(f"Row {number:,} has {len(item):,} values, but row 1 has {width:,}.")
    named = all(isinstance(v, str) for v in items[0]) and any(map(_is_number, items[-1]))
    return pd.DataFrame(items[named:], columns=items[0] if named else [""] * width)


def _split(document: dict[str, Any]) -> pd.DataFrame:
    """As pandas writes with orient="split"."""
    frame = _rows(document["data"])
    if frame.shape[1] == len(document["columns"]) and not any(frame.columns):
        frame.columns = pd.Index(map(str, document["columns"]))
    index = document.get("index")
    return frame.set_axis(index) if isinstance(index, list) and len(index) == len(frame) else frame


def _keyed_twice(document: dict[str, dict[str, Any]]) -> Table:
    """{column: {row: value}}, as pandas writes by default, or {row: {column: value}}."""
    first = next(iter(document.values()))
    mixed = len({_is_number(value) for value in first.values() if value is not None}) > 1
    numbered = [all(map(str.isdigit, keys)) for keys in (document, first)]
    by_row = numbered[0] if numbered[0] != numbered[1] else len(document) > len(first)
    if by_row or (mixed and not numbered[1]):
        frame = _rows(list(document.values())).set_axis(list(document))
    else:
        frame = pd.DataFrame(document)
    if list(frame.index) == [str(number) for number in range(len(frame))]:
        frame = frame.reset_index(drop=True)
    return Table.from_frame(frame)


def _size(value: Any) -> int:
    """Roughly how many values it holds."""
    if isinstance(value, dict):
        return sum(map(_size, value.values()))
    return len(value) * _size(value[0]) if isinstance(value, list) and value else 1


def _alike(records: list[dict[str, Any]]) -> bool:
    return len(records[0].keys() & records[-1].keys()) > len(records[0]) / 2


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)
