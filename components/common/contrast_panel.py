"""What sets a group apart: its most different columns, and a rule."""

from typing import Any

from dash import html

from mapcheck.compute.arrays import Floats
from mapcheck.compute.evidence.explain.contrast import Contrast, Difference

_SMALL_EFFECT = 0.5
_ON_COORDINATES = (
    "Features that are bare coordinates or pixels are not ranked, as their names say nothing."
)


def contrast_panel(found: Contrast, colours: tuple[str, str], against: str) -> list[Any]:
    heading = html.H3(f"What sets it apart from {against}")
    if found.hides_coordinates and not any(
        abs(d.effect) >= _SMALL_EFFECT for d in found.differences
    ):
        return [html.P(_ON_COORDINATES, className="hint")]
    if not found.differences:
        return [heading, html.P("No column differs, or one side has too few rows to compare.")]
    best = found.differences[0]
    lead = f"The largest difference: {best.name} ({best.values[0]} against {best.values[1]})."
    if abs(best.effect) < _SMALL_EFFECT:
        lead = "No column differs by as much as half a standard deviation."
    parts = [
        heading,
        html.P(f"{lead} {found.on_units}".strip()),
        html.Div(
            [c for d in found.differences for c in _line(d, colours)], className="differences"
        ),
    ]
    if rule := found.rule:
        parts += [
            html.P(rule.text, className="rule"),
            html.P(
                f"On {rule.held_out:,} held-out rows, {rule.precision:.0%} of those that meet this "
                f"rule are in the group, and it covers {rule.coverage:.0%} of the group."
            ),
        ]
    caveat = (
        "Means, and their difference in standard deviations. Any cut of a continuum differs too."
    )
    if found.hides_coordinates:
        caveat += f" {_ON_COORDINATES}"
    if found.estimated:
        caveat += " Estimated from a random sample of rows."
    return [*parts, html.P(caveat, className="hint")]


def silhouette(heights: Floats, colour: str) -> html.Div:
    """A histogram, with heights from 0 to 1."""
    corners = [
        f"{(n + side) / len(heights):.1%} {1 - height:.0%}"
        for n, height in enumerate(heights)
        for side in (0, 1)
    ]
    outline = f"polygon(0 100%, {', '.join(corners)}, 100% 100%)"
    return html.Div(style={"background": colour, "clipPath": outline})


def _line(found: Difference, colours: tuple[str, str]) -> list[Any]:
    name = found.name + (" (not a feature)" if not found.is_feature else "")
    shapes = [silhouette(found.histograms[n], colours[n]) for n in (1, 0)]
    effect = found.in_words
    return [
        html.Span(name, className="of-column"),
        html.Span(" against ".join(found.values), className="hint"),
        html.Div(shapes, className="shapes"),
        html.B(effect),
    ]
