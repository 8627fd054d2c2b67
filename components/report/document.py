"""The report's page: the summary slide, the verdicts, the maps, and then the evidence."""

import base64
import hashlib
import json
from collections.abc import Sequence
from datetime import date
from urllib.parse import unquote_plus

from mapcheck.components.claims.card_view import badge, card_view, definitions, feature_list
from mapcheck.components.claims.svg_charts import svg
from mapcheck.components.common.elements import Element, element, select
from mapcheck.components.common.legend import swatch
from mapcheck.components.common.packing import Packed, as_json
from mapcheck.components.common.theme import LIGHT
from mapcheck.components.common.verdict_marks import badge as boundary_badge
from mapcheck.components.islands.island_figures import colour_of
from mapcheck.components.maps.curve_charts import MEASURES
from mapcheck.components.report.disclosure import DIFFERENCES_SHOWN, Disclosure
from mapcheck.components.report.island_contents import contents_of_island
from mapcheck.components.report.linked_maps import LinkedMaps
from mapcheck.components.report.markup import markup
from mapcheck.components.slide.slide_html import slide_view
from mapcheck.components.slide.slide_layout import laid_out
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.checks import Picture, series
from mapcheck.compute.claims.claim import CANNOT_SHOW
from mapcheck.compute.errors import counted, joined, without_flags
from mapcheck.compute.evidence.explain.markers import why_no_p_values
from mapcheck.compute.evidence.report_content import ReportContent, ScoredMap

_READING = (
    "Rows that lie close on a map are usually close in the data. On any map but PCA, the size of "
    "an island, its density and the distances between islands are not measurements."
)
_SCORES = (
    "Trustworthiness is 1 if no row has a false neighbour: one that is among its k nearest on the "
    "map but not in the data. Continuity is the reverse. A random map scores about 0.5 on both. "
    "Overlap is the share of the k nearest that a map keeps. High scores do not show that islands "
    "are real."
)
_BOUNDARIES = (
    "Verdicts come from the data, not from the map. Groups are separate if nothing lies between "
    "them, and distinct if density between them falls below half. Ranges are 90% intervals. Each "
    "group is judged against the one that it is least distinct from."
)


def document(
    found: ReportContent,
    linked: LinkedMaps,
    contents: Disclosure,
    cards: Sequence[Card],
    cards_left_out: int,
    css: str,
    script: str,
) -> str:
    """`cards` are newest first."""
    reference = found.reference
    title = f"What the maps of {reference.dataset.about.title} show"
    latest = {card.id: card for card in sorted(cards, key=lambda card: card.version)}
    shown = [card for card in cards if latest[card.id] is card]
    body = [
        slide_view(laid_out(found.summary)),
        element("h1", title),
        _hint(f"{', '.join(reference.summary)} · mapcheck, {date.today():%Y-%m-%d}"),
        *(element("p", element("b", without_flags(doubt))) for doubt in reference.doubts),
        _in_brief(found, shown, cards_left_out),
        _maps(found, linked),
        _curves(found),
        _islands(found),
        *(_card(card, [one for one in cards if one.id == card.id]) for card in shown),
        _about(found, contents, linked.with_ids),
    ]
    arrays: dict[str, str] = {}

    def named(array: Packed) -> dict[str, str]:
        arrays[array.digest] = base64.b64encode(array.content).decode()
        return array.by_name()

    # "<" never stands in the data, so that no name can end the script.
    payload = as_json(linked.payload, named).replace("<", "\\u003c")
    allowed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    policy += f"script-src 'sha256-{allowed}'"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"{markup(element('title', title))}<style>{css}</style></head>"
        f"<body>{markup(element('main', *body))}"
        f'<script type="application/json" id="scene">{payload}</script>'
        f'<script type="application/json" id="arrays">{json.dumps(arrays)}</script>'
        f"<script>{script}</script></body></html>\n"
    )


def _in_brief(found: ReportContent, cards: Sequence[Card], left_out: int) -> Element:
    claims = [
        element(
            "li",
            badge(card.outcome),
            " ",
            element("b", card.claim.statement),
            " ",
            card.withdrawn.in_words if card.withdrawn else card.summary,
        )
        for card in cards
    ]
    lines = [f"The islands are from {found.source}.", *found.verdicts.findings]
    return element(
        "section",
        element("p", found.verdicts.summary, className="lead"),
        element("p", " ".join(lines)),
        element("ul", *claims) if claims else None,
        _hint(f"Left out of this report: {counted(left_out, 'card')} on this data.")
        if left_out
        else None,
        className="brief",
    )


def _maps(found: ReportContent, linked: LinkedMaps) -> Element:
    controls = element(
        "p",
        element("label", "Colour ", select(linked.options.items(), "colour 0", id="colour")),
        element("label", "k ", select(((k, str(k)) for k in linked.ks), found.k, id="k")),
        element(
            "span",
            "Hover, or drag around rows, to see them on every map. Ctrl and scroll zooms.",
            id="chosen",
            role="status",
        ),
        className="controls",
    )
    legends = [
        element("div", *legend, data_legend=key, hidden=key != "colour 0", className="key")
        for key, legend in linked.legends.items()
    ]
    panels = [_panel(one, len(found.reference), linked.ks, found.k) for one in found.maps.values()]
    parts = controls, *legends, element("div", *panels, className="side-by-side")
    return element("section", element("h2", "The maps"), *parts, _hint(_READING))


def _panel(one: ScoredMap, rows: int, ks: Sequence[int], chosen: int) -> Element:
    name, label, settings = one.spec.name, one.spec.label, one.spec.in_words(rows)
    if one.layout.explained_variance is not None:
        settings = f"shows {one.layout.explained_variance:.0%} of the variance"
    about = "≈ " if one.fidelity.estimated else ""
    scores = [
        element(
            "p",
            f"At k = {k}: ",
            ", ".join(f"{n} {about}{getattr(one.fidelity, n)[k - 1]:.3f}" for n in MEASURES),
            data_k=k,
            hidden=k != chosen,
        )
        for k in ks
    ]
    picture = element("mc-map", data_map=name, role="img", aria_label=f"The map: {label}")
    return element("figure", element("h3", label), _hint(settings or "as given"), picture, *scores)


def _curves(found: ReportContent) -> Element:
    colours = {one.spec.label: LIGHT.colour_of_map(one.spec) for one in found.maps.values()}
    figures = []
    for measure, (title, gloss) in MEASURES.items():
        lines = tuple(
            series(one.spec.label, one.fidelity.k, getattr(one.fidelity, measure))
            for one in found.maps.values()
        )
        picture = Picture(kind="lines", series=lines, x="k", shaded=(found.k - 0.5, found.k + 0.5))
        heading = element("h3", title, element("span", gloss, className="hint"))
        figures.append(element("figure", heading, svg(picture, colours, LIGHT, 164)))
    sizes = [one.fidelity.rows_scored for one in found.maps.values() if one.fidelity.estimated]
    estimate = f" These are estimates, from {min(sizes):,} random rows." if sizes else ""
    parts = element("div", *figures, className="side-by-side"), _hint(_SCORES + estimate)
    return element("section", element("h2", "How much each map keeps"), *parts)


def _islands(found: ReportContent) -> Element:
    entries, to_merge = [], found.verdicts.continua if found.grouping.noun == "cluster" else []
    for n, (island, apart) in enumerate(zip(found.verdicts.islands, found.contrasts, strict=True)):
        differences = "; ".join(
            f"{one.name}: {' against '.join(one.values)}"
            for one in apart.differences[:DIFFERENCES_SHOWN]
        )
        words = (
            f"Against the rest{', on a sample' if apart.estimated else ''}: {differences}."
            if differences
            else ""
        )
        if rule := apart.rule:
            words += (
                f" The rule “{rule.text}” has precision {rule.precision:.0%} and coverage "
                f"{rule.coverage:.0%} on held-out rows."
            )
        label = island.caption.beside_the_name
        heading = [element("h3", f"{island.name}: {label}")] if label else []
        text = element(
            "div",
            *heading,
            element("p", island.summary),
            *contents_of_island(found, island),
            _hint(words),
        )
        entries.append(
            element("li", swatch(colour_of(n, LIGHT)), text, boundary_badge(island.boundary))
        )
    return element(
        "section",
        element("h2", "Are these islands real?"),
        element("ul", *entries, className="verdicts"),
        *(element("p", f"Merge {joined(one.groups)}. {one.why}") for one in to_merge),
        _hint(" ".join([_BOUNDARIES, *found.verdicts.notes, *_on_markers(found)])),
        className="flowing",
    )


def _on_markers(found: ReportContent) -> list[str]:
    if not any(island.markers for island in found.verdicts.islands):
        return []
    why = why_no_p_values(found.grouping.labels_from == "features")
    return [f"Markers are ranked by their effect against the rest. {why}"]


def _card(card: Card, versions: Sequence[Card]) -> Element:
    earlier = [
        element(
            "li",
            badge(one.outcome),
            f" Version {one.version}: {one.claim.statement}",
            f" ({one.withdrawn.in_words})" if one.withdrawn else None,
        )
        for one in versions
        if one is not card
    ]
    history = [element("p", "Earlier attempts:"), element("ul", *earlier)] if earlier else []
    return element("section", card_view(card, LIGHT, history), className="flowing own-page")


def _about(found: ReportContent, contents: Disclosure, may_quote_rows: bool) -> Element:
    reference = found.reference
    notes = " ".join(map(without_flags, reference.warnings))
    if not may_quote_rows:
        notes = f"{len(reference.warnings):,}, left out as they can quote rows."
    facts = {
        "Your columns": [contents.in_words],
        "Features": [feature_list(reference.features)],
        **({"Embedding": [reference.embedded.in_words]} if reference.embedded else {}),
        "Choices": [", ".join(map(unquote_plus, reference.choices.query().split("&")))],
        **({"Notes on reading": [notes]} if reference.warnings else {}),
        "Limits": [CANNOT_SHOW],
    }
    return element("section", element("h2", "About this file"), definitions(facts))


def _hint(text: str) -> Element:
    return element("p", text, className="hint")
