"""A group's label, with what it was taken from."""

import re
from dataclasses import dataclass
from typing import Literal

from mapcheck.compute.data.row_texts import excerpt
from mapcheck.compute.evidence.explain.markers import Marker

Basis = Literal["user", "name", "annotation", "keywords", "markers", "features", "members"]
LONGEST_NAME, _LONGEST_IN_A_SENTENCE = 60, 32
_LONGEST_IN_BRIEF = 24
_BRACKETED_SHARE = re.compile(r" \(\d+%\)")
_WORDS = re.compile(r"[^\W\d_]+([ '’-]+[^\W\d_]+)*")


@dataclass(frozen=True)
class Caption:
    terms: tuple[str, ...]
    basis: Basis
    columns: tuple[str, ...] = ()
    """Those whose values it tells of."""
    typical: tuple[int, ...] = ()
    """Rows that stand for the group, the most central first."""
    keywords: tuple[str, ...] = ()
    markers: tuple[Marker, ...] = ()

    @property
    def text(self) -> str:
        return f"{'like ' if self.basis == 'members' else ''}{', '.join(self.terms)}"

    @property
    def beside_the_name(self) -> str:
        """Blank if it would add nothing. Ids tell a reader something only if they are words."""
        if self.basis == "members":
            are_words = all(_WORDS.fullmatch(term) and not term.isupper() for term in self.terms)
            return self.text if are_words else ""
        return "" if self.basis == "name" else self.text

    @property
    def in_brief(self) -> str:
        """For a crowded map."""
        if self.basis == "keywords":
            return " / ".join(theme.split(",")[0] for theme in self.text.split(" / "))
        more = ", …" if self.basis == "annotation" and self.terms[1:] else ""
        # What has been cut in its middle ends with what tells it apart.
        start, cut, end = self.terms[0].rpartition("…")
        is_cut_inside = bool(end) and bool(cut) and self.basis != "user"
        brief = f"{excerpt(start, 10).removesuffix('…')}…{end}" if is_cut_inside else ""
        return self.beside_the_name and (brief or excerpt(self.terms[0], _LONGEST_IN_BRIEF)) + more

    @property
    def in_a_sentence(self) -> str:
        if self.basis in ("name", "members"):
            return ""
        if self.basis == "annotation" and _BRACKETED_SHARE.search(self.text):
            # The sentence puts it in brackets itself.
            return f"mostly {_BRACKETED_SHARE.sub('', self.text)}"
        if len(self.text) <= _LONGEST_IN_A_SENTENCE or len(self.terms) == 1:
            return self.text
        # One share without the next would pass for the whole group.
        return f"{self.terms[0]}, …" if self.basis == "annotation" else ", ".join(self.terms[:-1])

    @property
    def how(self) -> str:
        ways: dict[Basis, str] = {
            "user": "Renamed by a user.",
            "name": "",
            "annotation": f"Named by its {' and '.join(self.columns)}.",
            "keywords": "Named by the words that set its texts apart.",
            "markers": "Named by its markers.",
            "features": "Named by the columns in which it differs most.",
            "members": "No column names it: see its typical rows.",
        }
        return ways[self.basis]
