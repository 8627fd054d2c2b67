"""The words that set each group's texts apart, by class-based TF-IDF (Grootendorst, 2022)."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.data.columns.prose import UNSPACED
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import text_columns_of

_CHARACTERS_OF_A_TEXT, _CHARACTERS_READ = 2000, 3_000_000
_FEWEST_TEXTS_READ, _MOST_TEXTS_READ = 150, 3000
_MARKUP = re.compile(r"https?://\S+|</?[a-z][^<>]{0,200}>|&[a-z#]\w{1,8};")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
# Accents and the vowel signs of Indic scripts are not letters to `re`.
_WORD = re.compile(r"[^\W\d_][\w\u0300-\u036f\u0900-\u0963\u0970-\u0dff]+")
_CLITIC = re.compile(r"\w*n['’]t\b|['’](?:s|re|ve|ll|d|m)\b")
_LONGEST_WORD = 24
_FILLERS = {"based", "did", "does", "just", "like", "really", "said", "use", "used", "using"}
# A keyword is in this many of a group's texts, and this many times as often as in the others'.
_FEWEST_TEXTS, _LEAST_SHARE, _LEAST_LIFT = 2, 0.02, 1.5
# And by more than chance, in standard errors, as thousands of words are tried.
_LEAST_EXCESS = 3
# A group is two subjects if its first keyword is this many times as common in one half.
_LOPSIDED, _LEAST_OF_A_HALF = 8, 0.25
_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class WordCounts:
    """Each array is by group and then by its two halves. The last group is of the rows in none."""

    words: list[str]
    counts: Floats
    """For each word, how many of the texts that were read hold it."""
    texts_read: Ints
    sizes: Ints
    """Of the whole groups."""

    @classmethod
    def of(cls, reference: Reference, labels: Ints, groups: int) -> "WordCounts | None":
        """None if the data has no text. A large group is read by a seeded sample."""
        if not text_columns_of(reference.dataset):
            return None
        random, counters, read, sizes = np.random.default_rng(0), [], [], []
        for group in (*range(groups), -1):
            rows = random.permutation(np.flatnonzero(labels == group))
            texts = _words_of(reference, rows, _CHARACTERS_READ // (groups + 1))
            sides = _halves(reference.space.points[rows[: len(texts)]])
            for half in (~sides, sides):
                counters.append(Counter(chain.from_iterable(compress(texts, half))))
                read.append(int(half.sum()))
            sizes.append(len(rows))
        words = _vocabulary(counters)
        counts = np.array([[counter.get(word, 0) for word in words] for counter in counters], float)
        shape = groups + 1, 2
        return cls(
            words, counts.reshape(*shape, len(words)), np.reshape(read, shape), np.array(sizes)
        )

    def themes(self, group: int, most: int, against: Sequence[int] = ()) -> list[list[str]]:
        """Its keywords against the rest; or those of each half, if it is two subjects in one."""
        others = list(against) or [n for n in range(len(self.sizes)) if n != group]
        counts, read = self.counts[group], self.texts_read[group]
        whole = self._ranked(counts.sum(axis=0), read.sum(), others)
        lists = [whole]
        if whole and read.min() >= _LEAST_OF_A_HALF * read.sum():
            shares = counts / read[:, None]
            first = int(shares[:, whole[0]].argmax())
            if shares[first, whole[0]] >= _LOPSIDED * shares[1 - first, whole[0]]:
                own = [
                    [
                        n
                        for n in self._ranked(counts[half], read[half], others)
                        if shares[half, n] > 2 * shares[1 - half, n]
                    ]
                    for half in (first, 1 - first)
                ]
                firsts = _different((self.words[one[0]] for one in own if one), 2)
                lists = own if len(firsts) == 2 else lists
        each = most // len(lists)
        return [_different((self.words[n] for n in one), each) for one in lists if one]

    def _ranked(self, counts: Floats, read: int, others: list[int]) -> list[int]:
        inside, texts = counts / max(read, 1), self.texts_read.sum(axis=1)
        shares = self.counts.sum(axis=1) / texts.clip(1)[:, None]
        usable = (counts >= _FEWEST_TEXTS) & (inside >= _LEAST_SHARE)
        outside = np.zeros_like(inside)
        if read_outside := texts[others].sum():
            outside = np.average(shares[others], axis=0, weights=self.sizes[others])
            pooled = (counts + outside * read_outside) / (read + read_outside)
            variance = (pooled * (1 - pooled)).clip(0) * (1 / max(read, 1) + 1 / read_outside)
            by_chance = outside + _LEAST_EXCESS * np.sqrt(variance)
            usable &= inside >= np.maximum(_LEAST_LIFT * outside, by_chance)
        # tf x log(1 + A / f): A is the words of an average class, and f the word's uses in all.
        uses = self.sizes @ shares
        # Only the excess of tf over the others' counts, lest "data" lead in every group.
        scores = (inside - outside) * np.log1p(uses.sum() / np.count_nonzero(self.sizes) / uses)
        return [int(n) for n in np.argsort(-scores, kind="stable") if usable[n]]


def _halves(points: Floats) -> Mask:
    """2-means, started across the first principal component."""
    if len(points) < 2:
        return np.zeros(len(points), bool)
    points = points - points.mean(axis=0)
    axis = np.random.default_rng(0).normal(size=points.shape[1])
    for _ in range(_ROUNDS):
        axis = (points @ axis) @ points
        axis /= np.linalg.norm(axis) or 1
    sides = points @ axis > 0
    for _ in range(_ROUNDS):
        if sides.all() or not sides.any():
            break
        first, second = sides @ points / sides.sum(), ~sides @ points / (~sides).sum()
        sides = points @ (first - second) > (first @ first - second @ second) / 2
    return np.asarray(sides)


def _words_of(reference: Reference, rows: Ints, budget: int) -> list[set[str]]:
    """Of the first rows, until so many characters have been read."""
    table, columns, found = reference.dataset.table, text_columns_of(reference.dataset), []
    for start in range(0, min(len(rows), _MOST_TEXTS_READ), _FEWEST_TEXTS_READ):
        positions = reference.positions[rows[start : start + _FEWEST_TEXTS_READ]]
        cells = (table[name].iloc[positions].fillna("").tolist() for name in columns)
        for texts in zip(*cells, strict=True):
            text = " ".join(one[:_CHARACTERS_OF_A_TEXT] for one in texts)
            found.append(_words_in(text))
            budget -= len(text) + 50
        if budget <= 0:
            break
    return found


def _words_in(text: str) -> set[str]:
    text = _CLITIC.sub(" ", _MARKUP.sub(" ", text.lower()))
    if text.isascii():
        return {*_WORD.findall(text)}
    pairs = {run[n : n + 2] for run in _UNSPACED_RUN.findall(text) for n in range(len(run) - 1)}
    return pairs | {*_WORD.findall(_UNSPACED_RUN.sub(" ", text))}


def _vocabulary(counters: list[Counter[str]]) -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # Slow to import.

    in_all = Counter[str]()
    for counter in counters:
        in_all.update(counter)
    repeated = {word for word, count in in_all.items() if count >= _FEWEST_TEXTS}
    return sorted(
        word for word in repeated - ENGLISH_STOP_WORDS - _FILLERS if len(word) <= _LONGEST_WORD
    )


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
