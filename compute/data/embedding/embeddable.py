"""Which columns can be embedded, and when that is what a file is for."""

import shlex
from collections.abc import Iterable

from mapcheck.compute.data.columns.prose import prose_columns
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.embedding.embedded import Embedded, Medium
from mapcheck.compute.data.pandas_versions import is_text
from mapcheck.compute.errors import InputError, listed, quoted

_WORDS: dict[str, Medium] = {"text": "text", "pictures": "pictures", "images": "pictures"}
# Beside text or pictures, so many are still little else.
_MOST_NUMBERS, _MOST_CATEGORIES = 2, 3
_FEWEST_SPACES_IN_A_SENTENCE = 3
_ROWS_LOOKED_AT = 500


def embeddable(dataset: Dataset) -> dict[str, Medium]:
    """The likeliest first."""
    found: dict[str, Medium] = dict.fromkeys(dataset.pictures, "pictures")
    for name in (*prose_columns(dataset), *_repeated_sentences(dataset)):
        found.setdefault(name, "text")
    return found


def column_meant(dataset: Dataset, given: str) -> tuple[str, Medium]:
    """By its name, or else by the word "text", "pictures" or "images"."""
    names = [*dataset.pictures, *dataset.table.columns, *dataset.vectors]
    folded = " ".join(given.split()).casefold()
    name = given if given in names else next((n for n in names if n.casefold() == folded), None)
    if name in dataset.pictures:
        return str(name), "pictures"
    medium, offered = _WORDS.get(folded), embeddable(dataset)
    # A column called images holds their paths, which nobody means to embed as words.
    if name in dataset.table and is_text(dataset.table[name].dtype) and medium != "pictures":
        return str(name), "text"
    if meant := [column for column in offered if offered[column] == medium]:
        return meant[0], offered[meant[0]]
    if medium == "pictures":
        raise InputError(
            f"{quoted(dataset.about.name)} has no pictures to embed. If a column holds their "
            "paths, name their folder (--images DIR)."
        )
    words = [n for n in dataset.table.columns if is_text(dataset.table[n].dtype)]
    others = list(dict.fromkeys([*offered, *words]))
    cause = (
        f"There is no column {quoted(given)}" if name is None else f"{quoted(name)} holds no text"
    )
    if name is None and medium:
        cause = "No column holds sentences"
    remedy = f"Name one of {listed(others)} (--embed COLUMN)." if others else "The file has none."
    raise InputError(f"{cause} to embed. {remedy}")


def main_content(dataset: Dataset) -> tuple[str, Medium] | None:
    """The pictures or the text, where the file has little else to map."""
    columns = dataset.about.columns
    features = [column for column in columns if column.role == "feature"]
    if len(features) > _MOST_NUMBERS or any(column.kind == "vector" for column in features):
        return None
    found = next(iter(embeddable(dataset).items()), None)
    if found is None or found[1] == "pictures":
        return found
    categories = sum(c.kind == "category" and c.name != found[0] for c in columns)
    # Beside measurements, a few words are a name.
    is_content = not features or _are_sentences(dataset, found[0])
    return found if is_content and categories <= _MOST_CATEGORIES else None


def embedded_among(dataset: Dataset, columns: Iterable[Column]) -> Embedded | None:
    """What was embedded, if its vectors are a feature."""
    embedded = dataset.about.embedded
    features = (column.name for column in columns if column.role == "feature")
    return embedded if embedded and embedded.vectors in features else None


def flag_for(column: str) -> str:
    return f"--embed {shlex.quote(column) if column.isprintable() else 'COLUMN'}"


def _repeated_sentences(dataset: Dataset) -> list[str]:
    """With few different ones, they pass for categories."""
    return [
        column.name
        for column in dataset.about.columns
        if column.kind in ("category", "label")
        and is_text(dataset.table[column.name].dtype)
        and _are_sentences(dataset, column.name)
    ]


def _are_sentences(dataset: Dataset, name: str) -> bool:
    sample = dataset.table[name].dropna().iloc[:_ROWS_LOOKED_AT].astype(object)
    # A script without spaces takes three bytes for a character.
    lengths = [max(cell.count(" "), (len(cell.encode()) - len(cell)) // 6) for cell in sample]
    return sum(lengths) >= _FEWEST_SPACES_IN_A_SENTENCE * max(1, len(lengths))
