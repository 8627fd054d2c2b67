"""Text that stays within its room: by breaking it, by smaller type, and last by shortening it."""

from dataclasses import replace

from mapcheck.components.slide.slide_fonts import width_of
from mapcheck.components.slide.slide_shapes import Paragraph
from mapcheck.compute.evidence.summary.plain_text import plain, without_middle

# No line holds more, so longer text need not be measured.
_MOST_LETTERS = 600


def measured(paragraph: Paragraph) -> float:
    return max(width_of(line, paragraph.size, paragraph.bold) for line in paragraph.lines)


def fitted(paragraph: Paragraph, width: float, lines: int = 1, least: float = 0) -> Paragraph:
    """`least` is the smallest type that may be used. Past that it loses its middle."""
    text = without_middle(plain(paragraph.text), _MOST_LETTERS)
    found = _broken(replace(paragraph, text=text), width)
    while len(found.lines) > lines and least and found.size > least:
        found = _broken(replace(found, size=found.size - 0.5), width)
    kept = len(text)
    while len(found.lines) > lines and kept > 1:
        kept -= max(1, kept // 25)
        found = _broken(replace(found, text=without_middle(text, kept)), width)
    return found


def first_terms(paragraph: Paragraph, width: float) -> Paragraph:
    """One line of a list, with as many of its terms as fit."""
    text = plain(paragraph.text)[:_MOST_LETTERS]
    while width_of(text, paragraph.size, paragraph.bold) > width and len(text) > 1:
        kept = text.removesuffix(", …").removesuffix("…")
        text = f"{kept.rpartition(', ')[0]}, …" if ", " in kept else f"{kept[:-1].rstrip()}…"
    return replace(paragraph, text=text)


def _broken(paragraph: Paragraph, width: float) -> Paragraph:
    def fits(text: str) -> bool:
        return width_of(text, paragraph.size, paragraph.bold) <= width

    lines = [""]
    for word in paragraph.text.split():
        if fits(longer := f"{lines[-1]} {word}".lstrip()):
            lines[-1] = longer
            continue
        lines += [""] * bool(lines[-1])
        for letter in word:
            lines += [""] * (bool(lines[-1]) and not fits(lines[-1] + letter))
            lines[-1] += letter
    return replace(paragraph, broken=tuple(lines) if lines[1:] else ())
