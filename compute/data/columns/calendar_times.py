"""Days, weeks, months, quarters and times of day, as people write them."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from itertools import pairwise

from mapcheck.compute.errors import InputError, quoted

Reading = list[float]
"""A time for each label."""

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SEASONS = {"spring": 1, "summer": 2, "autumn": 3, "fall": 3}
_PARTS_OF_A_YEAR = {
    **dict.fromkeys(("q", "qtr", "quarter", "t"), 4),
    **dict.fromkeys(("h", "half", "s", "sem", "semester"), 2),
    **dict.fromkeys(("w", "wk", "week", "kw", "cw"), 53),
    **dict.fromkeys(("m", "month"), 12),
}
_FILLERS = {"of", "fy", "cy", "st", "nd", "rd", "th"}
_CLOCK = re.compile(r"(\d+)(?::([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)? ?(?:([ap])\.?m\.?)?")
_DAY_THEN_CLOCK = re.compile(r"(.+?)(?:t|,? )(\d\d?:\d\d[\d:.]*(?: ?[ap]\.?m\.?)?)z?")
_DAYS_IN_A_YEAR, _HOURS_IN_A_DAY = 365.25, 24


def calendar_readings(labels: Sequence[str]) -> Iterator[Reading]:
    """In years. One for each way of writing them that fits every label, such as day first."""
    for order in ("ymd", "dmy", "mdy"):
        yield from _fitting(labels, lambda label, order=order: _day(label, order))  # type: ignore[misc]
    months = list(_fitting(labels, _month_of_a_year))
    yield from months
    # Winter 2024 starts that year for a university, and may end it for anyone else.
    for winter in (0, 4):
        yield from _fitting(labels, partial(_season_of_a_year, winter=winter))
    yield from _fitting(labels, _part_of_a_year)
    # "Jan-24" is how a spreadsheet writes a month, and many months share each year.
    if not (months and _are_short_years(labels)):
        yield from _fitting(labels, _day_of_a_month)


def cyclic_reading(labels: Sequence[str]) -> tuple[Reading, float] | None:
    """Times that come round again, and after how long."""
    cycles: list[tuple[Callable[[str], float | None], float]] = [
        (lambda label: _named(label.rstrip("."), _MONTHS), len(_MONTHS)),
        (lambda label: _named(label.rstrip("."), _WEEKDAYS), len(_WEEKDAYS)),
        (hours_on_the_clock, _HOURS_IN_A_DAY),
    ]
    for read, period in cycles:
        for reading in _fitting(labels, read):
            return reading, period
    return None


def check_does_not_wrap(labels: Sequence[str], reading: Reading, period: float) -> None:
    """November to February, or 22:00 to 02:00, would start at the wrong end."""
    times = sorted(set(reading))
    steps = [(later - earlier, later) for earlier, later in pairwise(times)]
    longest, after = max(steps, default=(0, 0))
    around = times[0] + period - times[-1]
    if times[-1] < period and longest >= period / 2 and longest > 2 * around:
        end, remedy = {12: ("a year", "year"), 7: ("a week", "date")}.get(
            int(period), ("a day", "date")
        )
        raise InputError(
            f"it may run from {quoted(labels[reading.index(after)])} over the end of {end} to "
            f"{quoted(labels[reading.index(times[0])])}. Add the {remedy}."
        )


def hours_on_the_clock(label: str) -> float | None:
    found = _CLOCK.fullmatch(label)
    if not found or not (found[2] or found[4]) or (found[4] and int(found[1]) > 12):
        return None
    hours = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
    return hours + int(found[2] or 0) / 60 + float(found[3] or 0) / 3600


def _fitting(labels: Sequence[str], read: Callable[[str], float | None]) -> Iterator[Reading]:
    times = []
    for label in labels:
        if (time := read(label)) is None:
            return
        times.append(time)
    yield times


def _words(label: str) -> list[str]:
    return [word for word in re.findall(r"\d+|[^\W\d_]+", label) if word not in _FILLERS]


def _named(word: str, names: Sequence[str]) -> int | None:
    """From 0. Three letters or more of a name will do."""
    return next(
        (n for n, name in enumerate(names) if len(word) > 2 and name.startswith(word)), None
    )


def _year(word: str) -> int | None:
    if not word.isdecimal() or len(word) not in (2, 4):
        return None
    return int(word) if len(word) == 4 else int(word) + (2000 if int(word) < 69 else 1900)


def _day(label: str, order: str) -> float | None:
    hours: float | None = 0
    if timed := _DAY_THEN_CLOCK.fullmatch(label):
        label, hours = timed[1], hours_on_the_clock(timed[2])
    words = [word for word in _words(label) if _named(word, _WEEKDAYS) is None]
    if len(words) != 3 or hours is None:
        return None
    if not words[0].isdecimal():
        order = "mdy"
    elif len(words[0]) == 4:
        order = "ymd"
    elif not words[1].isdecimal():
        order = "dmy"
    parts = dict(zip(order, words, strict=True))
    year, month = _year(parts["y"]), _month(parts["m"])
    if year is None or month is None or not parts["d"].isdecimal() or len(parts["d"]) > 2:
        return None
    try:
        days = date(year, month + 1, int(parts["d"])).toordinal() + hours / _HOURS_IN_A_DAY
    except ValueError:
        return None
    return 1 + days / _DAYS_IN_A_YEAR


def _month(word: str) -> int | None:
    if word.isdecimal():
        return int(word) - 1 if len(word) <= 2 and 1 <= int(word) <= 12 else None
    return _named(word, _MONTHS)


def _month_of_a_year(label: str) -> float | None:
    if len(words := _words(label)) != 2:
        return None
    for year, month in (words, words[::-1]):
        # Two small numbers, as in "10-12", could be anything.
        is_plain = len(year) == 4 or not month.isdecimal()
        known, number = _year(year), _month(month)
        if is_plain and known is not None and number is not None:
            return known + number / 12
    return None


def _season_of_a_year(label: str, winter: int) -> float | None:
    """`winter` is the quarter that it stands for, unless it has both its years."""
    words, quarters = _words(label), _SEASONS | {"winter": winter}
    seasons = [word for word in words if word in quarters]
    years = [_year(word) for word in words if word not in quarters]
    if len(seasons) != 1 or not years or years[0] is None:
        return None
    if seasons == ["winter"] and years[1:] == [years[0] + 1]:
        return years[0] + 1
    # A little short of the next year, so that two winters never meet.
    return years[0] + min(quarters[seasons[0]], 3.9) / 4 if len(years) == 1 else None


def _are_short_years(labels: Sequence[str]) -> bool:
    words = {word for label in labels for word in _words(label)}
    years = sorted(int(word) for word in words if word.isdecimal())
    is_a_run = years[-1] - years[0] < len(years) < len(words) - len(years)
    return is_a_run or all("'" in label or "’" in label for label in labels)


def _day_of_a_month(label: str) -> float | None:
    if len(words := _words(label)) != 2 or all(word.isdecimal() for word in words):
        return None
    # Of a leap year, which has every day.
    return _day(f"{' '.join(words)} 2000", "dmy")


def _part_of_a_year(label: str) -> float | None:
    """Q1 2024, 2024-W05, 1Q24, FY24 H2."""
    words = _words(label)
    marks = [at for at, word in enumerate(words) if word in _PARTS_OF_A_YEAR]
    if len(words) != 3 or len(marks) != 1:
        return None
    [at], parts = marks, _PARTS_OF_A_YEAR[words[marks[0]]]
    first, second = words[:at] + words[at + 1 :]
    is_year_first = len(first) == 4 or (at > 0 and len(first) == 2 and len(second) < 4)
    year, part = (first, second) if is_year_first else (second, first)
    # "S1_10" and "T2-15" are more likely a sample's name.
    is_plain = len(year) == 4 or words[at][0] == "q" or label.startswith("fy")
    if not (is_plain and part.isdecimal() and len(part) <= 2 and 0 <= int(part) <= parts):
        return None
    known = _year(year)
    return None if known is None else known + (int(part) - 1) / (parts + (parts > 12))
