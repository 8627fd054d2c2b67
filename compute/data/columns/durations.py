"""Lengths of time with their units, such as 30min, "day 3" or "1d 6h"."""

import re
from collections.abc import Iterator, Sequence

from mapcheck.compute.data.columns.calendar_times import Reading, hours_on_the_clock

_MINUTE, _DAY, _MONTH = 1 / 60, 24.0, 730.5
_HOURS = {
    word: hours
    for words, hours in {
        "ns": 1e-9 / 3600,
        "us µs μs": 1e-6 / 3600,
        "ms msec millisecond milliseconds": 1e-3 / 3600,
        "s sec secs second seconds": 1 / 3600,
        "min mins mn minute minutes": _MINUTE,
        "h hr hrs hour hours hpf hpi hpa hpt": 1.0,
        "d dy day days dpf dpi dpa dpc dpt div": _DAY,
        "w wk wks week weeks wpi wpf wpc pcw gw": 7 * _DAY,
        "mo mos mon mth mths month months mpi mpf": _MONTH,
        "q quarter quarters": 3 * _MONTH,
        "y yr yrs yo year years": 12 * _MONTH,
        # Of treatment. It has no one length, and only has to outlast the days within it.
        "cycle": 120 * _MONTH,
    }.items()
    for word in words.split()
}
_UNIT = "|".join(sorted([*_HOURS, "m"], key=len, reverse=True))
_NUMBER = r"\d{1,15}(?:[.,]\d+)?"
_AFTER_ITS_NUMBER = re.compile(
    rf"(?P<sign>(?<![^\W_])-)?(?P<number>{_NUMBER})(?:(?:-| to )(?P<to>{_NUMBER}))?"
    rf"(?:st|nd|rd|th)?[ _-]?(?P<unit>{_UNIT})(?![^\W\d_])"
)
# S1 is a sample.
_BEFORE_ITS_NUMBER = re.compile(
    rf"(?<![^\W\d_])(?!s[\W\d_])(?P<unit>{_UNIT})[ _.]?\+?(?P<sign>-)?(?P<number>{_NUMBER})(?P<to>)"
)
_CLOCK_AT_THE_END = re.compile(r"(.+?)[ ,]+(\d+:\d\d[\d:.]*(?: ?[ap]m)?)")
_REPLICATE = re.compile(r"(?<![^\W\d_])(?:r|rep|replicate)[ _.-]?\d+")
_EARLIER = re.compile(r"(?<![^\W\d_])(?:pre|before|prior|ago)(?![^\W\d_])")
_START = re.compile(r"t?0+(?:\.0+)?|baseline|bl")
_SCREENING = re.compile(r"screening(?: visit)?|screen|scr")
_END_OF_TREATMENT = re.compile(r"end[ _-]of[ _-]treatment|eot")
_FOLLOW_UP = re.compile(r"follow[ _-]?up(?: visit)?")
_END_OF_STUDY = re.compile(r"end[ _-]of[ _-]study|eos")
_VISITS = _SCREENING, _END_OF_TREATMENT, _FOLLOW_UP, _END_OF_STUDY


def duration_readings(labels: Sequence[str]) -> Iterator[Reading]:
    """In hours. There are several where an "m" or a visit could mean more than one time."""
    timed = [label for label in labels if not is_a_visit(label)]
    if len(timed) == len(labels):
        yield from _timed_readings(labels)
        return
    are_starts = all(map(_START.fullmatch, timed))
    for reading in [[0.0] * len(timed)] if are_starts else _timed_readings(timed):
        hours = dict(zip(timed, reading, strict=True))
        first, last = min([0, *reading]) - _DAY, max([0, *reading])
        # Treatment may end, and its follow-up start, before the visits that are named by a time.
        early = min((time for time in reading if time > 0), default=_DAY) / 3
        for times in (
            (first, last + _DAY, last + 2 * _DAY, last + 3 * _DAY),
            (first, early, 2 * early, last + 3 * _DAY),
        ):
            visits = list(zip(_VISITS, times, strict=True))
            yield [
                next((time for visit, time in visits if visit.fullmatch(one)), hours.get(one, 0))
                for one in labels
            ]


def is_a_visit(label: str) -> bool:
    """One that a clinical study names by its purpose, and not by its time."""
    return any(visit.fullmatch(label) for visit in _VISITS)


def _timed_readings(labels: Sequence[str]) -> Iterator[Reading]:
    # In "day-1" and "day-2" it is a hyphen. Beside "day 2", it is a minus.
    has_hyphens = all(re.search(r"[a-z]-\d", one) for one in labels if not _START.fullmatch(one))
    terms = []
    for label in labels:
        label = re.sub(r"(?<=[a-z])-(?=\d)", " ", label) if has_hyphens else label
        if (found := _terms(label)) is None:
            return
        terms.append(found)
    units = {unit for found in terms for _, unit in found}
    if not units:
        return
    lengths = [_HOURS[unit] for unit in units - {"m"}]
    has_short, has_long = any(n < _DAY for n in lengths), any(n > _DAY for n in lengths)
    meanings = [_MINUTE] * (has_short or not has_long) + [_MONTH] * (has_long or not has_short)
    for m in meanings:
        yield [sum(count * _HOURS.get(unit, m) for count, unit in found) for found in terms]


def _terms(label: str) -> list[tuple[float, str]] | None:
    """None unless every number in it has a unit."""
    if _START.fullmatch(label):
        return []
    label, clock = re.sub(r"^c(?=\d+ ?d-?\d)", "cycle", _REPLICATE.sub("", label)), []
    if (timed := _CLOCK_AT_THE_END.fullmatch(label)) and (
        hours := hours_on_the_clock(timed[2])
    ) is not None:
        label, clock = timed[1], [(hours, "h")]
    direction = -1 if _EARLIER.search(label) else 1
    for pattern in (_BEFORE_ITS_NUMBER, _AFTER_ITS_NUMBER):
        found = list(pattern.finditer(label))
        if found and not re.search(r"\d", pattern.sub("", label)):
            # A minus before "1h30min" is of the whole.
            whole = -1 if pattern is _AFTER_ITS_NUMBER and found[0]["sign"] else 1
            signs = [-1 if one["sign"] or whole < 0 else direction for one in found]
            terms = [(s * _count(one), one["unit"]) for s, one in zip(signs, found, strict=True)]
            return terms + clock
    return None


def _count(found: re.Match[str]) -> float:
    """The middle of a range such as 6-12h."""
    texts = (re.sub(r",(?=\d{3}$)", "", text) for text in (found["number"], found["to"]) if text)
    numbers = [float(text.replace(",", ".")) for text in texts]
    return sum(numbers) / len(numbers)
