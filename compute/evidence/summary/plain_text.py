"""Users' text, made fit for one line of a slide."""

import re
import unicodedata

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


def brief(name: str, most: int = LONGEST_IN_A_SENTENCE) -> str:
    """For a sentence."""
    text = without_middle(plain(name), most)
    # Without this mark, a right-to-left name would draw the figure after it to its other side.
    is_leftward = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
    return text + "\N{LEFT-TO-RIGHT MARK}" * is_leftward


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
