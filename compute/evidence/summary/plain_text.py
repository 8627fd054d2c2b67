"""Users' text, made fit for one line of a slide."""

import re

# Control characters, what XML forbids, and the marks that would turn the rest of a line around.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
LONGEST_IN_A_SENTENCE = 30


def plain(text: str) -> str:
    return " ".join(_UNFIT.sub(" ", text).split())


def without_middle(text: str, most: int) -> str:
    """Long names often differ only at their ends."""
    if len(text) <= most:
        return text
    end = (most - 1) // 3
    return f"{text[: most - 1 - end].rstrip()}…{text[len(text) - end :].lstrip()}"


def brief(name: str) -> str:
    """For a sentence."""
    return without_middle(plain(name), LONGEST_IN_A_SENTENCE)


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
