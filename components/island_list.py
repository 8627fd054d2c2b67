"""Each island's sentence, and what else explains the islands."""

import json
from collections.abc import Mapping
from typing import Any

from dash import html

from mapcheck.components.island_detail import Focus, badge, drafting, sets
from mapcheck.components.island_figures import colour_of
from mapcheck.components.legend import swatch
from mapcheck.components.theme import Theme
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.confounds import Explanation
from mapcheck.compute.evidence.report import Report, masses_in

_MOST_LISTED = 6


def waiting(problem: str) -> list[Any]:
    return [html.H2("Are these islands real?"), html.P(problem or "The evidence is on its way.")]


def listed(explained: list[Explanation]) -> list[Explanation]:
    return [*explained[:_MOST_LISTED], *[e for e in explained[_MOST_LISTED:] if e.hides_inside][:3]]


def findings(
    report: Report,
    focus: Focus,
    explained: list[Explanation],
    batches: Mapping[str, list[str]],
    lassos: Mapping[str, str],
    theme: Theme,
) -> list[Any]:
    """`batches` gives the features that carry each column that could be a batch."""
    sentences = [
        html.Button(
            [swatch(colour_of(n, theme)), html.Span(island.summary), badge(island.boundary)],
            className="island" + " chosen" * (island is focus.island),
            **sets(island=island.name, against=""),
        )
        for n, island in enumerate(report.islands)
    ]
    return [
        html.H2("Are these islands real?"),
        html.P([html.B(report.summary), *_chain_link(report)]),
        html.Div(sentences, className="sentences"),
        drafting("islands"),
        *(lasso_buttons(lassos) if lassos else []),
        *(html.P(note, className="hint") for note in report.notes),
        html.H2("What else explains them"),
        *(html.P(finding) for finding in report.findings),
        *_table(listed(explained), batches),
        html.P(
            "A boundary is a fact about this reference space. It does not show that the groups "
            "matter, or what caused them.",
            className="caveat",
        ),
    ]


def _chain_link(report: Report) -> list[Any]:
    masses = masses_in((island.name for island in report.islands), report.pairs)
    valleys = [p for p in report.pairs if p.boundary == "valley" and not masses.connected(p.a, p.b)]
    if not valleys:
        return []
    pair = min(valleys, key=lambda pair: pair.distance)
    label = f"Show the rows that join {pair.a} and {pair.b}"
    return [" ", html.Button(label, className="link", **sets(island=pair.a, against=pair.b))]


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


def _table(explained: list[Explanation], batches: Mapping[str, list[str]]) -> list[Any]:
    if not explained:
        return [html.P("The data has no annotations, categories or id prefixes to try.")]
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
            html.Td(f"{mixing[0]:.0%} ({mixing[1]:.0%})" if mixing else ""),
        ]
        lines.append(html.Tr(cells))
    headings = {
        "": "",
        "Explains": "How much of the uncertainty about a row’s island it removes, beyond chance",
        "Neighbours alike": "How often a row’s 15 nearest share its value, and that by chance",
    }
    head = html.Thead(html.Tr([html.Th(name, title=meaning) for name, meaning in headings.items()]))
    return [html.Table([head, html.Tbody(lines)])]
