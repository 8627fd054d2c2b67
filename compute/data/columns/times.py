"""The order in time of labels such as "Jan 2024", "6h" or "stage 3", or why they have none."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.columns.calendar_times import (
    Reading,
    calendar_readings,
    check_does_not_wrap,
    cyclic_reading,
)
from mapcheck.compute.data.columns.durations import duration_readings, is_a_visit
from mapcheck.compute.errors import InputError, quoted

_NUMBER = re.compile(r"((?:(?<![^\s=(])-)?\d{1,300}(?:\.\d+)?)(?:st|nd|rd|th)?")
# D1 and D2 may be days, or donors.
_CODE = re.compile(r"[a-z][ _]?\d+")
_AGE = re.compile(r"(e|p|pn|pnd)[ _-]?(\d{1,9}(?:\.\d+)?)")
_ROMAN = re.compile(r"(.*[ _-])?(?=[xvi])(x{0,3})(ix|iv|v?i{0,3})[a-c]?")
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_REPLICATE = re.compile(r"[ _.-]+(?:r|rep|replicate)[ _.-]?\d+$")
_WAY_OUT = "Choose numbers, dates, or labels of one kind, such as 2024-01, Q1 2024, 6h or stage 3."


def times_in(labels: Sequence[str]) -> Floats:
    """For distinct labels. The message of a refusal follows "... gives no order in time:"."""
    plain = _plain(labels)
    if cyclic := cyclic_reading(plain):
        check_does_not_wrap(labels, *cyclic)
        return np.array(cyclic[0], float)
    readings = _readings(plain) or [_numbered(labels, plain)]
    if differing := _first_difference(readings):
        first, second = (quoted(labels[at]) for at in differing)
        remedy = _remedy([plain[at] for at in differing])
        raise InputError(f"{first} could be before or after {second}. {remedy}")
    return np.array(readings[0], float)


def plain_times_in(labels: Sequence[str]) -> Floats | None:
    """Only for labels that are surely times, unlike "plot 3". Months run from January."""
    plain = _plain(labels)
    if len({label[:1] for label in plain}) == 1 and all(map(_CODE.fullmatch, plain)):
        return None
    cyclic = cyclic_reading(plain)
    readings = [cyclic[0]] if cyclic else _readings(plain)
    return np.array(readings[0], float) if readings and not _first_difference(readings) else None


def _remedy(labels: list[str]) -> str:
    if any("winter" in label for label in labels):
        return "A winter can start its year or end it. Write both years, as in Winter 2023-24."
    if any(map(is_a_visit, labels)):
        return "Add the visit's time, as in Follow-up week 16, or use an ordered category."
    return "Write dates as 2024-01-31, months as 2024-01, and units as min or mo."


def _plain(labels: Iterable[str]) -> list[str]:
    return [" ".join(label.lower().replace("−", "-").replace("–", "-").split()) for label in labels]


def _readings(labels: list[str]) -> list[Reading]:
    return list(calendar_readings(labels)) or list(duration_readings(labels)) or _ages(labels)


def _ages(labels: list[str]) -> list[Reading]:
    """Embryonic days, then postnatal ones, then adults. P1 and P2 alone could be patients."""
    ages = {label: _AGE.fullmatch(label) for label in labels if label != "adult"}
    known = {label: found for label, found in ages.items() if found}
    kinds = {found[1][0] for found in known.values()}
    if len(known) < len(ages) or not known or (len(kinds) == 1 and len(ages) == len(labels)):
        return []
    birth = 1 + max((float(age[2]) for age in known.values() if age[1] == "e"), default=0)
    days = {label: float(age[2]) + birth * (age[1] != "e") for label, age in known.items()}
    return [[days.get(label, max(days.values()) + 1) for label in labels]]


def _first_difference(readings: list[Reading]) -> tuple[int, int] | None:
    """Two labels that one reading puts the other way round from another."""
    order = np.argsort(readings[0], kind="stable")
    for other in readings[1:]:
        if len(back := np.flatnonzero(np.diff(np.array(other)[order]) < 0)):
            return int(order[back[0]]), int(order[back[0] + 1])
    return None


def _numbered(labels: Sequence[str], plain: list[str]) -> Reading:
    """One number each, which counts the same thing in all."""
    romans = [found for label in plain if (found := _ROMAN.fullmatch(label))]
    if len(romans) == len(plain) and len({found[1] for found in romans}) == 1:
        return [10 * len(found[2]) + _ROMAN_ONES.index(found[3]) for found in romans]
    pieces = [_NUMBER.split(_REPLICATE.sub("", label)) for label in plain]
    for label, parts in zip(labels, pieces, strict=True):
        if len(parts) == 1:
            raise InputError(f"{quoted(label)} holds no number. {_WAY_OUT}")
    shortest = min(map(len, pieces))
    varying = [at for at in range(1, shortest, 2) if len({float(p[at]) for p in pieces}) > 1]
    longest = max(range(len(pieces)), key=lambda n: len(pieces[n]))
    if len(varying) > 1 or len(pieces[longest]) > shortest:
        raise InputError(
            f"{quoted(labels[longest])} holds several numbers, and there is no telling which "
            f"counts first. {_WAY_OUT}"
        )
    at = varying[0] if varying else 1
    times = [float(parts[at]) for parts in pieces]
    before = ["".join(re.findall(r"[^\W_]+", parts[at - 1])[-1:]) for parts in pieces]
    after = ["".join(re.findall(r"[^\W_]+", parts[at + 1])) for parts in pieces]
    words = before
    if len(set(before)) == 1:
        # What follows may be a lineage, as in "32" and "64 PE", or a unit that we do not know.
        is_bare = any(time and not word for time, word in zip(times, after, strict=True))
        words = [""] if before[0] or is_bare else after
    kinds = {word for word, time in zip(words, times, strict=False) if word or time}
    if len(kinds) > 1 and not (words is after and _is_crossed(after, times)):
        first, second = (labels[words.index(word)] for word in sorted(kinds)[:2])
        raise InputError(f"{quoted(first)} and {quoted(second)} count different things. {_WAY_OUT}")
    return times


def _is_crossed(words: list[str], times: list[float]) -> bool:
    """Whether each word has every number, as treatments do in a time course."""
    count = len(set(times))
    return count > 2 and len(set(zip(words, times, strict=True))) == len(set(words)) * count
