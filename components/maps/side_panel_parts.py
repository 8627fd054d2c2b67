"""What the side panel shows alike of one row and of a group."""

from collections.abc import Mapping, Sequence

from dash import html

from mapcheck.components.common.colouring import Colouring
from mapcheck.components.common.legend import data, swatch
from mapcheck.components.common.row_preview import row_preview
from mapcheck.components.common.theme import in_either_theme
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import can_be_seen
from mapcheck.compute.maps.map_spec import MapSpec

Maps = Mapping[str, MapSpec]

_END_OF_AN_ID = 4


class RowNames:
    def __init__(self, reference: Reference, colouring: Colouring) -> None:
        self._reference, self._ids, self._colouring = reference, reference.ids, colouring

    def swatch(self, row: int) -> html.Span:
        return swatch(self._colouring.palette[self._colouring.codes[row]])

    def cell(self, row: int) -> html.Td:
        """With its text or its picture."""
        if can_be_seen(self._reference.dataset):
            return html.Td(row_preview(self._reference, row, mark=self.swatch(row)))
        return self.id_cell(row)

    def id_cell(self, row: int) -> html.Td:
        label = self._colouring.labels.get(int(self._colouring.codes[row]))
        title = f"{self._ids[row]}: {label}" if label else self._ids[row]
        # Ids mostly differ at their ends, so a narrow cell cuts the middle.
        start, end = self._ids[row][:-_END_OF_AN_ID], self._ids[row][-_END_OF_AN_ID:]
        parts = [self.swatch(row), html.Span(start), html.Span(end)]
        named = {"aria-label": self._ids[row], **data(row=row)}
        return html.Td(html.Button(parts, className="row-id-parts", title=title, **named))


def kept_bars(maps: Maps, kept: Mapping[str, float], k: int) -> html.Div:
    return html.Div(
        [
            part
            for name, value in kept.items()
            for part in (
                html.Span(f"{maps[name].label} keeps", title=maps[name].label),
                html.Div(
                    html.Div(
                        style={
                            "width": f"{value / k:.1%}",
                            "background": in_either_theme(maps[name]),
                        }
                    )
                ),
                html.B(str(value) if isinstance(value, int) else f"{value:.1f}"),
            )
        ],
        className="bars",
    )


def table_of(headings: Sequence[str], lines: list[html.Tr], kind: str) -> html.Table:
    head = html.Thead(html.Tr([html.Th(heading, title=heading) for heading in headings]))
    return html.Table([head, html.Tbody(lines)], className=kind)
