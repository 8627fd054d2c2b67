"""The words that set each group's texts apart, by class-based TF-IDF (Grootendorst, 2022)."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.columns.prose import UNSPACED
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import text_columns_of

_CHARACTERS_OF_A_TEXT, _CHARACTERS_READ, _FEWEST_TEXTS_READ = 2000, 3_000_000, 150
_MARKUP = re.compile(r"https?://\S+|</?[a-z][^<>]{0,200}>|&[a-z#]\w{1,8};")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
# Accents and the vowel signs of Indic scripts are not letters to `re`.
_WORD = re.compile(r"[^\W\d_][\w\u0300-\u036f\u0900-\u0963\u0970-\u0dff]+")
_CLITIC = re.compile(r"\w*n['’]t\b|['’](?:s|re|ve|ll|d|m)\b")
_LONGEST_WORD = 24
# A keyword is in this many of a group's texts, and this many times as often as in the others'.
_FEWEST_TEXTS, _LEAST_SHARE, _LEAST_LIFT = 2, 0.02, 1.5
# And by more than chance, in standard errors, as thousands of words are tried.
_LEAST_EXCESS = 3


@dataclass(frozen=True, eq=False)
class WordCounts:
    """The last group is of the rows that are in none."""

    words: list[str]
    shares: Floats
    """Groups by words: the share of the group's texts that hold the word."""
    texts_read: Ints
    sizes: Ints

    @classmethod
    def of(cls, reference: Reference, labels: Ints, groups: int) -> "WordCounts | None":
        """None if the data has no text. A large group is read by a seeded sample."""
        if not text_columns_of(reference.dataset):
            return None
        random, counters, read, sizes = np.random.default_rng(0), [], [], []
        for group in (*range(groups), -1):
            positions = random.permutation(reference.positions[labels == group])
            counter, texts = _count(reference, positions, _CHARACTERS_READ // (groups + 1))
            counters.append(counter)
            read.append(texts)
            sizes.append(len(positions))
        words = _vocabulary(counters)
        counts = np.array([[counter[word] for word in words] for counter in counters], float)
        return cls(words, counts / np.maximum(read, 1)[:, None], np.array(read), np.array(sizes))

    def keywords(self, group: int, most: int, against: Sequence[int] = ()) -> list[str]:
        """Against the rest, by default."""
        others = list(against) or [n for n in range(len(self.sizes)) if n != group]
        inside, read = self.shares[group], self.texts_read[group]
        usable = (inside * read >= _FEWEST_TEXTS - 1e-9) & (inside >= _LEAST_SHARE)
        if self.sizes[others].any():
            outside = np.average(self.shares[others], axis=0, weights=self.sizes[others])
            read_outside = self.texts_read[others].sum()
            pooled = (inside * read + outside * read_outside) / (read + read_outside)
            error = np.sqrt(pooled * (1 - pooled) * (1 / max(read, 1) + 1 / read_outside))
            usable &= inside >= np.maximum(_LEAST_LIFT * outside, outside + _LEAST_EXCESS * error)
        # tf x log(1 + A / f): A is the words of an average class, and f the word's uses in all.
        uses = self.sizes @ self.shares
        scores = inside * np.log1p(uses.sum() / np.count_nonzero(self.sizes) / uses)
        ranked = (self.words[n] for n in np.argsort(-scores, kind="stable") if usable[n])
        return _different(ranked, most)


def _count(reference: Reference, positions: Ints, budget: int) -> tuple[Counter[str], int]:
    """In how many texts each word stands, and how many were read."""
    table, counter, read = reference.dataset.table, Counter[str](), 0
    columns = text_columns_of(reference.dataset)
    for start in range(0, len(positions), _FEWEST_TEXTS_READ):
        part = positions[start : start + _FEWEST_TEXTS_READ]
        cells = (table[name].iloc[part].fillna("").tolist() for name in columns)
        for texts in zip(*cells, strict=True):
            text = " ".join(one[:_CHARACTERS_OF_A_TEXT] for one in texts)
            counter.update(_words_in(text))
            budget -= len(text) + 50
        read += len(part)
        if budget <= 0:
            break
    return counter, read


def _words_in(text: str) -> set[str]:
    text = _CLITIC.sub(" ", _MARKUP.sub(" ", text.lower()))
    if text.isascii():
        return {*_WORD.findall(text)}
    pairs = {run[n : n + 2] for run in _UNSPACED_RUN.findall(text) for n in range(len(run) - 1)}
    return pairs | {*_WORD.findall(_UNSPACED_RUN.sub(" ", text))}


def _vocabulary(counters: list[Counter[str]]) -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # Slow to import.

    repeated = {word for one in counters for word, count in one.items() if count >= _FEWEST_TEXTS}
    return sorted(word for word in repeated - ENGLISH_STOP_WORDS if len(word) <= _LONGEST_WORD)


def _different(ranked: Iterable[str], most: int) -> list[str]:
    """Of "game" and "games", the first."""
    kept: list[str] = []
    for word in ranked:
        pairs = (sorted((word, other), key=len) for other in kept)
        if not any(_is_a_form_of(short, long) for short, long in pairs):
            kept.append(word)
        if len(kept) == most:
            break
    return kept


def _is_a_form_of(short: str, long: str) -> bool:
    stem = short.removesuffix("y").removesuffix("e")
    return long == f"{short}s" or (
        len(stem) > 3 and long.startswith(stem) and len(long) - len(stem) <= 3
    )
