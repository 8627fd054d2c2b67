"""Every pair's boundary, as a matrix in which each continuum is a block."""

from typing import Any

from dash import html

from mapcheck.components.common.verdict_marks import SIGNS, key
from mapcheck.components.islands.island_detail import ChosenIsland, sets
from mapcheck.compute.evidence.islands.island_report import Report

_LONGEST_COLUMN_NAME = 3


def pair_matrix(report: Report, focus: ChosenIsland) -> html.Div:
    names = report.names_by_continuum
    pairs = {frozenset((pair.a, pair.b)): pair for pair in report.pairs}
    # Long names would not fit over the columns, so there the rows are numbered.
    is_numbered = max(map(len, names)) > _LONGEST_COLUMN_NAME
    short = [str(n + 1) for n in range(len(names))] if is_numbered else names
    cells: list[Any] = [
        html.Span(),
        *(html.Span(s, title=n) for s, n in zip(short, names, strict=True)),
    ]
    for row, number in zip(names, short, strict=True):
        label: Any = [html.Span(number, className="hint"), row] if is_numbered else row
        cells.append(html.Span(label, className="row-name", title=row))
        for column in names:
            if (pair := pairs.get(frozenset((row, column)))) is None:
                cells.append(html.Span())
                continue
            chosen = " chosen" if pair is focus.pair else ""
            cells.append(
                html.Button(
                    SIGNS[pair.boundary],
                    className=f"mark {pair.boundary}{chosen}",
                    title=pair.summary,
                    **sets(island=row, against=column),
                )
            )
    columns = f"fit-content(40%) repeat({len(names)}, minmax(0, 1.7rem))"
    grid = html.Div(cells, className="pair-matrix", style={"gridTemplateColumns": columns})
    return html.Div([key(), grid], className="pairs")
