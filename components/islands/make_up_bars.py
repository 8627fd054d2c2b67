"""What two groups are made of, by one factor, as stacked bars."""

from typing import Any

from dash import html

from mapcheck.components.common.legend import swatch
from mapcheck.components.common.theme import Theme
from mapcheck.compute.data.short_labels import shortened
from mapcheck.compute.evidence.explain import make_up
from mapcheck.compute.evidence.explain.confounds import Explanation
from mapcheck.compute.evidence.islands.sentences import percent

_LONGEST_NAME = 28


def make_up_bars(
    explanation: Explanation, names: tuple[str, ...], a: int, b: int, theme: Theme
) -> list[Any]:
    sentence = html.P(make_up.of_a_split(explanation, names, a, b))
    shown = [*dict.fromkeys(n for group in (a, b) for n in make_up.commonest(explanation, group))]
    if not shown:
        return [sentence]
    levels = explanation.factor.levels
    # From the far end of the palette, as its first colours stand for the groups.
    colours = dict(zip(shown, reversed(theme.categories), strict=False))
    lines = []
    for group in (a, b):
        shares = explanation.table[group] / explanation.table[group].sum()
        pieces = [
            html.Span(
                title=f"{levels[level]}: {percent(shares[level])}",
                style={"width": f"{shares[level]:.2%}", "background": colour},
            )
            for level, colour in colours.items()
        ]
        lines += [
            html.Span(shortened(names[group], names, _LONGEST_NAME)),
            html.Div(pieces, style={"background": theme.blank}),
        ]
    key = [html.Span([swatch(colour), " ", levels[level]]) for level, colour in colours.items()]
    if explanation.table[[a, b]][:, shown].sum() < explanation.table[[a, b]].sum():
        key.append(html.Span([swatch(theme.blank), " others"]))
    return [sentence, html.Div(lines, className="share-bars"), html.P(key, className="links hint")]
