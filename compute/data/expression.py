"""The genes of a dataset, which explain its groups whether or not they are the features."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.data.columns.coordinates import anonymous_among
from mapcheck.compute.data.columns.gene_columns import genes_among_annotations
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.readers.dispatch import read_file
from mapcheck.compute.data.sources import Source, in_memory
from mapcheck.compute.data.table import unique_names
from mapcheck.compute.errors import InputError

Scale = Literal["counts", "amounts", "logged", "centred"]

_PER = 10_000
_VALUES_SAMPLED = 200_000
# No logarithm of an amount is so large.
_LARGEST_LOGGED = 50
# Each may be as large as a whole file.
_MOST_HELD = 2
_OF_LEVELS = re.compile(r"log|norm|count|data", re.IGNORECASE)
_OF_VELOCITY = re.compile(r"ambiguous|unspliced|velocity|/(Ms|Mu|fit_\w+)$")
_known: WeakKeyDictionary[Dataset, "Expression | None"] = WeakKeyDictionary()
_reading = threading.Lock()


@dataclass(frozen=True, eq=False)
class Expression:
    values: Matrix
    """As stored: a row for each of the dataset's, dense or CSR."""
    names: tuple[str, ...]
    source: str
    noun: Literal["gene", "taxon"] = "gene"

    @cached_property
    def scale(self) -> Scale:
        stored = self.values.data if sparse.issparse(self.values) else self.values
        per_row = max(1, stored.size // max(1, len(stored)))
        some = np.ravel(stored[:: 1 + len(stored) * per_row // _VALUES_SAMPLED])
        some = some[np.isfinite(some)]
        if (some < 0).any():
            return "centred"
        if (some == some.round()).all():
            return "counts"
        return "amounts" if some.max() > _LARGEST_LOGGED else "logged"

    @property
    def units(self) -> str:
        return {
            "counts": f"log(1 + counts per {_PER:,}) of {self.source}",
            "amounts": f"log(1 + x) of {self.source}",
        }.get(self.scale, f"the values in {self.source}")

    @property
    def has_zeros(self) -> bool:
        """Whether zero means that a gene was not detected, as it does not once it is centred."""
        return self.scale != "centred"

    def block(self, positions: Ints) -> Matrix:
        """Some rows, in `units`. A sparse matrix stays sparse."""
        rows = self.values[positions].astype(np.float64, copy=False)
        stored = rows.data if sparse.issparse(rows) else rows
        if self.scale == "counts":
            factors = self._factors[positions]
            is_sparse = sparse.issparse(rows)
            stored *= np.repeat(factors, np.diff(rows.indptr)) if is_sparse else factors[:, None]
        if self.scale in ("counts", "amounts"):
            np.log1p(stored.clip(0), out=stored)
        return rows

    def of_one(self, name: str) -> Floats:
        """For every row, in `units`."""
        values = self.values[:, [self.places[name]]]
        values = (values.toarray() if sparse.issparse(values) else values)[:, 0].astype(float)
        if self.scale == "counts":
            values *= self._factors
        return np.log1p(values.clip(0)) if self.scale in ("counts", "amounts") else values  # type: ignore[no-any-return]

    def matching(self, typed: str, most: int) -> list[str]:
        """In any letter case: the very name, then those that start with it, then the others."""
        wanted = typed.strip().casefold()
        found = [(name.find(wanted), len(name), n) for n, name in enumerate(self._folded)]
        ranked = sorted((start > 0, length, n) for start, length, n in found if start >= 0)
        return [self.names[n] for *_, n in ranked[:most]]

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    @cached_property
    def _folded(self) -> list[str]:
        return [name.casefold() for name in self.names]

    @cached_property
    def _factors(self) -> Floats:
        is_sparse = sparse.issparse(self.values)
        totals = self.values.sum(axis=1) if is_sparse else np.nansum(self.values, axis=1)
        return np.asarray(_PER / np.where(totals > 0, totals, np.inf), float)


def may_have_genes(dataset: Dataset) -> bool:
    """Quick, as it reads no file."""
    is_measured = dataset.about.measures in ("genes", "taxa")
    return is_measured or bool(_entries_of(dataset) or genes_among_annotations(dataset))


def expression_of(dataset: Dataset) -> Expression | None:
    """An AnnData's matrix that was too large to be read unasked is read now."""
    if not may_have_genes(dataset):
        return None
    with _reading:
        if dataset not in _known:
            for held in list(_known)[: 1 - _MOST_HELD]:
                _known.pop(held, None)
            _known[dataset] = _best_among(_candidates(dataset))
        return _known[dataset]


def genes_with(dataset: Dataset, name: str) -> Expression | None:
    genes = expression_of(dataset)
    return genes if genes and name in genes.places else None


def is_a_column_or_gene(dataset: Dataset, name: str) -> bool:
    return name in dataset.table or genes_with(dataset, name) is not None


def _best_among(candidates: Iterator[Expression]) -> Expression | None:
    """Scaling X hides which cells express a gene, so scanpy users keep the values in raw."""
    centred = None
    for one in candidates:
        if one.has_zeros:
            return one
        centred = centred or one
    return centred


def _entries_of(dataset: Dataset) -> list[str]:
    about = dataset.about
    if not about.recorded or about.reading.transpose or about.reading.pivot:
        return []
    entries = [name for name in about.recorded.others if not name.startswith("obsm/")]
    features = {column.name for column in about.columns if column.role == "feature"}
    entries = [name for name in entries if name in features or not _OF_VELOCITY.search(name)]
    entries.sort(key=lambda n: (n not in features, n != "X", n != "raw", not _OF_LEVELS.search(n)))
    return [name for name in entries if name in dataset.vectors or _source_of(dataset) is not None]


def _candidates(dataset: Dataset) -> Iterator[Expression]:
    if entries := _entries_of(dataset):
        for name in entries:
            yield from _from_entry(dataset, name)
        return
    if dataset.about.measures not in ("genes", "taxa"):
        beside = genes_among_annotations(dataset)
        yield Expression(dataset.table[list(beside)].to_numpy(), beside, "the annotations")
        return
    noun: Literal["gene", "taxon"] = "taxon" if dataset.about.measures == "taxa" else "gene"
    features = [c for c in dataset.about.columns if c.role == "feature"]
    if features and features[0].kind == "vector":
        vectors = dataset.vectors[features[0].name]
        if _are_named(vectors.parts):
            yield Expression(vectors.values, _unique(vectors.parts), features[0].name, noun)
    elif _are_named(names := [column.name for column in features if column.kind == "number"]):
        yield Expression(dataset.table[names].to_numpy(), tuple(names), "the table", noun)


def _from_entry(dataset: Dataset, name: str) -> Iterator[Expression]:
    vectors = dataset.vectors.get(name)
    if vectors is None:
        source, reading = _source_of(dataset), Reading(layer=name, only_entries=True)
        try:
            is_stored = isinstance(source, File)
            table = read_file(source, reading)[0] if is_stored else in_memory(source, reading)
        except InputError:
            # Past the limit on size, or the file has gone: the next entry may do.
            return
        vectors = table.vectors.get(name) if len(table.frame) == len(dataset.table) else None
    if vectors and _are_named(vectors.parts):
        symbols = dataset.about.recorded.symbols if dataset.about.recorded else {}
        names = [symbols.get(id, id) for id in vectors.parts]
        # A colour is asked for by name, so no gene may have a column's.
        names = [f"{one} (gene)" if one in dataset.table else one for one in names]
        yield Expression(vectors.values, _unique(names), name)


def _source_of(dataset: Dataset) -> Source:
    return dataset.files[0] if dataset.files else dataset.source


def _are_named(names: Sequence[str]) -> bool:
    return bool(names) and 2 * len(anonymous_among(names)) < len(names)


def _unique(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(unique_names(names)[0])
