"""How a boundary looks, the same on the map, in the table, in the matrix and in a report."""

from dash import html

from mapcheck.compute.evidence.boundary.pairs import Kind
from mapcheck.compute.evidence.islands.sentences import SHORT_VERDICTS, VERDICTS

# So that no verdict rests on colour alone.
SIGNS: dict[Kind, str] = {"gap": "✓", "valley": "✓", "none": "✕", "unknown": "?"}


def marked(kind: Kind) -> str:
    return f"{SIGNS[kind]} {SHORT_VERDICTS[kind]}"


def badge(kind: Kind) -> html.Span:
    return html.Span(marked(kind), className=f"badge {kind}", title=VERDICTS[kind])


def key() -> html.P:
    entries = [
        html.Span([html.Span(SIGNS[kind], className=f"mark {kind}"), words])
        for kind, words in VERDICTS.items()
    ]
    return html.P(entries, className="verdict-key")
