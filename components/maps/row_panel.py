"""What the side panel says of one row: what it is, and who its neighbours are."""

from typing import Any

from dash import html

from mapcheck.components.common.colouring import Colouring
from mapcheck.components.common.elements import element
from mapcheck.components.common.row_preview import picture, row_preview, with_matches
from mapcheck.components.maps.side_panel_parts import Maps, RowNames, kept_bars, table_of
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_search import pattern_for
from mapcheck.compute.data.row_texts import text_columns_of, texts_at
from mapcheck.compute.maps.fidelity.row_neighbours import Neighbourhood

_VALUES_LISTED = 40
_LONGEST_TEXT = 3000
_SIGNS = {"true": "●", "false": "✕", "missing": "○"}


def one_row(
    reference: Reference, maps: Maps, around: Neighbourhood, colouring: Colouring, search: str
) -> list[Any]:
    kinds = {name: around.kinds(name) for name in around.map_ranks}
    names = RowNames(reference, colouring)

    def rank_cell(name: str, place: int) -> html.Td:
        kind, rank = kinds[name][place], f"{around.map_ranks[name][place]:,}"
        if kind is None:
            return html.Td(rank, className="far")
        return html.Td(f"{rank} {_SIGNS[kind]}", className=kind, title=f"{kind} neighbour")

    lines, has_text = [], bool(text_columns_of(reference.dataset))
    for place, other in enumerate(around.others):
        ranks = [html.Td(f"{around.reference_ranks[place]:,}")]
        ranks += [rank_cell(name, place) for name in kinds]
        if has_text:
            # Beside the ranks, a text would have room for two words.
            words = html.Td(
                row_preview(reference, other, with_id=False),
                className="words",
                colSpan=len(ranks) + 1,
            )
            lines += [html.Tr([names.id_cell(other), *ranks], className="worded"), html.Tr(words)]
        else:
            lines.append(html.Tr([names.cell(other), *ranks]))
    key = [html.Span(f"{sign} {kind}", className=kind) for kind, sign in _SIGNS.items()]
    return [
        html.H2([names.swatch(around.row), reference.ids[around.row]]),
        *_contents(reference, around.row, search),
        _values(reference, around.row, colouring.name),
        html.P(f"Of its {around.k} nearest rows in the data:"),
        kept_bars(maps, {name: found.count("true") for name, found in kinds.items()}, around.k),
        html.Button("Zoom to its neighbours, or back", id="zoom-to-row", className="link"),
        html.P(["Rank from it", *key], className="kind-key"),
        table_of(["Row", "Data", *(maps[name].label for name in kinds)], lines, "neighbours"),
    ]


def _contents(reference: Reference, row: int, search: str) -> list[Any]:
    texts, found = texts_at(reference.dataset, reference.positions[row]), pattern_for(search)
    paragraphs = [
        element("p", *with_matches(text, _LONGEST_TEXT, found), className="row-text", title=column)
        for column, text in texts.items()
        if text != reference.ids[row]
    ]
    return [picture(reference, row, "large"), *paragraphs]


def _values(reference: Reference, row: int, first: str) -> html.Details:
    columns = list(
        dict.fromkeys(
            [
                *{first}.intersection(reference.dataset.table),
                *reference.annotations,
                *reference.having("feature"),
            ]
        )
    )
    position = reference.positions[row]
    table = reference.dataset.table
    values = {
        name: as_text(table[name].iloc[[position]]).iloc[0] or "(blank)"
        for name in columns[:_VALUES_LISTED]
    }
    lines = [
        html.Tr([html.Td(name, title=name), html.Td(value, title=value)])
        for name, value in values.items()
    ]
    if len(columns) > len(values):
        lines.append(html.Tr(html.Td(f"{len(columns) - len(values):,} more in the download")))
    heading = f"{first}: {values[first]}" if first in values else "Its values"
    return html.Details([html.Summary(heading), html.Table(html.Tbody(lines), className="values")])
