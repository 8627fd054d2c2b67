"""The scree, and what the two components on show are made of."""

import numpy as np

from mapcheck.components.common import charts, study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.plotly_text import as_label
from mapcheck.components.common.theme import Theme
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.findings import Components

_LOADINGS = 8
_FEWEST_IN_SCREE = 30


def components(
    found: Components, reference: Reference, outcome: str | None, theme: Theme
) -> list[Element]:
    carrier = 0 if found.carried is None else int(found.carried.argmax()) + 1
    count = min(len(found.shares), max(_FEWEST_IN_SCREE, carrier, *found.shown))
    numbers, shares = np.arange(count) + 1, found.shares[:count]
    colours = [theme.methods["pca"] if n in found.shown else theme.other for n in numbers]
    traces = [
        charts.trace(
            numbers, shares, "share of the variance", type="bar", marker={"color": colours}
        ),
        charts.line(numbers, shares.cumsum(), "so far", theme.ink, "dot"),
    ]
    if outcome and found.carried is not None:
        name, marker = f"goes with {as_label(outcome)}", {"color": theme.kinds["false"], "size": 7}
        dots = charts.trace(numbers, found.carried[:count], name, mode="markers", marker=marker)
        traces.append(dots)
    across = charts.axis("component", showgrid=False, dtick=1 if count <= 15 else 5)
    scree = charts.chart(traces, across, {"tickformat": ".0%", "range": [-0.02, 1.03]}, theme)
    shown = [n for n in dict.fromkeys(found.shown) if n <= len(found.shares)]
    steps = [("Show each row’s reconstruction error", {"overlay": "residual", "tab": "maps"})]
    if found.warning:
        steps.insert(0, (f"Show component {carrier}", {"up": str(carrier)}))
    return study_parts.finding(
        found,
        study_parts.figure(
            "Scree", (f"the first {count}" if count < reference.matrix.shape[1] else ""), scree
        ),
        study_parts.across(*(_loadings(found, number, reference, theme) for number in shown)),
        study_parts.actions(*steps),
    )


def _loadings(found: Components, number: int, reference: Reference, theme: Theme) -> Element:
    loadings, cells = found.loadings[:, number - 1], []
    for dimension in np.argsort(-np.abs(loadings), kind="stable")[:_LOADINGS]:
        name, value = reference.dimension_name(int(dimension)), loadings[dimension]
        width = abs(value) / np.abs(loadings).max() / 2
        style = {"width": f"{width:.1%}", "marginLeft": f"{0.5 - width * (value < 0):.1%}"}
        cells += [
            element("span", name, title=name),
            element("div", element("div", style=style | {"background": theme.methods["pca"]})),
            element("b", f"{value:+.2f}"),
        ]
    gloss = f"{found.shares[number - 1]:.1%} of the variance · largest loadings"
    return study_parts.figure(
        f"Component {number}", gloss, element("div", *cells, className="bars")
    )
