"""A row as its owner would know it."""

from mapcheck.components.common.elements import Element, element
from mapcheck.compute.data.reference import Reference


def row_preview(reference: Reference, row: int) -> Element:
    """A button that selects the row. `row` is its place in the reference."""
    return element("button", reference.ids[row], data_row=int(row))
