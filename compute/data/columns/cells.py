"""Numbers, dates and blanks, as people write them."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from pandas.tseries.api import guess_datetime_format

from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.errors import counted, quoted

_BLANK_TEXT = ("", "NA", "N/A", "n/a", "NaN", "nan", "NaT", "NULL", "null", "#N/A", "<NA>", "\\N")
# Among words these could be values. Among numbers they can only mean "no number".
_BLANK_NUMBER = frozenset(
    {word.lower() for word in _BLANK_TEXT}
    | {"none", "nil", "missing", "unknown", "n.a.", "nd", "n.d.", "-nan", "?", ".", ".."}
    | {"-", "--", "–", "—", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
_DRESSING = r"^[$€£¥]\s?|\s?[$€£¥%]$"
_GROUPED = r"[1-9]\d{{0,2}}(?:[{}'’ ]\d{{2,3}})*[{}'’ ]\d{{3}}"
_SPELLINGS = {
    mark: rf"[+-]?(?:(?:(?:{_GROUPED.format(group, group)}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
    r"(?:[eE][+-]?\d+)?|(?i:inf|infinity))"
    for mark, group in ((".", ","), (",", "."))
}
_NUMBER = {mark: re.compile(pattern) for mark, pattern in _SPELLINGS.items()}
_WITH_UNIT = r"[-+]?[\d.,]*\d( [^\d\s]{1,8}[23]?|[kmµ]?g|[kcmµn]?m|m?s|m?[lL]|h|°[CF]?|[kMG]B|px)"
_CODE = r"0\d+"
# A step of a rating scale with its words: "1 - Not at all", "5 (Very much)".
_ANCHORED_STEP = r"^(-?\d{1,2})(?: ?[=:(]| [-–]|[-–.)] ) ?[^\W\d].*"
_MOST_STEPS = 11
_DATE = (
    r"(?:\d{1,4}[-/. ](?:\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{1,4}|[A-Za-z]{3,9}\.? \d{1,2},? \d{4})"
    r"(?:[T ].*)?"
)
# A column this full of numbers is a column of numbers, with a few slips.
_NUMERIC_SHARE = 0.8
_MOST_SPELLINGS = 500


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _BLANK_NUMBER


def is_number(cell: str) -> bool:
    bare = _bare(cell)
    return any(pattern.fullmatch(bare) for pattern in _NUMBER.values())


def is_code(cell: str) -> bool:
    """Digits whose leading zero would be lost in a number."""
    return re.fullmatch(_CODE, cell.strip()) is not None


def decimal_marks(cells: Iterable[str]) -> tuple[int, int, str | None]:
    """How many cells need a decimal point, how many a comma, and one that could be either."""
    points = commas = 0
    either = None
    for cell in cells:
        if "," in cell or "." in cell:
            point, comma = (bool(_NUMBER[mark].fullmatch(_bare(cell))) for mark in ".,")
            points += point and not comma
            commas += comma and not point
            if point and comma and (either is None or "," not in either):
                either = cell.strip()
    return points, commas, either


def typed(column: "pd.Series[str]", decimal: str, notes: list[str]) -> "pd.Series[Any]":
    """A column of text as numbers or dates if that is what it holds, else tidied."""
    text = clean_text(column)
    filled = text[text.notna() & ~text.str.lower().isin(_BLANK_NUMBER)]
    if filled.empty:
        return text
    unit = _shared_unit(filled)
    # pandas 2.2 removes all of a cell for an empty suffix.
    bare = filled.str.removesuffix(unit) if unit else _without_anchors(filled)
    for read in (_numbers(bare, decimal), _dates(filled, notes)):
        if read is not None:
            slips = filled[read.isna()]
            if len(slips):
                kind = "number" if types.is_numeric_dtype(read) else "date"
                notes.append(
                    f"{quoted(column.name)}: {counted(len(slips), 'cell')} without a {kind} "
                    f"counted as missing, first {quoted(slips.iloc[0])} "
                    f"in row {slips.index[0] + 1:,}."
                )
            if unit:
                notes.append(
                    f"{quoted(column.name)}: read as numbers, without {quoted(unit.strip())}."
                )
            return read.reindex(text.index)
    if 0.5 <= _share_of_numbers(filled) < _NUMERIC_SHARE:
        word = next(cell for cell in filled if not is_number(cell))
        notes.append(
            f"{quoted(column.name)} is kept as text: it mixes numbers with many cells such as "
            f"{quoted(word)}."
        )
    return _in_one_case(text, notes)


def tidy_words(column: "pd.Series[str]", notes: list[str]) -> "pd.Series[str]":
    return _in_one_case(clean_text(column), notes)


def clean_text(column: "pd.Series[str]") -> "pd.Series[str]":
    text = column.str.normalize("NFC").astype(TEXT).str.replace("\xa0", " ").str.strip()
    blank = text.isin(_BLANK_TEXT)
    others = text[~blank].dropna()
    if others.nunique() > 1 and others.str.fullmatch("[A-Z]{2,4}").all() and _has_pair(others):
        # Beside EU and AS, NA is a place.
        blank &= text != "NA"
    return text.mask(blank)


def as_text(column: "pd.Series[Any]") -> "pd.Series[str]":
    """Values as they are shown: 3 and not 3.0, a date without midnight, and nothing for a blank."""
    if types.is_float_dtype(column):
        spelling = "{:.7g}" if column.dtype == np.float32 else "{:.12g}"
        return column.map(spelling.format, na_action="ignore").astype(TEXT).fillna("")
    return column.astype(TEXT).fillna("")


def in_natural_order(labels: "pd.Index[str]") -> "pd.Index[str]":
    """A sort key that puts "day 2" before "Day 10"."""
    padded = (re.sub(r"\d+", lambda run: run[0].zfill(12), label) for label in labels)
    return pd.Index([label.casefold() for label in padded])


def _in_one_case(text: "pd.Series[str]", notes: list[str]) -> "pd.Series[str]":
    """Male, male and MALE are one category. Short codes, such as Aa and aa, stay apart."""
    counts = text.value_counts()
    if len(counts) > min(_MOST_SPELLINGS, len(text) / 2):
        return text
    commonest: dict[str, str] = {}
    changes = {}
    for spelling in map(str, counts.index):
        folded = spelling.casefold()
        usual = commonest.setdefault(folded, spelling)
        plain = {spelling, usual} & {folded, folded.upper(), folded.title(), folded.capitalize()}
        if usual != spelling and plain and (len(folded) > 2 or folded == "no"):
            changes[spelling] = usual
    for spelling, usual in list(changes.items())[:1]:
        notes.append(
            f"{quoted(text.name)}: spellings that differ only in letter case count as one, "
            f"such as {quoted(spelling)} and {quoted(usual)}."
        )
    return text.replace(changes) if changes else text


def _share_of_numbers(filled: "pd.Series[str]") -> float:
    return float(filled.iloc[:: max(1, len(filled) // 500)].map(is_number).mean())


def _has_pair(codes: "pd.Series[str]") -> bool:
    return bool((codes[codes != "NO"].str.len() == 2).any())


def _bare(cell: str) -> str:
    cell = cell.strip()
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if accounting := re.fullmatch(r"\(([^()-]*\d[^()]*)\)|([^-]*\d)-", cell):
        cell = f"-{accounting[1] or accounting[2]}"
    sign = "-" if cell.startswith("-") else ""
    return sign + re.sub(_DRESSING, "", cell.removeprefix(sign))


def _shared_unit(filled: "pd.Series[str]") -> str:
    """The " mm" of a column of "36.7 mm". Without a space it must be a well-known unit."""
    ending = re.fullmatch(_WITH_UNIT, filled.iloc[0])
    return ending[1] if ending and filled.str.endswith(ending[1]).mean() >= _NUMERIC_SHARE else ""


def _without_anchors(filled: "pd.Series[str]") -> "pd.Series[str]":
    """Of a rating scale, some of whose steps have words. If all have, it is a category."""
    if len(spellings := filled.unique()) > _MOST_STEPS:
        return filled
    steps = {spelling: re.sub(_ANCHORED_STEP, r"\1", spelling) for spelling in spellings}
    is_scale = all(re.fullmatch(r"-?\d{1,2}", step) for step in steps.values())
    is_mixed = any(step in steps for step in steps.values())
    return filled.replace(steps) if is_scale and is_mixed else filled


def _numbers(filled: "pd.Series[str]", decimal: str) -> "pd.Series[Any] | None":
    sample = filled.iloc[:: max(1, len(filled) // 500)]
    if _share_of_numbers(filled) < _NUMERIC_SHARE or filled.str.fullmatch(_CODE).any():
        return None
    points, commas, _ = decimal_marks(sample)
    mark = decimal if points == commas else "." if points > commas else ","
    plain = str.maketrans({**dict.fromkeys(",.'’ "), mark: "."})

    def number(cell: str) -> float:
        bare = _bare(cell)
        for reading, table in ((mark, plain), (".", {}), (",", {44: 46})):
            # A stray 1.5 among decimal commas, or the reverse, can be read only one way.
            if _NUMBER[reading].fullmatch(bare):
                try:
                    return float(bare.translate(table))
                except ValueError:
                    break
        return np.nan

    simple = filled.str.fullmatch(rf"-?[0-9]+(?:[{mark}][0-9]+)?(?:[eE][+-]?[0-9]+)?")
    numbers = pd.Series(np.nan, filled.index)
    numbers[simple] = filled[simple].str.replace(",", ".").astype("float64[pyarrow]").to_numpy()
    numbers[~simple] = filled[~simple].map(number).astype(np.float64)
    # Long whole numbers are ids, and a float would round them.
    too_long = filled.str.fullmatch(r"\d{16,}").all()
    return None if too_long else numbers


def _dates(filled: "pd.Series[str]", notes: list[str]) -> "pd.Series[Any] | None":
    dated = filled[filled.str.fullmatch(_DATE)]
    if len(dated) < _NUMERIC_SHARE * len(filled):
        return None
    first = dated.iloc[0]
    if re.match(r"\d{4}-\d\d-\d\d", first):
        spellings: set[str | None] = {"ISO8601"}
    else:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            orders = (False,) if re.match(r"\d{4}", first) else (False, True)
            spellings = {guess_datetime_format(first, dayfirst=order) for order in orders}
        if short_year := re.fullmatch(r"\d\d?([-/.])\d\d?\1\d\d", first):
            spellings = {
                short_year[1].join(order) for order in (("%m", "%d", "%y"), ("%d", "%m", "%y"))
            }
    readings = [
        pd.to_datetime(filled, format=spelling, errors="coerce", utc=True).dt.tz_localize(None)
        for spelling in spellings
        if spelling
    ]
    readings.sort(key=lambda dates: -dates.count())
    if not readings or readings[0].count() < _NUMERIC_SHARE * len(filled):
        return None
    best, other = readings[0], readings[-1]
    if best.count() == other.count() and not best.equals(other):
        notes.append(
            f"{quoted(filled.name)} is kept as text: a date such as "
            f"{quoted(filled[best != other].iloc[0])} could have the day or the month first. "
            "Write dates as 2024-01-31 to use them as dates."
        )
        return None
    return best
