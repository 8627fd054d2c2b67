"""The files of Stata, SPSS and SAS."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.readers.archives import start_of
from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.formats import SAS_TRANSPORT, Format
from mapcheck.compute.data.size_limits import check_size, most_numbers, most_rows
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import listed

_PROGRAMS = {"stata": "Stata", "spss": "SPSS", "sas": "SAS"}
_FEWEST_LABELLED = 0.75
_NO_ANSWER = re.compile(
    r"\W*(refus(al|ed)|do ?n.?t know|do not know|dk|no (answer|response)|missing|prefer not"
    r"|not (applicable|answered|asked|ascertained|stated)|inapplicable|n/a|declined|skipped)\b",
    re.IGNORECASE,
)


def read_statistical(path: Path, kind: Format, encoding: str | None) -> Table:
    """Values that the file declares to be missing are read as blanks."""
    import pyreadstat

    is_transport = start_of(path).startswith(SAS_TRANSPORT)
    readers: dict[str, Any] = {
        "stata": pyreadstat.read_dta,
        "spss": pyreadstat.read_sav,
        "sas": pyreadstat.read_xport if is_transport else pyreadstat.read_sas7bdat,
    }
    with refusing_damage(_PROGRAMS[kind]):
        _, about = readers[kind](path, metadataonly=True, encoding=encoding)
        check_size(about.number_rows or 0, about.number_columns)
        # Some files do not declare their rows.
        most = min(most_rows(), most_numbers() // max(1, about.number_columns)) + 1
        frame, about = readers[kind](
            path,
            encoding=encoding,
            dates_as_pandas_datetime=True,
            row_limit=0 if about.number_rows else most,
        )
    partly, unanswered = [], {}
    for name, labels in about.variable_value_labels.items():
        codes = [code for code, label in labels.items() if _NO_ANSWER.match(label.strip())]
        if (is_blank := frame[name].isin(codes)).any():
            unanswered[name] = labels[frame[name][is_blank].iloc[0]]
            frame[name] = frame[name].mask(is_blank)
        ordered = about.variable_measure.get(name) != "nominal"
        if (categories := _labelled(frame[name], labels, ordered)) is not None:
            frame[name] = categories
        elif frame[name].isin(labels).any():
            partly.append(name)
    notes = []
    if unanswered:
        notes.append(
            f"Codes with labels such as {listed(dict.fromkeys(unanswered.values()), 3)} count as "
            f"missing, in {listed(unanswered)}."
        )
    if partly:
        notes.append(
            f"Kept as numbers, as only some of their values have labels: {listed(partly)}."
        )
    return Table.from_frame(frame).noting(*notes)


def _labelled(column: "pd.Series[Any]", labels: dict[Any, str], ordered: bool) -> Any:
    """None where labels only mark some amounts, such as the ends of a scale."""
    codes = column.dropna().drop_duplicates().sort_values()
    if not codes.isin(labels).mean() >= _FEWEST_LABELLED:
        return None
    words = {
        code: labels.get(code) or text for code, text in zip(codes, as_text(codes), strict=True)
    }
    return pd.Categorical(column.map(words), list(dict.fromkeys(words.values())), ordered)
