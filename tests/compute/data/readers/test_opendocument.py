import zipfile

import pandas as pd
import pytest

import mapcheck

SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)
COVERED = "<table:covered-table-cell/>"


def cell(value, attributes=""):
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    text = f"<text:p>{value}</text:p>"
    return f"<table:table-cell office:value-type={kind} {attributes}>{text}</table:table-cell>"


def sheet(name, frame, merged=None):
    """It starts at C4, after empty rows and cells that are each stored once, with a count."""
    columns = {column: [cell(column), *map(cell, frame[column])] for column in frame}
    for top in range(0, len(frame) if merged else 0, 10):
        first = cell(frame[merged][top], 'table:number-rows-spanned="10"')
        columns[merged][top + 1 : top + 11] = [first, *[COVERED] * 9]
    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [f'<table:table-row table:number-rows-repeated="3">{margin}</table:table-row>']
    for cells in zip(*columns.values(), strict=True):
        rows.append(f"<table:table-row>{margin}{''.join(cells)}</table:table-row>")
    return f'<table:table table:name="{name}">{"".join(rows)}</table:table>'


def saved(path, *sheets):
    body = f"<office:body><office:spreadsheet>{''.join(sheets)}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml", f"<office:document-content {SPACES}>{body}</office:document-content>"
        )
    return path


def test_a_spreadsheet_gives_the_same_table_as_a_csv(blobs, tmp_path):
    blobs.to_csv(tmp_path / "t.csv", index=False)
    tables = [
        mapcheck.load(path).dataset.table
        for path in (tmp_path / "t.csv", saved(tmp_path / "t.ods", sheet("Trees", blobs)))
    ]
    pd.testing.assert_frame_equal(*tables)


def test_a_merged_cell_belongs_to_each_of_its_rows_and_to_its_own_sheet(blobs, tmp_path):
    plots = [f"plot {row // 10}" for row in range(len(blobs))]
    sides = ["north", "south"] * (len(blobs) // 2)
    path = saved(
        tmp_path / "t.ods",
        sheet("Before", blobs.assign(place=sides)),
        sheet("Merged", blobs.assign(place=plots), merged="place"),
        sheet("After", blobs.assign(place=sides)),
    )
    for name, places in {"Before": sides, "Merged": plots, "After": sides}.items():
        assert list(mapcheck.load(path, sheet=name).dataset.table["place"]) == places


def test_a_span_that_is_too_long_ends_at_the_next_value(blobs, tmp_path):
    plots = [f"plot {row // 10}" for row in range(len(blobs))]
    as_pandas_writes = (
        sheet("Trees", blobs.assign(place=plots), merged="place")
        .replace('rows-spanned="10"', 'rows-spanned="35" table:number-columns-spanned="0"')
        .replace(COVERED, "<table:table-cell/>")
    )
    found = mapcheck.load(saved(tmp_path / "t.ods", as_pandas_writes))
    assert list(found.dataset.table["place"]) == plots


def test_a_span_that_is_no_number_is_refused(blobs, tmp_path):
    damaged = sheet("Trees", blobs, merged="kind").replace('spanned="10"', 'spanned="ten"')
    with pytest.raises(mapcheck.InputError, match="OpenDocument file is damaged"):
        mapcheck.load(saved(tmp_path / "t.ods", damaged))
