"""The map of a slide: its dots, boundaries, names and key."""

from dataclasses import replace

import numpy as np

from mapcheck.components.common.theme import LIGHT
from mapcheck.components.slide.name_placing import NamePlacer, leader_of
from mapcheck.components.slide.slide_shapes import Box, Dash, Dots, Paragraph, Shape, Stroke, Text
from mapcheck.components.slide.territories import Territories
from mapcheck.components.slide.text_fitting import first_terms, fitted, measured
from mapcheck.compute.arrays import Floats
from mapcheck.compute.errors import joined
from mapcheck.compute.evidence.boundary.pairs import Kind
from mapcheck.compute.evidence.summary.plain_text import brief
from mapcheck.compute.evidence.summary.summary_content import Summary

KEY_HEIGHT = 34
_MARGIN, _INSET, _WIDEST_NAME, _SHORTEST_LEADER = 16, 4, 125, 9
_MOST_DESCRIBED, _MOST_NAMED, _WIDEST_ASIDE = 7, 14, 88
_LINES: dict[Kind, tuple[str, str, float, Dash]] = {
    "gap": ("Real boundary", LIGHT.ink, 1.3, "solid"),
    "valley": ("Real boundary", LIGHT.ink, 1.3, "solid"),
    "none": ("No boundary", LIGHT.verdicts["none"], 1.3, "dashed"),
    "unknown": ("Cannot tell", LIGHT.muted, 1.4, "dotted"),
}


def colours_of(summary: Summary) -> list[str]:
    """Of each group, as on the Islands tab. Those that the table gathers are grey."""
    shown = [line.groups[0] for line in summary.facts.lines if line.kind == "group"]
    palette, colours = LIGHT.categories, [LIGHT.other] * len(summary.facts.names)
    for group in sorted(shown):
        in_turn = palette[group % len(palette) :] + palette
        colours[group] = next(colour for colour in in_turn if colour not in colours)
    return colours


def map_of(summary: Summary, whole: Box) -> tuple[Dots, list[Shape]]:
    box = Box(whole.x, whole.y, whole.width, whole.height - KEY_HEIGHT)
    points, labels = _within(summary.coords, box), summary.facts.grouping.labels
    territories, kinds = Territories(points, labels, box), summary.boundaries
    names, colours = summary.facts.names, colours_of(summary)
    borders = []
    for (a, b), line in territories.borders():
        meaning, colour, width, dash = _LINES[kinds[a, b]]
        called = f"{meaning}: {brief(names[a])} | {brief(names[b])}"
        borders.append(Stroke(called, line, colour, width, dash))
    placer = NamePlacer(box, territories, [border.points for border in borders])
    for group in range(len(names)):
        placer.keep_clear(points[labels == group])
    order = np.random.default_rng(0).permutation(summary.drawn)
    dots = Dots(
        box,
        points[order],
        np.where(labels < 0, len(names), labels)[order],
        [*colours, LIGHT.blank],
        float(np.clip(130 / np.sqrt(len(order)), 1.5, 6)),
        _described(summary),
    )
    tags = _names(summary, placer, territories.homes, colours)
    return dots, [*borders, *tags, *_key(summary, box)]


def _within(coords: Floats, box: Box) -> Floats:
    """With equal scales, and every point in view."""
    low, high = coords.min(axis=0), coords.max(axis=0)
    room = np.array([box.width, box.height]) - 2 * _MARGIN
    scale = 1 / (((high - low) / room).max() or 1)
    middle = [box.x + box.width / 2, box.y + box.height / 2]
    return np.asarray((coords - (low + high) / 2) * [scale, -scale] + middle)


def _names(
    summary: Summary, placer: NamePlacer, homes: list[Floats], colours: list[str]
) -> list[Shape]:
    facts = summary.facts
    shown = [line for line in facts.lines if line.kind == "group"]
    wanted: dict[int, list[Paragraph]] = {}
    for line in sorted(shown, key=lambda line: line.size):
        name = fitted(Paragraph(line.name, 10.5, bold=True), _WIDEST_NAME, least=9)
        if name.text != line.name:
            name = fitted(Paragraph(line.name, 9, bold=True), _WIDEST_NAME, 2)
        words = first_terms(Paragraph(line.description, 8.5, LIGHT.muted), _WIDEST_NAME)
        # The table has the rest of the description.
        words = replace(words, text=words.text.removesuffix(", …"))
        is_whole = words.text and not words.text.endswith("…")
        is_described = is_whole and len(facts.names) <= _MOST_DESCRIBED
        wanted[line.groups[0]] = [name, words] if is_described else [name]
    # The table only lists the others. Many long names would hide the map.
    for group in (group for group in range(len(facts.names)) if group not in wanted):
        key, name_in_full = facts.grouping.names[group], facts.names[group]
        text = key if name_in_full in (f"Group {key}", f"Cluster {key}") else name_in_full
        tag = Paragraph(text, 8.5, LIGHT.muted)
        if len(text) <= 2 or (len(facts.names) <= _MOST_NAMED and measured(tag) <= _WIDEST_ASIDE):
            wanted[group] = [tag]
    leaders, tags = list[Shape](), list[Shape]()
    for group, paragraphs in wanted.items():
        width = max(map(measured, paragraphs)) + 2 * _INSET
        box = placer.place(group, width, sum(one.height for one in paragraphs) + 4)
        if box is None:
            continue
        called, leader = brief(facts.names[group]), leader_of(box, homes[group])
        if np.hypot(*(leader[1] - leader[0])) >= _SHORTEST_LEADER:
            leaders.append(Stroke(f"Pointer: {called}", leader, LIGHT.muted, 0.6))
        look = LIGHT.paper, colours[group]
        tags.append(Text(f"Name: {called}", box, tuple(paragraphs), "center", 0, *look))
    return [*leaders, *tags]


def _key(summary: Summary, box: Box) -> list[Shape]:
    shapes, x, y = list[Shape](), box.x, box.bottom + 5
    kinds: tuple[Kind, ...] = ("gap", "none", "unknown") if summary.boundaries else ()
    for meaning, colour, width, dash in (_LINES[kind] for kind in kinds):
        sample = np.array([[x, y + 7], [x + 26, y + 7]])
        words = Paragraph(meaning, 10)
        shapes.append(Stroke(f"Key line: {meaning}", sample, colour, width, dash))
        shapes.append(Text(f"Key: {meaning}", Box(x + 31, y, measured(words) + 2, 14), (words,)))
        x += 31 + measured(words) + 18
    reading = f"Each dot is one {summary.facts.noun}; similar ones lie close together."
    note = fitted(Paragraph(reading, 9, LIGHT.muted), box.width)
    return [*shapes, Text("Key: dots", Box(box.x, y + 15 * bool(kinds), box.width, 14), (note,))]


def _described(summary: Summary) -> str:
    facts = summary.facts
    groups = joined([f"{brief(line.name)} ({line.size:,})" for line in facts.lines[:-1]])
    return f"A map with a dot for each {facts.noun}, coloured by group: {groups}."
