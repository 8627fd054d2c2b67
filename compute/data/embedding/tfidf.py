"""Latent semantic analysis: TF-IDF of the words and their parts, reduced by SVD."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from mapcheck.compute.arrays import Matrix, Singles
from mapcheck.compute.data.columns.prose import UNSPACED
from mapcheck.compute.data.embedding.vector_cache import Encoded
from mapcheck.compute.errors import counted
from mapcheck.compute.progress import Progress, part_of
from mapcheck.compute.threads import one_blas_thread

MOST_DIMENSIONS = 100
_FEWEST_DIMENSIONS = 8
_MOST_TERMS = 100_000
_MOST_TEXTS_FITTED = 50_000
_LONGEST_TEXT = 20_000
_STEM = 5
# Also Lao, Burmese and Khmer; and Korean, whose words carry their particles.
_BY_CHARACTER = f"{UNSPACED}\u0e80-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7a3"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
# Of a text's unit length. Less than this among the components is rounding error.
_LEAST_KEPT = 1e-3
_TEXTS_PER_REPORT = 500


def by_tfidf(texts: Sequence[str], progress: Progress) -> Encoded:
    """The texts all differ, and none is empty. The vectors have unit length."""
    weights = _weights(texts, part_of(progress, 0, 0.6))
    # With as many dimensions as texts, nothing would be pooled into topics.
    width = int(np.clip(2 * np.sqrt(len(texts)), _FEWEST_DIMENSIONS, MOST_DIMENSIONS))
    values = _reduced(weights, width)
    progress(1)
    alone = np.flatnonzero(np.linalg.norm(values, axis=1) < _LEAST_KEPT)
    for row in alone.tolist():
        # Its TF-IDF is at right angles to the others, as a random direction nearly is.
        seed = hashlib.sha256(texts[row].encode(errors="replace")).digest()
        values[row] = np.random.default_rng(list(seed)).normal(size=width)
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    note = (
        f"TF-IDF finds nothing in common between {counted(len(alone), 'text')} and the rest, so "
        "their neighbours are arbitrary. A sentence model can place them (--model default)."
    )
    settings = f"{counted(weights.shape[1], 'term')}, reduced by SVD"
    return Encoded(values, settings, note=note if len(alone) else "")


def terms_in(text: str) -> Iterator[str]:
    """Words and their first letters; or, in a script without spaces, characters and their pairs."""
    stop_words = _stop_words()
    plain = unicodedata.normalize("NFKC", text[:_LONGEST_TEXT]).casefold()
    for run, word in _pieces().findall(plain):
        if run:
            # A letter of Thai says little, where a Chinese character is nearly a word.
            for size in (1, 2) if run[0] >= "\u3040" else (2, 3):
                yield from (run[at : at + size] for at in range(len(run) - size + 1))
        elif word not in stop_words:
            yield word
            # A stand-in for a stemmer that needs no language.
            yield f"{word[:_STEM]}-"


def _weights(texts: Sequence[str], progress: Progress) -> Matrix:
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

    def reporting() -> Iterator[str]:
        for number, text in enumerate(texts):
            if not number % _TEXTS_PER_REPORT:
                progress(number / len(texts))
            yield text

    counter = CountVectorizer(analyzer=lambda text: [*terms_in(text)] or [text], dtype=np.float32)
    counts = counter.fit_transform(reporting())
    uses = np.bincount(counts.indices, minlength=counts.shape[1])
    # A term of one text alone links it to no other.
    kept = np.argsort(-uses, kind="stable")[: np.clip((uses > 1).sum(), 1, _MOST_TERMS)]
    return TfidfTransformer(sublinear_tf=True).fit_transform(counts[:, np.sort(kept)])


def _reduced(weights: Matrix, width: int) -> Singles:
    from sklearn.utils.extmath import randomized_svd

    fitted = weights[np.random.default_rng(0).permutation(weights.shape[0])[:_MOST_TEXTS_FITTED]]
    with one_blas_thread():
        _, _, axes = randomized_svd(fitted, min(width, *fitted.shape), n_iter=5, random_state=0)
    values = np.zeros((weights.shape[0], width), np.float32)
    values[:, : len(axes)] = weights @ axes.T
    return values


@cache
def _stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset({*ENGLISH_STOP_WORDS, "s", "t"})


@cache
def _pieces() -> re.Pattern[str]:
    # Python's \w leaves out combining marks, and so would cut Hindi at every vowel.
    marks = "".join(c for c in map(chr, range(0x300, 0x1E00)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"([{_BY_CHARACTER}]+)|((?:[^\W_{_BY_CHARACTER}]+[{marks}]*)+|[{_EMOJI}])")
