"""How large a neighbourhood may be."""

from mapcheck.compute.errors import InputError

DEFAULT_K = 15
# Of the curves that the page, reports and cards hold.
LARGEST_K = 100
FEWEST_ROWS = 5
# Memory grows with rows x neighbours; this keeps it from becoming rows x rows.
MOST_NEIGHBOURS = 3000


def most_k(rows: int) -> int:
    """Trustworthiness and continuity are defined for k < n / 2."""
    return (rows - 1) // 2


def curve_length(rows: int) -> int:
    return min(LARGEST_K, most_k(rows))


def check_at_most(name: str, value: float, most: float, rows: int) -> None:
    if value > most:
        raise InputError(
            f"{name} is {value:g}, but {rows:,} rows allow at most {most:g}. Lower it."
        )


def check_k(name: str, k: int, rows: int) -> None:
    if k < 1:
        raise InputError(f"{name} is {k}, but it should be at least 1.")
    check_at_most(name, k, most_k(rows), rows)
    if k > MOST_NEIGHBOURS:
        raise InputError(f"{name} is {k:,}, but the limit is {MOST_NEIGHBOURS:,}. Lower it.")
