"""Boundaries in everyday words: the answer, then its size, then its limit."""

from collections.abc import Sequence

from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.boundary.dip import REAL_DIP
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP, PARTED, DecidedBy, Kind
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Pair

VERDICTS: dict[Kind, str] = {
    "gap": "Separate",
    "valley": "Distinct, with some rows between",
    "none": "One continuum",
    "unknown": "Cannot tell",
}
SHORT_VERDICTS: dict[Kind, str] = {**VERDICTS, "valley": "Distinct"}
EVIDENCE: dict[DecidedBy, str] = {
    "dip": "the density between them",
    "border": "the density along their border",
    "overlap": "how their rows are mixed",
    "chain": "the groups that lie between them",
    "size": "their size",
    "no data": "the lack of any data behind the map",
}
UNGROUPED = "rows in no group"
_AS_DENSE = 0.85
# Up to this overlap, three held-out rows in four are given to the right group.
_DIFFERENT = 0.25
_MANY_ASTRAY = 0.2
_MOST_NAMED = 6


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0095 or 0.995 <= share < 1 else f"{share:.0%}"


def named(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    if len(names) <= most:
        return joined(names)
    return joined([*names[: most - 1], f"{len(names) - most + 1} more"])


def density_alone(pair: Pair) -> str:
    return "" if pair.density_ratio is None else f"{min(pair.density_ratio, 1):.0%}"


def density(pair: Pair) -> str:
    """Such as "12% (5 to 25%)"."""
    if pair.density_ratio is None or pair.density_interval is None:
        return ""
    low, high = pair.density_interval
    if pair.density_ratio >= 1:
        return "100% or more" if low >= 1 else f"100% (at least {low:.0%})"
    return f"{pair.density_ratio:.0%} ({100 * low:.0f} to {max(high, 0.01):.0%})"


def are_different(pair: Pair, grouping: Grouping) -> bool:
    """Any cut of the features can be learnt from them, so this needs labels from elsewhere."""
    is_learnt = pair.overlap is not None and pair.overlap <= _DIFFERENT
    return grouping.labels_from == "elsewhere" and is_learnt


def of_pair(pair: Pair, grouping: Grouping) -> str:
    answers: dict[Kind, str] = {
        "gap": "{} are separate",
        "valley": "{} are distinct, with some rows between",
        "none": "{} are one continuum",
        "unknown": "Cannot tell whether {} are distinct",
    }
    answer = answers[pair.boundary]
    if pair.boundary == "none" and are_different(pair, grouping):
        answer = "{} are different, but they grade into each other"
    both = answer.replace("{}", f"{grouping.called(pair.a)} and {grouping.called(pair.b)}")
    return f"{both}: {reason(pair)}.{_meaning(pair, grouping)}"


def reason(pair: Pair) -> str:
    through = named(pair.via)
    if pair.decided_by == "no data":
        return "the file holds only the map"
    if pair.decided_by == "size":
        return f"the test needs {FEWEST_IN_A_GROUP} different rows in each"
    if pair.boundary == "gap":
        strays = len(pair.rows_between)
        return (
            f"nothing lies between them but {counted(strays, 'stray row')}"
            if strays
            else "nothing lies between them"
        )
    if pair.boundary == "valley" and pair.decided_by == "chain":
        return f"they do not touch, and are joined only through {through}"
    if pair.decided_by == "chain":
        return f"{through} may join them, though not evenly all the way"
    if pair.decided_by == "overlap" and pair.boundary == "none":
        return "their rows are mixed together"
    if pair.decided_by == "overlap":
        return "they lie in several patches, so no one boundary parts them"
    between = f"between them, through {through}," if pair.via else "between them"
    if pair.boundary == "valley":
        return f"density {between} falls to {density(pair)}"
    if pair.boundary == "unknown" and (pair.density_ratio or 0) < REAL_DIP:
        return f"density {between} is {density(pair)}, but a dip like that could be chance"
    if pair.boundary == "unknown":
        return f"density {between} is {density(pair)}, so a real dip is not ruled out"
    if (pair.density_ratio or 0) >= _AS_DENSE:
        return f"the data is about as dense {between} as inside them"
    return f"density {between} stays at {density(pair)}, which is no real dip"


def _meaning(pair: Pair, grouping: Grouping) -> str:
    """What follows from the answer, or limits it."""
    if pair.boundary in PARTED:
        smaller = min(grouping.sizes[grouping.names.index(name)] for name in (pair.a, pair.b))
        if pair.astray > _MANY_ASTRAY * smaller and pair.astray > 1:
            return f" But {pair.astray:,} of their rows lie on the other’s side."
        return ""
    learnt = ""
    if pair.overlap is not None and are_different(pair, grouping):
        learnt = f" Neighbours tell them apart {percent(1 - pair.overlap)} of the time."
    if pair.boundary == "unknown":
        remedies = {
            "overlap": "Test the patches one by one.",
            "chain": "Look at the pairs on that way.",
            "no data": "Bring the data that it was made from.",
        }
        return f"{learnt} {remedies.get(pair.decided_by, 'More rows would settle it.')}"
    if grouping.labels_from == "elsewhere":
        return learnt or " These features hardly tell them apart."
    if grouping.source == "map":
        return " The map made this gap."
    return " The line between them is an arbitrary cut."


def of_standing(name: str, weakest: Pair | None, grouping: Grouping) -> str:
    """What is said of one group, after its name."""
    if weakest is None:
        return "is the only island, so there is no boundary to test."
    other = grouping.called(weakest.other(name))
    if grouping.sizes[grouping.names.index(name)] < FEWEST_IN_A_GROUP:
        return f"is too small to test, which takes {FEWEST_IN_A_GROUP} rows."
    if weakest.boundary == "gap":
        answer = f"is separate. Its nearest group is {other}"
    elif weakest.boundary == "valley":
        answer = f"is distinct. Its nearest group is {other}"
    elif weakest.boundary == "unknown":
        answer = f"may or may not be distinct from {other}"
    elif are_different(weakest, grouping):
        answer = f"and {other} are different, but they grade into each other"
    else:
        answer = f"is one continuum with {other}"
    return f"{answer}: {reason(weakest)}.{_meaning(weakest, grouping)}"


def changes_on_components(pair: Pair) -> dict[int, Kind]:
    """Separate and distinct are the same answer to whether the groups are real."""
    alike = PARTED if pair.boundary in PARTED else (pair.boundary,)
    return {count: kind for count, kind in pair.on_components.items() if kind not in alike}


def on_components(pair: Pair) -> str:
    if not (changes := changes_on_components(pair)):
        counts = joined([str(count) for count in pair.on_components])
        return f"The same answer on {counts} principal components." if counts else ""
    answers = [f"“{SHORT_VERDICTS[kind]}” on {count}" for count, kind in changes.items()]
    return f"The answer changes to {joined(answers)} principal components."
