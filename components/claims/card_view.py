"""One card: its outcome first, then each check with its number, threshold and picture."""

from collections.abc import Mapping, Sequence

import numpy as np

from mapcheck.components.claims.svg_charts import svg
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.legend import swatch
from mapcheck.components.common.theme import Theme
from mapcheck.components.islands.island_figures import colour_of
from mapcheck.compute.claims.card import Card, Group
from mapcheck.compute.claims.checks import PARTS, Check, Outcome, Picture, series
from mapcheck.compute.claims.claim import NOTES
from mapcheck.compute.data.columns.coordinates import anonymous_among
from mapcheck.compute.errors import counted, without_flags
from mapcheck.compute.evidence.explain.decision_rule import predicts_well
from mapcheck.compute.evidence.islands.grouping import REST
from mapcheck.compute.evidence.islands.sentences import VERDICTS

_SIGNS = {"passed": "✓ passed", "failed": "✕ failed", "unknown": "? not tested", "noted": "noted"}
_MOST_POINTS, _MOST_FEATURES = 2500, 60


def badge(outcome: Outcome | None) -> Element:
    return element("span", outcome or "not finished", className=f"outcome {outcome or ''}")


def card_view(card: Card, theme: Theme, actions: Sequence[Element] = ()) -> Element:
    colours = {group.name: colour_of(n, theme) for n, group in enumerate(card.groups)}
    colours |= {name: theme.other for name in (REST, "other rows") if name not in colours}
    sections = [
        element("section", element("h3", title), *(_check(one, colours, theme) for one in checks))
        for part, title in PARTS.items()
        if (checks := [check for check in card.checks if check.part == part])
    ]
    lead = card.summary or "The claim is frozen, and has no outcome yet."
    withdrawn = card.withdrawn and element("p", card.withdrawn.in_words, className="withdrawn")
    return element(
        "article",
        element("h2", badge(card.outcome), " ", card.claim.statement),
        withdrawn,
        element("p", lead, className="verdict"),
        *actions,
        element("div", _facts(card, colours), _map(card, colours, theme), className="facts"),
        *sections,
        element("p", card.cannot_show, className="caveat"),
        _record(card),
        className="claim-card",
    )


def _facts(card: Card, colours: Mapping[str, str]) -> Element:
    claim, rows = card.claim, card.reference.rows_used
    groups = [
        element(
            "span",
            swatch(colours[group.name]),
            f" {group.name}: {group.label}" if group.label else f" {group.name}",
            f" ({counted(len(group.ids), 'row')})",
            className="member",
        )
        for group in card.groups
    ]
    if isinstance(claim.groups, str):
        groups.append(f"by {claim.groups}")
    if claim.drawn_on_map:
        groups.append(element("b", "drawn after looking at a map", className="marked"))
    wanted = f" ({VERDICTS[claim.boundary].lower()})" if claim.kind == "clusters" else ""
    by = f" by {card.author}" if card.author else ""
    facts = {
        "Claim": [
            f"{claim.kind}{wanted}, version {card.version}, "
            f"frozen {card.created:%Y-%m-%d %H:%M} UTC{by}"
        ],
        "Decision": [claim.decision],
        "Groups": groups,
        "Reference": [f"{card.data.name}: {', '.join(card.reference.summary)}"],
        "Embedding": [f"{made.column} by {made.in_words}"] if (made := card.data.embedded) else [],
        "Map": [card.map_spec.described(rows)] if card.map_spec.method != card.method else [],
        "Scale": [f"k = {claim.k}; {card.method.label} with {card.method.in_words(rows)}"],
        **{label: [getattr(claim, name)] for name, label in NOTES.items()},
    }
    return definitions({name: parts for name, parts in facts.items() if any(parts)})


def feature_list(features: Sequence[str]) -> str:
    more = len(features) - _MOST_FEATURES
    return ", ".join(features[:_MOST_FEATURES]) + (f" and {more:,} more" if more > 0 else "")


def definitions(facts: Mapping[str, Sequence[Element]]) -> Element:
    entries = ((element("dt", name), element("dd", *parts)) for name, parts in facts.items())
    return element("dl", *(part for entry in entries for part in entry))


def _map(card: Card, colours: Mapping[str, str], theme: Theme) -> Element:
    if (drawing := card.maps.get(card.claim.method)) is None:
        return None
    rows = np.random.default_rng(0).permutation(len(drawing.x))[:_MOST_POINTS]
    x, y, labels = np.array([drawing.x, drawing.y, drawing.groups])[:, rows]
    names = dict(enumerate(["other rows", *(group.name for group in card.groups)], -1))
    dots = tuple(series(name, x[labels == n], y[labels == n]) for n, name in names.items())
    pens = {**colours, "other rows": theme.other if card.groups else theme.plain}
    caption = f"{card.map_spec.label}, as it was"
    if len(rows) < card.reference.rows_used:
        caption += f": a random {len(rows):,} rows"
    picture = svg(Picture(kind="map", series=dots), pens, theme, 170)
    return element("figure", picture, element("figcaption", caption, className="hint"))


def _check(check: Check, colours: Mapping[str, str], theme: Theme) -> Element:
    numbers = (
        definitions({"Found": [check.found], "Needed": [check.needed]}) if check.found else None
    )
    words = element(
        "div",
        element("h4", element("span", _SIGNS[check.status], className="sign"), check.title),
        element("p", check.finding),
        numbers,
    )
    picture = check.picture and element("figure", svg(check.picture, colours, theme))
    return element("div", words, picture, className=f"check is-{check.status}")


def has_a_telling_rule(card: Card, group: Group) -> bool:
    """A replay uses a rule on bare coordinates too, but it would tell a reader nothing."""
    coordinates = anonymous_among({*card.reference.features, *group.rule_columns})
    is_good = predicts_well(group.precision or 0, group.coverage or 0)
    return is_good and coordinates.isdisjoint(group.rule_columns)


def _record(card: Card) -> Element:
    facts = {
        "Card": [card.name],
        "Data’s hash": [card.data.hash],
        "Features": [feature_list(card.reference.features)],
        "Notes on reading": [" ".join(map(without_flags, card.reference.warnings))],
        **{
            f"Rule for {group.name}": [
                f"{group.rule} (precision {group.precision:.0%}, coverage {group.coverage:.0%})"
            ]
            for group in card.groups
            if has_a_telling_rule(card, group)
        },
        "Libraries": [", ".join(f"{name} {version}" for name, version in card.libraries.items())],
    }
    listing = definitions({name: parts for name, parts in facts.items() if any(parts)})
    return element("details", element("summary", "What a replay needs"), listing)
