"""The widths of characters, and the fonts that have those which the usual one lacks."""

import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import category

from mapcheck.components.slide.slide_shapes import FONTS

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

# In ems. Another font will draw these, so they are given room to spare.
_SYMBOL_WIDTH, _LETTER_WIDTH = 1.4, 1.15
# It draws a placeholder for every character.
_LAST_RESORT = "Last Resort"
# A font holds the glyph that was last loaded.
_measuring = threading.Lock()


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_room_for(letter, bold) for letter in text)


@lru_cache(1 << 14)
def _room_for(letter: str, bold: bool) -> float:
    """In ems, of the font that comes with matplotlib: the layout is the same on every machine."""
    with _measuring:
        font = _widest_font(bold)
        if not font.get_char_index(ord(letter)):
            return _SYMBOL_WIDTH if category(letter) == "So" else _LETTER_WIDTH
        own, em = (font.load_char(ord(one)).linearHoriAdvance for one in (letter, "\N{EM SPACE}"))
        return own / em


@cache
def _widest_font(bold: bool) -> "FT2Font":
    from matplotlib import get_data_path
    from matplotlib.ft2font import FT2Font

    font = FT2Font(str(Path(get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' * bold}.ttf")))
    font.set_size(100, 72)
    return font


@lru_cache(32)
def fonts_for(letters: frozenset[str]) -> tuple[list[str], str]:
    """The installed families that draw them, and those of them that none does."""
    from matplotlib.font_manager import fontManager
    from matplotlib.ft2font import FT2Font

    installed = {font.name: font.fname for font in fontManager.ttflist}
    families = [name for name in FONTS if name in installed]
    with _measuring:
        lacking = {one for one in letters if not _widest_font(False).get_char_index(ord(one))}
    for name in sorted(installed, key=lambda name: ("Sans" not in name, name)):
        if not lacking:
            break
        if name.startswith(_LAST_RESORT) or not Path(installed[name]).is_file():
            continue
        font = FT2Font(installed[name])
        if drawn := {letter for letter in lacking if font.get_char_index(ord(letter))}:
            families.append(name)
            lacking -= drawn
    return families, "".join(sorted(lacking))
