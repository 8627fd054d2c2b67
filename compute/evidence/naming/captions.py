"""A short label for each group: by its annotation, its keywords, its markers or its features."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import excerpt
from mapcheck.compute.data.short_labels import shortened
from mapcheck.compute.evidence.explain.confounds import Explanation, explanations, factors_of
from mapcheck.compute.evidence.explain.contrast import Difference, telling_differences
from mapcheck.compute.evidence.explain.markers import GeneSums, Marker
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.naming.by_annotation import (
    in_order_of_merit,
    is_a_mere_number,
    majority,
)
from mapcheck.compute.evidence.naming.caption import Caption
from mapcheck.compute.evidence.naming.exemplars import typical_rows
from mapcheck.compute.evidence.naming.keywords import WordCounts

TYPICAL_ROWS = 8
_TERMS, _FEATURES, _LONGEST_TERM, _LONGEST_LABEL = 3, 2, 28, 48
_TERMS_LISTED = 10
# As in "label = 7", which needs a word beside it.
_CLASS_NUMBER = re.compile(r" = -?\d")
# In standard deviations.
_TELLING_MARKER, _TELLING_FEATURE = 0.5, 0.8
# Against a few strays, a lone island would differ in anything.
_FEWEST_OTHERS = 10
# The Jaccard index from which a group is the one that a user named.
_SAME_GROUP = 0.6


@dataclass(frozen=True, eq=False)
class GroupContents:
    """What some groups hold: all that their labels are made from."""

    reference: Reference
    grouping: Grouping
    explained: list[Explanation]
    words: WordCounts | None
    genes: GeneSums | None

    @classmethod
    def of(cls, reference: Reference, grouping: Grouping) -> "GroupContents":
        given = reference, grouping.labels, len(grouping.names)
        explained = in_order_of_merit(explanations(factors_of(reference), grouping, None))
        return cls(reference, grouping, explained, WordCounts.of(*given), GeneSums.of(*given))

    def themes(self, group: int, against: Sequence[int] = ()) -> list[list[str]]:
        return self.words.themes(group, _TERMS_LISTED, against) if self.words else []

    def markers(self, group: int, against: Sequence[int] = ()) -> list[Marker]:
        found = self.genes.markers(group, against) if self.genes else None
        return found.top(_TERMS_LISTED) if found else []

    def captioned(self) -> Grouping:
        captions = self._told_apart([self._caption(n) for n in range(len(self.grouping.names))])
        return replace(self.grouping, captions=tuple(captions))

    def _caption(self, group: int) -> Caption:
        typical = typical_rows(self.reference.space, self.grouping.rows(group), TYPICAL_ROWS)
        caption = Caption((name := self.grouping.names[group],), "name")
        if is_a_mere_number(name):
            # A known class is better called by its number than by a row's.
            is_a_class = self.grouping.labels_from == "elsewhere"
            caption = next(self._candidates(group), caption if is_a_class else self._like(typical))
        keywords = tuple(filter(None, chain(*zip_longest(*self.themes(group)))))
        markers = tuple(self.markers(group))
        words = [*keywords, *(one.name for one in markers if one.effect >= _TELLING_MARKER)]
        if words and caption.basis == "annotation" and _CLASS_NUMBER.search(caption.terms[0]):
            caption = replace(
                caption, terms=(f"{words[0]} · {caption.terms[0]}", *caption.terms[1:])
            )
        return replace(caption, typical=tuple(typical.tolist()), keywords=keywords, markers=markers)

    def _like(self, typical: Ints) -> Caption:
        several = Caption(
            _fitting([self.reference.ids[row] for row in typical[:_TERMS]]), "members"
        )
        return several if several.beside_the_name else replace(several, terms=several.terms[:1])

    def _candidates(self, group: int, against: Sequence[int] = ()) -> Iterator[Caption]:
        """In order of merit."""
        majorities = [*filter(None, (majority(one, group) for one in self.explained))]
        # To leave out the third of three long values would name the group for a minority.
        unwieldy = [one for one in majorities if one.terms[2:] and len(one.text) > _LONGEST_LABEL]
        yield from (one for one in majorities if one not in unwieldy)
        if len(themes := self.themes(group, against)) > 1:
            yield Caption((" / ".join(", ".join(words[:2]) for words in themes),), "keywords")
        elif themes:
            yield Caption(_fitting(themes[0][:_TERMS]), "keywords")
        markers = [m.name for m in self.markers(group, against) if m.effect >= _TELLING_MARKER]
        # A gene that marks it among all the rows is the one that a reader would know.
        known = [m.name for m in self.markers(group)]
        if markers := sorted(markers, key=lambda name: [*known, name].index(name)):
            yield Caption(_fitting(markers[:_TERMS]), "markers")
        yield from unwieldy
        if len(self.reference) - self.grouping.sizes[group] < _FEWEST_OTHERS:
            return
        others = np.flatnonzero(np.isin(self.grouping.labels, against)) if against else None
        given = self.reference, self.grouping.rows(group), others, self.grouping.column
        found = [d for d in telling_differences(*given) if abs(d.effect) >= _TELLING_FEATURE]
        if terms := _fitting([_in_words(one, self.reference) for one in found[:_FEATURES]]):
            yield Caption(terms, "features", tuple(one.column for one in found[: len(terms)]))

    def _told_apart(self, captions: list[Caption]) -> list[Caption]:
        """Two islands of one species each get a word on how they differ."""
        namesakes = defaultdict(list)
        for group, caption in enumerate(captions):
            namesakes[caption.text].append(group)
        for groups in (groups for groups in namesakes.values() if groups[1:]):
            shared, options = captions[groups[0]], {}
            for group in groups:
                found = self._candidates(group, [n for n in groups if n != group])
                options[group] = {one.terms[0]: one.columns[:1] for one in found}
            taken = {*shared.terms} | set.intersection(*map(set, options.values()))
            for group in groups:
                for term in [term for term in options[group] if term not in taken][:1]:
                    taken.add(term)
                    terms, columns = (
                        (f"{shared.text} · {term}",),
                        shared.columns + options[group][term],
                    )
                    captions[group] = replace(captions[group], terms=terms, columns=columns)
        return captions


def captioned(reference: Reference, grouping: Grouping) -> Grouping:
    return GroupContents.of(reference, grouping).captioned()


def renamed(grouping: Grouping, given: Mapping[int, str]) -> Grouping:
    """With the names that users have given, by group."""
    captions = [
        replace(one, terms=(given[n],), basis="user", columns=()) if n in given else one
        for n, one in enumerate(grouping.captions)
    ]
    return replace(grouping, captions=tuple(captions))


def group_holding(grouping: Grouping, rows: Ints) -> int | None:
    """The one that has much the same rows, as an island has after a slider is moved."""
    shared = np.bincount(grouping.labels[rows] + 1, minlength=len(grouping.names) + 1)[1:]
    overlap = shared / np.maximum(grouping.sizes + len(rows) - shared, 1)
    return int(overlap.argmax()) if overlap.max() >= _SAME_GROUP else None


def _in_words(found: Difference, reference: Reference) -> str:
    table = reference.dataset.table
    column = shortened(found.column, list(table.columns), _LONGEST_TERM)
    if found.level is None:
        return f"{'high' if found.effect > 0 else 'low'} {column}"
    is_long = len(found.level) > _LONGEST_TERM and found.column in table
    levels = list(map(str, table[found.column].dropna().unique())) if is_long else []
    level = shortened(found.level, levels, _LONGEST_TERM)
    return f"{column} {'=' if found.effect > 0 else '≠'} {level}"


def _fitting(terms: list[str]) -> tuple[str, ...]:
    """As many as make a short label, and at least one."""
    terms = [excerpt(term, 2 * _LONGEST_TERM + len(" = ")) for term in terms]
    while len(", ".join(terms)) > _LONGEST_LABEL and terms[1:]:
        terms.pop()
    return tuple(terms)
