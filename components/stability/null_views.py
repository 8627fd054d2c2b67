"""The real map beside its nulls, and hidden among them."""

import json

import numpy as np

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.small_map import dots
from mapcheck.compute.evidence.findings import LineUp, NullMap, Nulls
from mapcheck.compute.evidence.stability.null_models import NULL_NAMES

_REAL = (
    "All four are drawn alike and without colours. Masses are the islands that remain once those "
    "with no boundary between them are joined."
)


def beside_nulls(found: Nulls) -> list[Element]:
    tiles = [_tile(one) for one in (found.real, *found.nulls)]
    return study_parts.finding(found, element("div", *tiles, className="tiles nulls"))


def _tile(one: NullMap) -> Element:
    def span(values: list[int] | list[float], form: str) -> str:
        return " to ".join(dict.fromkeys(format(v, form) for v in (min(values), max(values))))

    name = NULL_NAMES.get(one.name, "the real data")
    heading = [name[0].upper() + name[1:]]
    if one.name in NULL_NAMES:
        verdict, kind = ("beaten", "gap") if one.is_beaten else ("not beaten", "none")
        heading.append(element("span", verdict, className=f"badge {kind}"))
    scores = (
        f"islands {span(one.islands, 'd')} · distinct groups {span(one.masses, 'd')} · "
        f"silhouette {span(one.silhouettes, '.2f')}"
    )
    return element(
        "div",
        element("b", *heading),
        dots(one.coords),
        element("span", scores),
        study_parts.hint(one.meaning or _REAL),
        className="tile" + (" chosen" if one.name not in NULL_NAMES else ""),
    )


def line_up(found: LineUp, turn: int, guess: str | None) -> list[Element]:
    """Until there is a guess, which may be empty, nothing on the page tells the maps apart."""
    tiles = []
    for place, coords in enumerate(found.maps):
        number, is_real = str(place + 1), guess is not None and place == found.real
        label = (
            number
            + (" · the real one" if is_real else "")
            + (" · your pick" if guess == number else "")
        )
        picks = json.dumps({"guess": f"{found.name}:{number}"}) if guess is None else None
        # In a shuffled order, as the real rows may be sorted.
        shuffled = np.random.default_rng(place).permutation(coords)
        tile = element("b", label), dots(shuffled)
        kind = "tile" + (" chosen" if is_real else "")
        tiles.append(element("button" if picks else "div", *tile, className=kind, data_view=picks))
    lead, *rest = study_parts.finding(found, element("div", *tiles, className="tiles line-up"))
    steps = [("Another line-up", {"round": str(turn + 1), "guess": ""})]
    if guess is None:
        steps.insert(0, ("Reveal", {"guess": f"{found.name}:"}))
    else:
        said = f"The real map is number {found.real + 1}."
        if guess == str(found.real + 1):
            said += " You picked it: a sign that it shows something that this null lacks."
        elif guess:
            said += " You picked another: no sign that it shows more than this null does."
        lead = element("p", said, className="lead")
    return [element("div", lead, study_parts.actions(*steps), className="beside"), *rest]
