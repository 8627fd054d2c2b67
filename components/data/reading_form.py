"""The controls for how a dataset's file is read. Each reads it again."""

from collections.abc import Iterable
from typing import Any

from dash import html

from mapcheck.components.common.elements import Element, element, select, tick
from mapcheck.compute.data.dataset import Dataset

_HEADERS = {None: "work it out", True: "first row has names", False: "no names"}
_ENCODINGS: dict[str | None, str] = {
    None: "Unicode or Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac_roman": "Mac Roman",
}
_SHEET_LABELS: dict[str | None, str] = {
    "npz": "Array",
    "safetensors": "Array",
    "10x": "Features",
    "fcs": "Values",
}


def reading_lines(dataset: Dataset) -> list[Element]:
    return [*_reading(dataset), *_reshaping(dataset)]


def form_line(label: str, control: Element, hint: str = "") -> Element:
    return element(
        "label", html.Span(label), control, html.Span(hint, className="hint") if hint else None
    )


def _reading(dataset: Dataset) -> list[Element]:
    about, reading = dataset.about, dataset.about.reading

    def pick(label: str, name: str, options: Iterable[tuple[Any, str]], chosen: Any) -> Element:
        return form_line(label, select(options, chosen, data_reading=name, data_key=name))

    if not dataset.files:
        return []
    lines = []
    if about.sheets:
        label = _SHEET_LABELS.get(about.format, "Sheet")
        lines.append(pick(label, "sheet", ((n, n) for n in about.sheets), about.sheets[0]))
    if about.format in ("text", "workbook"):
        lines.append(pick("Header", "header", _HEADERS.items(), reading.header))
    if about.format in ("text", "arff"):
        known = {reading.encoding: str(reading.encoding), **_ENCODINGS}
        lines.append(pick("Encoding", "encoding", known.items(), reading.encoding))
    turn = tick(reading.transpose, data_reading="transpose", data_key="transpose")
    return [*lines, form_line("Transpose", element("span", turn, "map the file’s columns"))]


def _reshaping(dataset: Dataset) -> list[Element]:
    """Which matrix of an AnnData is read, and whether a long table is pivoted."""
    about, lines = dataset.about, []
    if dataset.files and about.recorded:
        layers: dict[str | None, str] = {None: "as the file suggests"}
        layers |= {name: name for name in about.recorded.others}
        chosen = about.reading.layer and next(c.name for c in about.columns if c.role == "feature")
        layers |= {chosen: chosen} if chosen else {}
        lines.append(
            form_line(
                "Layer", select(layers.items(), chosen, data_reading="layer", data_key="layer")
            )
        )
    if dataset.files and (names := about.reading.pivot or about.long_table):
        ways = {(): "as it is", names: ", ".join(names)}
        if len(names) == 3:
            swapped = names[1], names[0], names[2]
            ways[swapped] = ", ".join(swapped)
        pivot = select(ways.items(), about.reading.pivot, data_reading="pivot", data_key="pivot")
        lines.append(form_line("Pivot", pivot, "By row, feature and value."))
    return lines
