"""The data that a card rests on: its hash, where to find it again, and how it travels."""

import base64
import hashlib
import io
import os
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import chain, product, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.claims.card import Card, Source
from mapcheck.compute.claims.card_embedding import Asked, embedded_again
from mapcheck.compute.data.annotating import annotate, read_annotations
from mapcheck.compute.data.columns.join_ids import COLUMNS_TRIED, IDS_TRIED, ids_of
from mapcheck.compute.data.columns.join_key_search import BY_POSITION
from mapcheck.compute.data.dataset import Dataset, Description, File
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.file_hashes import check_whole
from mapcheck.compute.data.load_options import Joining, Reading
from mapcheck.compute.data.loading import read_dataset
from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.readers.anndata_entries import EVERY_ENTRY
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.size_limits import check_bytes
from mapcheck.compute.errors import InputError, listed
from mapcheck.compute.storage.serialise import packed, unpacked
from mapcheck.compute.storage.workspace import Workspace


def hash_of(dataset: Dataset) -> str:
    """Of the names and values, whatever file they came from. A column that we added is no part."""
    table = dataset.table.drop(columns=dataset.about.totals or [])
    added = dataset.about.embedded and dataset.about.embedded.vectors
    own = {name: vectors for name, vectors in dataset.vectors.items() if name != added}
    digest = hashlib.sha256()
    digest.update("\0".join([*table.columns, *own]).encode())
    numbers = table.select_dtypes("number")
    digest.update(np.nan_to_num(numbers.to_numpy("<f8"), nan=-1e308).tobytes())
    for name in table.columns.difference(numbers.columns, sort=False):
        digest.update("\0".join(pd.Series(table[name], dtype=TEXT).fillna("")).encode())
    for values in (vectors.values for vectors in own.values()):
        is_sparse = sparse.issparse(values)
        for part in (values.data, values.indices, values.indptr) if is_sparse else (values,):
            digest.update(np.ascontiguousarray(part).data)
    return digest.hexdigest()


def is_data_of(card: Card, dataset: Dataset) -> bool:
    """The same values, embedded alike if at all."""
    embedded = dataset.about.embedded
    is_alike = card.data.embedding == (embedded.identity if embedded else None)
    return is_alike and hash_of(dataset) == card.data.hash


def sources_of(files: Iterable[File], with_paths: bool) -> tuple[Source, ...]:
    def source(file: File) -> Source:
        check_whole(file)
        path = str(file.path.resolve()) if with_paths else None
        return Source(name=file.name, sha256=_sha256_of(file.path), path=path)

    return tuple(map(source, files))


def _sha256_of(path: Path) -> str:
    """That of a folder is of its members' names and hashes."""
    if path.is_dir():
        members = (
            f"{member.name} {_sha256_of(member)}"
            for member in sorted(path.iterdir())
            if member.is_file() or not member.is_symlink()
        )
        return hashlib.sha256(os.fsencode("\n".join(members))).hexdigest()
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def stored(workspace: Workspace, name: str) -> Dataset:
    return EXAMPLES[name].load() if name in EXAMPLES else workspace.dataset(name)


def in_workspace(workspace: Workspace, card: Card) -> tuple[str, Dataset] | None:
    """The very same values, under any id."""
    others = [entry.id for entry in workspace.datasets() if entry.name == card.data.name]
    with suppress(InputError):
        others += [e.id for e in workspace.datasets() if _is_from(workspace, e.id, card)]
    for name in dict.fromkeys([card.data.dataset, *others]):
        with suppress(InputError):
            # An example is made afresh, and its last digits can differ between processors.
            if is_data_of(card, dataset := stored(workspace, name)) or name in EXAMPLES:
                return name, dataset
    return None


def in_files(card: Card, folder: Path, asked: Asked | None = None) -> Dataset | None:
    """Where the card says, or else beside it. They may have changed since."""
    paths = _paths_of(card, folder)
    return embedded_again(read(card, *paths), card, folder, asked) if paths else None


def are_files_unchanged(card: Card, folder: Path) -> bool:
    hashes = [source.sha256 for source in card.data.files]
    return bool(hashes) and hashes == list(map(_sha256_of, _paths_of(card, folder)))


def _paths_of(card: Card, folder: Path) -> list[Path]:
    """None unless all are there."""
    paths = []
    for source in card.data.files:
        places = [folder / name for name in (source.path, Path(source.name).name) if name]
        paths += [place for place in places if place.exists()][:1]
    return paths if len(paths) == len(card.data.files) else []


def reading_again(dataset: Dataset) -> Reading:
    """How to get the same values from its file, whatever would be left unread that day."""
    added = dataset.about.embedded and dataset.about.embedded.vectors
    entries = tuple(n for n in dataset.vectors if n != added) if dataset.about.recorded else ()
    return _without_model(dataset.about.reading).model_copy(
        update={"entries": entries, "only_entries": bool(entries)}
    )


def _without_model(reading: Reading) -> Reading:
    """It may be a path on the server. `Embedded` has the model's name."""
    return reading.model_copy(update={"model": None})


def read(card: Card, data: Path | None, *annotations: Path | None) -> Dataset:
    # A card from before format 4 names no entries, and rests on all of them.
    entries = card.data.reading.entries or (EVERY_ENTRY,)
    dataset = read_dataset(data, card.data.reading.model_copy(update={"entries": entries}))
    if len(annotations) == 1 and (
        earlier := _with_the_cards_key(dataset, card, data, *annotations)
    ):
        return earlier
    if not card.data.joinings:
        return _joined_as_before(dataset, card, annotations)
    # A join with no file of its own is of another sheet of the data's.
    sheets = [data for joining in card.data.joinings[len(annotations) :] if joining.sheet]
    joinings = chain(card.data.joinings, repeat(Joining()))
    for path, joining in zip((*annotations, *sheets), joinings, strict=False):
        dataset = annotate(dataset, path, joining)
    return dataset


def _with_the_cards_key(
    dataset: Dataset, card: Card, data: Path | None, annotations: Path | None
) -> Dataset | None:
    """A card does not name a key that was found for it, and another may be found today."""
    joining, *others = card.data.joinings or (Joining(),)
    hashes = (_sha256_of(path) for path in (data, annotations) if path)
    if joining.on or others or list(hashes) != [source.sha256 for source in card.data.files]:
        return None
    theirs = read_annotations(dataset, annotations, joining.sheet).frame.columns[:COLUMNS_TRIED]
    pairs = [(f"{a}={b}",) for a, b in product(ids_of(dataset)[:IDS_TRIED], theirs)]
    for on in ((), (BY_POSITION,), *pairs):
        with suppress(InputError):
            joined = annotate(dataset, annotations, joining.model_copy(update={"on": on}))
            if hash_of(joined) == card.data.hash:
                return joined
    return None


def _joined_as_before(dataset: Dataset, card: Card, paths: Sequence[Path | None]) -> Dataset:
    """An older card does not say how. It may rest on a join by position that is not made today."""
    with suppress(InputError):
        by_position = reduce(partial(annotate, joining=Joining(on=(BY_POSITION,))), paths, dataset)
        if paths and hash_of(by_position) == card.data.hash:
            return by_position
    return reduce(annotate, paths, dataset)


def reference_on(dataset: Dataset, card: Card) -> Reference:
    """With the card's features and no others, whatever would be guessed today."""
    choices, features = card.reference.choices, card.reference.features
    present = {*dataset.table.columns, *dataset.vectors}
    if lacking := [name for name in features if name not in present]:
        raise InputError(
            f"The card's reference has the features {listed(lacking)}; the data has not."
        )
    if [c.name for c in dataset.columns(choices) if c.role == "feature"] != list(features):
        choices = choices.but(features=features, categories=False)
    if lacking := [name for name in card.map_spec.columns if name not in present]:
        raise InputError(f"The card's map has the columns {listed(lacking)}; the data has not.")
    roles = {name: role for name, role in choices.roles.items() if name in present}
    first_map = choices.map if set(choices.map) <= present else ()
    more_maps = [columns for columns in choices.more_maps if set(columns) <= present]
    return build_reference(dataset, choices.but(roles=roles, map=first_map, more_maps=more_maps))


def as_contents(dataset: Dataset) -> dict[str, Any]:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **packed(dataset))
    values = base64.b64encode(buffer.getbuffer()).decode()
    about = dataset.described(reading=_without_model(dataset.about.reading)).about
    return {"about": about.model_dump(mode="json"), "npz": values}


def from_contents(contents: Any, card: Card) -> Dataset:
    try:
        with np.load(io.BytesIO(base64.b64decode(contents["npz"])), allow_pickle=False) as arrays:
            check_bytes(sum(entry.file_size for entry in arrays.zip.infolist()))
            dataset = unpacked(arrays, Description.model_validate(contents["about"]))
        if is_data_of(card, dataset) or card.data.dataset in EXAMPLES:
            return dataset
    except InputError:
        raise
    except (OSError, LookupError, TypeError, ValueError, EOFError, zipfile.BadZipFile):
        pass
    raise InputError("The data inside this card is damaged. Export the card again.")


def _is_from(workspace: Workspace, name: str, card: Card) -> bool:
    ids = [file.path.name for file in workspace.files_of(name)]
    return bool(ids) and ids == [source.sha256[:16] for source in card.data.files]
