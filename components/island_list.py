"""The verdict, a line for each island, and what else explains the islands."""

import json
from collections.abc import Mapping
from typing import Any

from dash import html

from mapcheck.components.elements import element, select
from mapcheck.components.island_detail import Focus, drafting, sets
from mapcheck.components.island_figures import colour_of
from mapcheck.components.legend import swatch
from mapcheck.components.pair_matrix import pair_matrix
from mapcheck.components.theme import Theme
from mapcheck.components.verdict_marks import badge
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.confounds import Explanation
from mapcheck.compute.evidence.grouping import Grouping
from mapcheck.compute.evidence.grouping_origin import ORIGINS
from mapcheck.compute.evidence.sentences import density
from mapcheck.compute.evidence.verdicts import Island, Report

_MOST_LISTED = 6
_DENSITY = (
    "How dense the data is at its thinnest between the two, beside the thinner of them, with a 90% "
    "interval. Under 50% is a real dip."
)


def waiting(problem: str) -> list[Any]:
    return [html.P(problem or "Are these islands real? The evidence is on its way.")]


def verdict(report: Report, grouping: Grouping, is_guessed: bool) -> list[Any]:
    lead, stop, rest = report.summary.partition(". ")
    sentence = html.P([html.B(lead + stop), rest])
    if grouping.source == "map":
        return [sentence]
    control = select(ORIGINS.items(), report.labels_from, name="origin", data_setting=True)
    label = "Labels come from (our guess)" if is_guessed else "Labels come from"
    why = "Labels that were computed from these features differ even inside one continuum."
    return [sentence, element("label", html.Span(label, className="hint"), control, title=why)]


def listed(explained: list[Explanation]) -> list[Explanation]:
    causes = [one for one in explained if not one.is_circular]
    batches = [one for one in causes[_MOST_LISTED:] if one.could_be_a_batch or one.hides_inside]
    return [*causes[:_MOST_LISTED], *batches[:3]]


def findings(
    report: Report,
    grouping: Grouping,
    focus: Focus,
    explained: list[Explanation],
    batches: Mapping[str, list[str]],
    lassos: Mapping[str, str],
    theme: Theme,
) -> list[Any]:
    """`batches` gives the features that carry each column that could be a batch."""
    parts: list[Any] = [_island_table(report, grouping, focus, theme)]
    if len(report.islands) > 2:
        parts += [html.H2("Every pair"), pair_matrix(report, focus)]
    if report.continua and grouping.noun == "cluster":
        parts.append(html.H2("Clusters to merge"))
        parts += [html.P([html.B(f"{joined(one.groups)}. "), one.why]) for one in report.continua]
    return [
        *parts,
        *(lasso_buttons(lassos) if lassos else []),
        html.H2("What else explains them"),
        *(html.P(finding) for finding in report.findings),
        *_explaining_table(listed(explained), batches),
        *(html.P(note, className="hint") for note in report.notes),
        html.P(
            "A boundary is a fact about these features, as they are scaled. It does not show that "
            "the groups matter, or what caused them.",
            className="caveat",
        ),
        drafting("islands"),
    ]


def _island_table(report: Report, grouping: Grouping, focus: Focus, theme: Theme) -> html.Table:
    headings = [
        html.Th(grouping.noun.capitalize()),
        html.Th("Rows"),
        html.Th("Verdict"),
        html.Th("Nearest", title="The group that it is least distinct from"),
        html.Th("Density between", title=_DENSITY),
    ]
    lines = [
        _line(report, island, colour_of(n, theme), island is focus.island)
        for n, island in enumerate(report.islands)
    ]
    return html.Table([html.Thead(html.Tr(headings)), html.Tbody(lines)], className="island-table")


def _line(report: Report, island: Island, colour: str, is_chosen: bool) -> html.Tr:
    pair = report.pair(island.name, island.nearest)
    name = [swatch(colour), html.B(island.name), html.Span(island.make_up, className="hint")]
    ratio, _, interval = (density(pair) if pair else "").partition(" ")
    cells = [
        html.Td(html.Button(name)),
        html.Td(f"{island.size:,}"),
        html.Td(badge(island.boundary)),
        html.Td(island.nearest),
        html.Td([ratio, " ", html.Span(interval, className="hint")]),
    ]
    look = "island chosen" if is_chosen else "island"
    return html.Tr(
        cells, className=look, title=island.summary, **sets(island=island.name, against="")
    )


def lasso_buttons(lassos: Mapping[str, str]) -> list[Any]:
    def without(name: str) -> str:
        return json.dumps(
            {n: saved for n, saved in lassos.items() if n != name}, separators=(",", ":")
        )

    buttons = [
        html.Button(f"Remove {n}", className="link", **sets(lassos=without(n))) for n in lassos
    ]
    back = html.Button("Forget all lassos", className="link", **sets(lassos="", islands="umap"))
    return [html.P([*buttons, back], className="links")]


def _explaining_table(explained: list[Explanation], batches: Mapping[str, list[str]]) -> list[Any]:
    if not explained:
        return [html.P("The data has no other annotations, categories or id prefixes to try.")]
    lines = []
    for one in explained:
        column, mixing = one.factor.column, one.mixing
        remedies = {f"centre:{column}": "centre within it"} if column in batches else {}
        if batches.get(column):
            remedies[f"drop:{column}"] = f"drop {counted(len(batches[column]), 'column')}"
        links = [
            html.Button(text, className="link", **sets(remedy=how))
            for how, text in remedies.items()
        ]
        cells = [
            html.Td([one.factor.name, html.Div(links, className="links")], title=one.factor.name),
            html.Td(f"{one.overall:.0%}"),
            html.Td(f"{mixing[0]:.0%} ({mixing[1]:.0%} by chance)" if mixing else ""),
        ]
        lines.append(html.Tr(cells))
    headings = {
        "Column": "",
        "Explains": "How much of the uncertainty about a row’s group it removes, beyond chance",
        "Neighbours share it": "How often a row’s 15 nearest have its value",
    }
    head = html.Thead(html.Tr([html.Th(name, title=meaning) for name, meaning in headings.items()]))
    return [html.Table([head, html.Tbody(lines)], className="explaining")]
