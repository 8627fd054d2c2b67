"""A long list of rows, sorted and turned a page at a time through the link."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.row_preview import row_preview
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.reference import Reference

ROWS_OF_A_PAGE = 50


@dataclass(frozen=True, eq=False)
class ListColumn:
    heading: str
    keys: Ints | Floats
    """What it sorts by, for each row of the list."""
    cell: Callable[[Any], Any]
    """From a key."""
    is_amount: bool = False
    """Then the first click puts the largest first."""


@dataclass(frozen=True, eq=False)
class RowList:
    rows: Ints
    columns: Mapping[str, ListColumn]
    sort: str
    """A column's name, after a minus sign for the largest first. Ties keep the order of `rows`."""

    @classmethod
    def of(
        cls,
        reference: Reference,
        rows: Ints,
        columns: Mapping[str, ListColumn],
        asked: str,
        usual: str,
    ) -> "RowList":
        columns = {
            "row": ListColumn("Row", rows, lambda row: row_preview(reference, row)),
            **columns,
        }
        return cls(rows, columns, asked if asked.removeprefix("-") in columns else usual)

    @property
    def order(self) -> Ints:
        keys = self.columns[self.sort.removeprefix("-")].keys
        return np.argsort(-keys if self.sort.startswith("-") else keys, kind="stable")

    def drawn(self, page: str, selected: Ints, *actions: Element) -> list[Element]:
        last = (len(self.rows) - 1) // ROWS_OF_A_PAGE + 1
        number = min(max(int(page[:9]), 1), last) if page.isdecimal() else 1
        start = (number - 1) * ROWS_OF_A_PAGE
        places = self.order[start : start + ROWS_OF_A_PAGE]
        lines = [
            element(
                "tr",
                *(element("td", one.cell(one.keys[place].item())) for one in self.columns.values()),
                data_row=int(self.rows[place]),
                className="chosen" if is_selected else None,
            )
            for place, is_selected in zip(places, np.isin(self.rows[places], selected), strict=True)
        ]
        head = element("thead", element("tr", *map(self._heading, self.columns)))
        table = element("table", head, element("tbody", *lines), className="row-list")
        span = f"{start + 1:,} to {start + len(places):,} of {len(self.rows):,}"
        turns = [
            study_parts.button(
                label, {"page": str(to)}, className="button", name=name, disabled=not 0 < to <= last
            )
            for label, name, to in (("Previous", "back", number - 1), ("Next", "on", number + 1))
        ]
        select = study_parts.selecting("Select them all", self.rows, "button")
        pager = element("span", span, className="hint"), *(turns if last > 1 else ())
        return [element("div", select, *actions, *pager, className="next-steps list-bar"), table]

    def _heading(self, name: str) -> Element:
        column, is_falling = self.columns[name], self.sort.startswith("-")
        is_sorted = self.sort.removeprefix("-") == name
        will_fall = not is_falling if is_sorted else column.is_amount
        arrow = (" ↓" if is_falling else " ↑") if is_sorted else ""
        view = {"sort": f"-{name}" if will_fall else name, "page": ""}
        button = study_parts.button(column.heading + arrow, view, name=f"by-{name}")
        direction = "descending" if is_falling else "ascending"
        kind = "amount" if column.is_amount else name
        return element("th", button, aria_sort=is_sorted and direction, className=f"of-{kind}")
