"""Rows with their coordinates and errors, and markers, as CSV that a spreadsheet cannot run."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.data.expression import Expression
from mapcheck.compute.data.pandas_versions import TEXT, text_columns
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.table import unique_names
from mapcheck.compute.maps.fidelity.curves import Fidelity

NOT_FEATURES = (
    "Coordinates and island names are not stable features for a model: they change with the "
    "seed, the settings and every new row."
)
_LONGEST_REPEATED = 300
_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"
_CELLS_PER_PART = 100_000


def rows_as_table(
    reference: Reference,
    columns: list[str],
    maps: Mapping[str, tuple[Floats, Fidelity]],
    k: int,
    rows: Ints | slice = slice(None),
    results: Mapping[str, Matrix] | None = None,
) -> pd.DataFrame:
    """`row` counts the file's rows from 1. A user's column gives way where a name is taken.

    `reference` holds the choices, as a link spells them: in the first row only, if they are long.
    `results` are more columns of ours, with a value for each row in use.
    """
    positions = reference.positions[rows]
    ours: dict[str, Any] = {"row": positions + 1}
    for name, values in (results or {}).items():
        is_text = values.dtype == object
        ours[name] = (
            _defused(pd.Series(values[rows], dtype=TEXT)).array if is_text else values[rows]
        )
    for name, (coords, fidelity) in maps.items():
        errors = fidelity.row_errors(k)
        ours |= {f"{name}_{axis}": at for axis, at in zip("xyz", coords[rows].T, strict=False)}
        parts = errors.count, errors.false_penalty, errors.missing_penalty
        for label, part in zip(("errors", "false_penalty", "missing_penalty"), parts, strict=True):
            # Blank in rows that an estimate did not sample.
            column = pd.Series(part, errors.rows, "Int64").reindex(range(len(reference)))
            ours[f"{name}_{label}_k{k}"] = column.array[rows]
    theirs = reference.dataset.table[columns].iloc[positions].reset_index(drop=True)
    for name in text_columns(theirs):
        theirs[name] = _defused(theirs[name])
    names, _ = unique_names(["reference", *ours, *columns])
    theirs.columns = pd.Index(_defused(pd.Series(names[len(ours) + 1 :], dtype=TEXT)))
    found = pd.DataFrame(ours)
    table = pd.concat([found[["row"]], theirs, found.drop(columns="row")], axis=1)
    choices = reference.choices.query()
    repeats = len(table) if len(choices) <= _LONGEST_REPEATED else 1
    table["reference"] = pd.Series([choices] * repeats)
    return table


def rows_as_csv(
    reference: Reference,
    columns: list[str],
    maps: Mapping[str, tuple[Floats, Fidelity]],
    k: int,
    rows: Ints | slice = slice(None),
    results: Mapping[str, Matrix] | None = None,
) -> str:
    return "".join(csv_in_parts(rows_as_table(reference, columns, maps, k, rows, results)))


def csv_in_parts(table: pd.DataFrame) -> Iterator[str]:
    step = _CELLS_PER_PART // table.shape[1] + 1
    for first in range(0, max(len(table), 1), step):
        part = table.iloc[first : first + step]
        yield part.to_csv(index=False, header=not first, lineterminator="\n")


def markers_as_csv(genes: Expression, effects: Floats, means: Floats, shares: Floats | None) -> str:
    """Every gene, the strongest marker first. `means` and `shares` have a row for each side."""
    columns: dict[str, Any] = {genes.noun: _defused(pd.Series(genes.names, dtype=TEXT))}
    columns |= {"effect": effects, "mean": means[0], "mean_elsewhere": means[1]}
    if shares is not None:
        columns |= {"share": shares[0], "share_elsewhere": shares[1]}
    table = pd.DataFrame(columns).sort_values("effect", ascending=False, kind="stable")
    return table.to_csv(index=False, lineterminator="\n", float_format="%.5g")


def table_as_csv(table: pd.DataFrame) -> str:
    safe = table.copy()
    for name in safe.select_dtypes(exclude="number"):
        safe[name] = _defused(safe[name].astype(TEXT))
    safe.columns = pd.Index(_defused(pd.Series(safe.columns, dtype=TEXT)))
    return safe.to_csv(index=False, lineterminator="\n", float_format="%.6g")


def _defused(text: "pd.Series[str]") -> "pd.Series[str]":
    return text.str.replace(_FORMULA_START, r"'\1", regex=True)
