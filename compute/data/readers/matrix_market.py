"""Matrix Market files."""

from io import BytesIO
from pathlib import Path

from scipy import io, sparse

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.readers.archives import start_of
from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.npy import from_sparse
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError


def read_mtx(path: Path) -> Table:
    """One that comes without the lists of its rows and columns."""
    if b"%metadata_json" in start_of(path):
        return from_sparse(matrix_in(path, turned=True)).noting(
            "This 10x matrix came without its barcodes and features, so its cells and genes have "
            "no names. Open the three files together."
        )
    return from_sparse(matrix_in(path, turned=False)).doubting(
        "A Matrix Market file does not say what its rows are. If they are genes and its columns "
        "are cells, open it together with its barcodes and features, or transpose it (--transpose)."
    )


def shape_of(path: Path) -> tuple[int, int]:
    with refusing_damage("Matrix Market"):
        return io.mminfo(path)[:2]  # type: ignore[no-any-return]


def matrix_in(path: Path, turned: bool, any_size: bool = False) -> Matrix:
    """`any_size` leaves the limits on rows and columns to a caller that will drop some."""
    with refusing_damage("Matrix Market"):
        rows, columns, entries, _, field, _ = io.mminfo(path)
        if field == "complex":
            raise InputError("The matrix holds complex numbers, not real ones.")
        height, width = (0, 0) if any_size else (columns, rows) if turned else (rows, columns)
        check_size(height, width, entries)
        if entries > path.stat().st_size:
            raise ValueError(f"it promises {entries:,} numbers")
        matrix = sparse.coo_array(io.mmread(_safe_to_parse(path)))
    return matrix.T if turned else matrix


def _safe_to_parse(path: Path) -> BytesIO:
    """SciPy crashes on a zero byte or an unended last line, and cuts fractions off "integers"."""
    safe = BytesIO()
    with path.open("rb") as stream:
        safe.write(stream.readline().replace(b"integer", b"real"))
        while chunk := stream.read(1 << 22):
            if b"\0" in chunk:
                raise ValueError("it holds bytes that are not text")
            safe.write(chunk)
    safe.write(b"\n")
    safe.seek(0)
    return safe
