"""How large a file, the workspace and the cache may be. Each can be set by a variable."""

import os
import re

from mapcheck.compute.errors import InputError, quoted

_DEFAULTS = {
    "MAX_BYTES": 2 << 30,
    "MAX_ROWS": 2_000_000,
    "MAX_COLUMNS": 100_000,
    "QUOTA": 50 << 30,
    "CACHE_BYTES": 4 << 30,
}
_COUNTS = ("MAX_ROWS", "MAX_COLUMNS")
_UNITS = {"": 1, "KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30}
_BYTES_PER_NUMBER = 4


def most_bytes() -> int:
    return _limit("MAX_BYTES")


def most_rows() -> int:
    return _limit("MAX_ROWS")


def most_numbers() -> int:
    return most_bytes() // _BYTES_PER_NUMBER


def quota() -> int:
    return _limit("QUOTA")


def cache_bytes() -> int:
    return _limit("CACHE_BYTES")


def in_units(size: int) -> str:
    unit = next((unit for unit in reversed(_UNITS) if size >= _UNITS[unit]), "")
    return f"{round(size / _UNITS[unit], 1):g} {unit or 'bytes'}"


def too_big(what: str = "The file") -> str:
    return (
        f"{what} is larger than the limit of {in_units(most_bytes())}. "
        "Open a part of it, or raise MAPCHECK_MAX_BYTES."
    )


def check_bytes(size: int, what: str = "Once unpacked, the file") -> None:
    if size > most_bytes():
        raise InputError(too_big(what))


def check_size(rows: int, columns: int, numbers: int | None = None) -> None:
    """`numbers` is how many are held, where that is not rows times columns."""
    if rows > most_rows():
        raise InputError(
            f"The table has more than the limit of {most_rows():,} rows. "
            "Open a random sample of it, or raise MAPCHECK_MAX_ROWS."
        )
    if columns > _limit("MAX_COLUMNS"):
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {_limit('MAX_COLUMNS'):,}. "
            "Keep the ones that matter, or raise MAPCHECK_MAX_COLUMNS."
        )
    if (rows * columns if numbers is None else numbers) > most_numbers():
        raise InputError(too_big(f"At {rows:,} rows by {columns:,} columns, the table"))


def is_within_limits(rows: int, columns: int) -> bool:
    try:
        check_size(rows, columns)
    except InputError:
        return False
    return True


def _limit(name: str) -> int:
    variable = f"MAPCHECK_{name}"
    if not (given := os.environ.get(variable, "").strip()):
        return _DEFAULTS[name]
    found = re.fullmatch(r"([1-9]\d*) ?([KMG]B|)", re.sub("[_,]", "", given.upper()))
    if not found or (found[2] and name in _COUNTS):
        example = "5000000" if name in _COUNTS else "4GB"
        raise InputError(f"{variable} is {quoted(given)}, but it should be such as {example}.")
    return int(found[1]) * _UNITS[found[2]]
