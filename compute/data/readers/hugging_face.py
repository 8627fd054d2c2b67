"""What Hugging Face's datasets put in an Arrow table: pictures, and the names of classes."""

import json
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mapcheck.compute.data.pictures.picture_cells import pictures_in_arrow
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.errors import quoted


def with_class_names(table: Any) -> Any:
    """A ClassLabel is stored as numbers, where -1 is no label."""
    for name, classes in _class_names(table.schema.metadata or {}).items():
        place = table.schema.get_field_index(name)
        if place < 0 or not pa.types.is_integer(table.field(place).type):
            continue
        codes = table.column(place).cast(pa.int64(), safe=False)
        if (pc.max(codes).as_py() or 0) < len(classes):
            words = pa.array(classes).take(pc.if_else(pc.less(codes, 0), None, codes))
            table = table.set_column(place, name, words.dictionary_encode())
    return table


def with_first_pictures(table: Any, notes: list[str]) -> Any:
    """In place of each list of pictures."""
    for place, field in enumerate(table.schema):
        if not (pa.types.is_list(field.type) or pa.types.is_large_list(field.type)):
            continue
        kind, lists = field.type.value_type, table.column(place)
        if pa.types.is_struct(kind) and kind.get_field_index("bytes") >= 0:
            lengths = pc.list_value_length(lists)
            firsts = pc.list_element(pc.if_else(pc.greater(lengths, 0), lists, None), 0)
            if pictures_in_arrow(pc.struct_field(firsts, "bytes")):
                table = table.set_column(place, field.name, firsts)
                note = f"{quoted(field.name)} has several pictures in a row; the first is used."
                notes += [note] * (pc.max(lengths).as_py() > 1)
    return table


def split_off_pictures(table: Any) -> tuple[Any, dict[str, Pictures]]:
    """Of a flattened table, in which a picture's record is `image.bytes` and `image.path`."""
    pictures, spent = {}, set()
    columns = dict(zip(table.column_names, table.columns, strict=True))
    for name, cells in columns.items():
        if found := pictures_in_arrow(cells):
            stem = name.removesuffix(".bytes")
            pictures[name if stem in columns else stem] = found
            paths = columns.get(f"{stem}.path")
            is_blank = paths is not None and paths.null_count == len(paths)
            spent |= {name, f"{stem}.path"} if is_blank else {name}
    kept = [place for place, name in enumerate(table.column_names) if name not in spent]
    return table.select(kept) if spent else table, pictures


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    with suppress(LookupError, TypeError, ValueError, AttributeError, RecursionError):
        return {
            name: list(map(str, feature["names"]))
            for name, feature in json.loads(metadata[b"huggingface"])["info"]["features"].items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
        }
    return {}
