"""What is real among some groups, in a sentence or three."""

from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP, PARTED, Pairs
from mapcheck.compute.evidence.islands.continua import (
    continua_of,
    outward_pairs,
    shown_apart,
    weakest_pairs,
)
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Pair
from mapcheck.compute.evidence.islands.sentences import are_different, named

_MOST_SENTENCES = 3
_LETTERS_OF_LABELS = 110


def headline(grouping: Grouping, judged: Pairs, pairs: list[Pair]) -> list[str]:
    """The first sentence is the answer."""
    if not pairs:
        return ["There is one island, so there is no boundary to test."]
    return _Headline(grouping, judged, pairs).sentences()


class _Headline:
    def __init__(self, grouping: Grouping, judged: Pairs, pairs: list[Pair]) -> None:
        self._grouping, self._pairs, names = grouping, pairs, grouping.names
        self._judged = judged
        self._labelled, self._room_for_labels = set[str](), _LETTERS_OF_LABELS
        self._sizes = dict(zip(names, grouping.sizes.tolist(), strict=True))
        self._these = f"these {len(names)} {grouping.noun}s"
        self._merged_groups = [
            [names[n] for n in continuum] for continuum in continua_of(judged, len(names))
        ]
        self._apart = [names[n] for n in shown_apart(judged, len(names))]
        weakest = (pairs[n] for n in weakest_pairs(judged, grouping.sizes))
        self._weakest = dict(zip(names, weakest, strict=True))

    def sentences(self) -> list[str]:
        if len(self._merged_groups) == 1:
            return [
                f"{self._continuum(self._merged_groups[0], self._these.capitalize())}.",
                self._cause(),
            ]
        real = [continuum for continuum in self._merged_groups if self._is_real(continuum)]
        merged = [continuum for continuum in self._merged_groups if len(continuum) > 1]
        return [
            self._lead(real),
            *self._alone(real),
            *self._continua(merged, real),
            *self._open(real, merged),
        ]

    def _called(self, names: list[str], capital: bool = False) -> str:
        """A bare number would read as a count."""
        if not names[0][:1].isdecimal():
            return self._with_labels(names)
        noun = self._grouping.noun + ("s" if names[1:] else "")
        return f"{noun.capitalize() if capital else noun} {self._with_labels(names)}"

    def _with_labels(self, names: list[str]) -> str:
        """Each is said once, and only while the answer stays short."""
        called = [name if name in self._labelled else self._grouping.called(name) for name in names]
        added = len("".join(called)) - len("".join(names))
        if added > self._room_for_labels:
            return named(names)
        self._room_for_labels -= added
        self._labelled.update(names)
        return named(called)

    def _is_real(self, continuum: list[str]) -> bool:
        groups = [self._grouping.names.index(name) for name in continuum]
        outward = outward_pairs(self._judged, self._grouping.sizes, groups)
        return all(self._pairs[n].boundary in PARTED for n in outward)

    def _lead(self, real: list[list[str]]) -> str:
        these, count = self._these, len(self._sizes)
        kinds = {pair.boundary for pair in self._pairs} & {*PARTED}
        between = "with some rows between them"
        if kinds != {"valley"}:
            between = (
                "with nothing between them" if kinds == {"gap"} else "some of them fully separate"
            )
        if len(real) == count:
            every = (
                f"Both {self._grouping.noun}s"
                if count == 2
                else f"All {count} {self._grouping.noun}s"
            )
            return f"{every} are real, {between}."
        if len(real) == len(self._merged_groups):
            ones = "distinct ones" if self._grouping.noun == "group" else "real groups"
            return f"{these.capitalize()} make {len(real)} {ones}, {between}."
        alone = [continuum[0] for continuum in real if len(continuum) == 1]
        if apart := self._said_apart(real):
            lead = f"{these.capitalize()} hold at least {len(apart)} real groups"
            return f"{lead}: {self._called(apart)} are distinct from one another."
        if len(alone) < len(real):
            return f"{these.capitalize()} hold at least {counted(len(real), 'real group')}."
        if alone:
            are = "are" if alone[1:] else "is"
            return f"{len(alone)} of {these} {are} real and distinct: {self._with_labels(alone)}."
        return f"Cannot tell whether any of {these} is a real group."

    def _said_apart(self, real: list[list[str]]) -> list[str]:
        """Groups that are distinct from one another, where they say more than the real ones do."""
        are_single = bool(real) and all(len(continuum) == 1 for continuum in real)
        return self._apart if len(self._apart) > max(1, len(real)) and not are_single else []

    def _alone(self, real: list[list[str]]) -> list[str]:
        """Where the lead counts groups and continua together, which are the single groups."""
        alone = [continuum[0] for continuum in real if len(continuum) == 1]
        if not 0 < len(alone) < len(real) < len(self._merged_groups):
            return []
        stand = "stand on their" if alone[1:] else "stands on its"
        return [f"{self._called(alone, capital=True)} {stand} own."]

    def _continua(self, merged: list[list[str]], real: list[list[str]]) -> list[str]:
        if len(merged) > _MOST_SENTENCES:
            return [f"{sum(map(len, merged))} of them are pieces of {len(merged)} continua."]
        said = []
        for continuum in merged:
            sentence = self._continuum(continuum, self._called(continuum, capital=True))
            if continuum in real and len(real) < len(self._merged_groups):
                sentence += ", and together they are distinct from the rest"
            said.append(f"{sentence}.")
        return said

    def _continuum(self, continuum: list[str], called: str) -> str:
        inside = [
            p for p in self._pairs if p.a in continuum and p.b in continuum and p.boundary == "none"
        ]
        if all(are_different(pair, self._grouping) for pair in inside):
            return f"{called} are different, but they grade into each other"
        if any(are_different(pair, self._grouping) for pair in inside):
            return f"{called} are one continuum, though some differ and grade into each other"
        return f"{called} are one continuum"

    def _cause(self) -> str:
        if self._grouping.labels_from == "elsewhere":
            return "No boundary parts them in these features."
        if self._grouping.source == "map":
            return "The map made the gaps."
        return "Each line between them is an arbitrary cut."

    def _open(self, real: list[list[str]], merged: list[list[str]]) -> list[str]:
        """Of the groups that neither stand alone nor belong to one continuum."""
        left = [
            continuum[0]
            for continuum in self._merged_groups
            if continuum not in real and continuum not in merged
        ]
        if len(left) == len(self._sizes) and len(self._apart) < 2:
            return ["More rows would settle it."]
        small = [name for name in left if self._sizes[name] < FEWEST_IN_A_GROUP]
        joining = [name for name in left if self._weakest[name].boundary == "none"]
        unsure = [name for name in left if name not in (*small, *joining, *self._said_apart(real))]
        said = [
            f"{self._called([n], capital=True)} runs into {self._weakest[n].other(n)}."
            for n in joining
        ]
        if len(joining) > _MOST_SENTENCES:
            said = [f"{self._called(joining, capital=True)} run into their neighbours."]
        if unsure:
            said.append(f"Cannot tell for {self._called(unsure)}.")
        if small:
            are = "are" if small[1:] else "is"
            said.append(f"{self._called(small, capital=True)} {are} too small to test.")
        return said
