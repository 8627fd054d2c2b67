"""Long names, shortened so that they can still be told apart."""

from collections import Counter
from collections.abc import Sequence

from mapcheck.compute.data.row_texts import excerpt

_BETWEEN_WORDS = " _-./:"


def told_apart(labels: Sequence[str], most: int) -> list[str]:
    """Each has at most `most` letters, unless only more can tell it from another."""
    in_order = sorted(set(labels))
    # The label that starts most like another is beside it in this order.
    short = {
        label: shortened(label, in_order[max(n - 1, 0) : n + 2], most)
        for n, label in enumerate(in_order)
    }
    uses = Counter(short.values())
    return [short[label] if uses[short[label]] == 1 else label for label in labels]


def shortened(label: str, among: Sequence[str], most: int) -> str:
    """It keeps its start, and the place at which it parts from the label that is most like it."""
    plain = excerpt(label, most)
    if len(label) <= most:
        return plain
    shared = max((_letters_shared(label, one) for one in among if one != label), default=0)
    if shared < len(plain) - 1:
        return plain
    start = excerpt(label, most // 2 - 1)
    room = most - len(start)
    earliest = min(shared - room // 2, len(label) - room)
    words = (n for n in range(earliest, shared + 1) if label[n - 1] in _BETWEEN_WORDS)
    return start + excerpt(label[next(words, earliest) :], room)


def _letters_shared(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))
