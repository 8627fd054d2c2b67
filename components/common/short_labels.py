"""Long names, shortened so that they can still be told apart."""

from collections import Counter
from collections.abc import Sequence


def told_apart(labels: Sequence[str], most: int) -> list[str]:
    """Each has at most `most` letters, unless only more can tell it from another."""
    short = [_cut(label, labels, most) for label in labels]
    uses = Counter(dict(zip(labels, short, strict=True)).values())
    return [one if uses[one] == 1 else whole for one, whole in zip(short, labels, strict=True)]


def _cut(label: str, labels: Sequence[str], most: int) -> str:
    """It keeps its start, and the word at which it parts from the label that is most like it."""
    if len(label) <= most:
        return label
    shared = max((_letters_shared(label, one) for one in labels if one != label), default=0)
    if shared < most // 2:
        return f"{label[: most - 1].rstrip()}…"
    head = most // 4
    room = most - head - 1
    word = max(label.rfind(mark, 0, shared) for mark in " _-./:") + 1
    start = min(max(word, shared - room // 2, head), len(label) - room)
    rest = label[start:]
    return f"{label[:head]}…{rest if len(rest) <= room else rest[: room - 1] + '…'}"


def _letters_shared(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))
