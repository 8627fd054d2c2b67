"""From a table as it was read to a dataset: its shape, its roles, and what its features are."""

from collections.abc import Collection, Sequence

from mapcheck.compute.data.columns.biology_names import are_genes, are_taxa
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.columns.suggestions import looks_transposed, what_rows_name
from mapcheck.compute.data.columns.truth_values import truth_columns
from mapcheck.compute.data.dataset import Column, Dataset, Description, Kind, Measures
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.pictures.picture_notes import notes_on_pictures
from mapcheck.compute.data.pictures.picture_roles import beside_pixels, naming_pictures
from mapcheck.compute.data.pictures.pixel_columns import pixels_in
from mapcheck.compute.data.preprocess.pivot import PivotedTable, long_layout, pivoted
from mapcheck.compute.data.preprocess.transpose import transposed
from mapcheck.compute.data.readers.anndata_entries import AnnDataTable
from mapcheck.compute.data.recipes.counts import with_row_totals
from mapcheck.compute.data.recipes.cytometry import kind_of_cytometry, with_instrument_aside
from mapcheck.compute.data.recipes.distance_tables import as_distances
from mapcheck.compute.data.recipes.other_columns import with_other_columns_aside
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, listed, quoted

_OF_CELLS = ("h5ad", "zarr", "10x")


def dataset_of(table: Table, name: str, kind: str | None, reading: Reading) -> Dataset:
    """`kind` is the file's format."""
    if reading.layer is not None and not isinstance(table, AnnDataTable):
        raise InputError(f"There is no layer {quoted(reading.layer)}: the data is no AnnData.")
    is_of_cells, measures = kind in _OF_CELLS or isinstance(table, AnnDataTable), ""
    pictures = table.pictures
    if reading.pivot:
        table = pivoted(table, reading.pivot)
    if reading.transpose:
        measures, table = what_rows_name(table, guess_roles(table)), transposed(table)
    if lost := [name for name in pictures if name not in table.pictures]:
        table = table.noting(
            f"The pictures in {listed(lost)} are left out, as the rows are others."
        )
    if not reading.distances:
        table = _with_pixels(table, is_of_cells)
    columns = _roles_in(table)
    if kind == "pictures":
        files = naming_pictures(columns[0], is_unique=True)
        columns = [files, *_with_features(columns[1:], (), "", "beside the pictures")]
    elif not is_of_cells:
        columns = beside_pixels(columns, table)
    may_be_distances = not (is_of_cells or table.pictures)
    if reading.distances is not False and (reading.distances or may_be_distances):
        square, distances = as_distances(table, columns, bool(reading.distances))
        table, columns = square, columns if square.frame is table.frame else guess_roles(square)
        if distances:
            columns = _with_features(columns, distances, "distances", "beside the distances")
            measures = "distances"
    is_as_saved = not (reading.transpose or reading.pivot or measures or table.pictures)
    long_table = long_layout(table, columns) if is_as_saved else ()
    about = Description(
        name=name,
        columns=tuple(columns),
        notes=(*table.notes, *notes_on_pictures(table.frame, table.pictures)),
        doubts=table.doubts,
        format=kind,
        reading=reading,
        sheets=table.sheets,
        looks_transposed=is_as_saved and not long_table and looks_transposed(table, columns),
        long_table=long_table,
        is_embedding=table.is_embedding,
        recorded=table.recorded if isinstance(table, AnnDataTable) else None,
    )
    dataset = Dataset(table.frame, about, table.vectors, pictures=table.pictures)
    if dataset.pixel_columns and not is_of_cells:
        return dataset
    if cytometry := not measures and kind_of_cytometry(dataset):
        return dataset.described(measures=cytometry, columns=with_instrument_aside(columns))
    dataset = dataset.described(measures=measures or _what_features_name(dataset, is_of_cells))
    if about.looks_transposed or measures == "distances":
        return dataset
    return with_row_totals(with_other_columns_aside(dataset))


def as_it_stands(table: Table, name: str, reading: Reading) -> Dataset:
    """Of a bare array, whose every column is a feature."""
    table = transposed(table) if reading.transpose else table
    table = table if reading.distances else _with_pixels(table)
    columns = guess_roles(table)
    columns = _with_features(columns, [column.name for column in columns], "in the array", "")
    about = Description(name=name, columns=tuple(columns), notes=table.notes, reading=reading)
    return Dataset(table.frame, about, table.vectors, pictures=table.pictures)


def _with_pixels(table: Table, is_of_cells: bool = False) -> Table:
    if not is_of_cells:
        return table.with_pictures(pixels_in(table))
    entries = {name: one for name, one in table.vectors.items() if name.startswith("obsm/")}
    return table.with_pictures(pixels_in(Table(table.frame[[]], vectors=entries)))


def _roles_in(table: Table) -> list[Column]:
    columns = guess_roles(table)
    if isinstance(table, AnnDataTable) and table.main:
        reason = f"vectors of {table.vectors[table.main].width:,} numbers"
        return _with_features(columns, [table.main], reason, "in obs")
    if isinstance(table, PivotedTable):
        values = table.frame.columns[-table.width :]
        role = "id" if table.frame.iloc[:, 0].is_unique else "annotation"
        row = columns[0].model_copy(update={"role": role, "reason": "names the rows of the pivot"})
        return _with_features([row, *columns[1:]], list(values), "pivoted", "beside the pivot")
    if truths := truth_columns(table.frame, columns):
        return _with_features(columns, truths, "True or False", "beside the bits", "category")
    return columns


def _with_features(
    columns: Sequence[Column],
    names: Collection[str],
    reason: str,
    of_the_others: str,
    kind: Kind = "number",
) -> list[Column]:
    """These and no others."""
    wanted = set(names)

    def settled(column: Column) -> Column:
        is_vector = column.kind == "vector"
        if column.name in wanted:
            own = "vector" if is_vector else kind
            return column.model_copy(update={"kind": own, "role": "feature", "reason": reason})
        if column.role != "feature":
            return column
        role, why = ("ignored", "other vectors") if is_vector else ("annotation", of_the_others)
        return column.model_copy(update={"role": role, "reason": why})

    return list(map(settled, columns))


def _what_features_name(dataset: Dataset, is_of_cells: bool) -> Measures:
    names: Sequence[str] = [c.name for c in dataset.about.columns if c.role == "feature"]
    if len(names) == 1 and names[0] in dataset.vectors:
        is_of_cells &= not names[0].startswith("obsm/")
        names = dataset.vectors[names[0]].parts
    heading = next(iter(",".join(dataset.about.reading.pivot).split(",")[-2:]), "")
    if are_taxa(names, heading):
        return "taxa"
    return "genes" if is_of_cells or are_genes(names, heading) else ""
