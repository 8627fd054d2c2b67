"""The text by which a row's owner would know it."""

import threading
from weakref import WeakKeyDictionary

from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.data.columns.prose import prose_columns
from mapcheck.compute.data.dataset import Dataset

_MOST_COLUMNS = 3
_LEAD_IN, _SEEN_AT_A_GLANCE = 25, 200
_HEADINGS = {"title", "headline", "subject", "question"}
_known: WeakKeyDictionary[Dataset, list[str]] = WeakKeyDictionary()
_finding = threading.Lock()


def text_columns_of(dataset: Dataset) -> list[str]:
    """Its columns of prose: a title first, then the one that was embedded, then the wordiest."""
    with _finding:
        if dataset not in _known:
            found, embedded = prose_columns(dataset), dataset.about.embedded
            if embedded and embedded.medium == "text":
                found = [*dict.fromkeys([embedded.column, *found])]
            found.sort(key=lambda name: _HEADINGS.isdisjoint(phrase_of(name).split()))
            _known[dataset] = found[:_MOST_COLUMNS]
        return _known[dataset]


def texts_at(dataset: Dataset, position: int) -> dict[str, str]:
    """By column, without the blank ones."""
    cells = {name: dataset.table[name].iat[position] for name in text_columns_of(dataset)}
    return {name: cell for name, cell in cells.items() if isinstance(cell, str) and cell.strip()}


def excerpt(text: str, most: int, around: int = 0) -> str:
    """On one line, and cut between words where it can be. It holds the place `around`."""
    start = around - _LEAD_IN if around > min(most // 2, _SEEN_AT_A_GLANCE) else 0
    if start:
        start = text.find(" ", start, around) + 1 or start
    words = " ".join(text[start : start + 4 * most].split())
    if len(words) > most or len(text) > start + 4 * most:
        kept = words[: most - 1]
        words = f"{kept.rpartition(' ')[0] if ' ' in kept[most // 2 :] else kept}…"
    return f"…{words}" if start else words


def can_be_seen(dataset: Dataset) -> bool:
    """Whether its rows have more to show than an id."""
    return bool(dataset.pictures or text_columns_of(dataset))
