"""The recommended setting: beside the default, among all that were tried, and ready to copy."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from mapcheck.components.common import charts, study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.small_map import dots
from mapcheck.components.common.theme import Theme
from mapcheck.compute.evidence.tuning.recommendation import Recommendation, Tried


def recommendation(
    found: Recommendation, adopting: Mapping[str, Any], legend: Sequence[Any], theme: Theme
) -> list[Element]:
    """`adopting` holds the settings of the page that give the best map."""
    is_final = found.is_final
    lead = found.advice if is_final else f"Still searching. The best so far: {found.best.label}."
    adopt = element(
        "button",
        "Use it on the Maps tab",
        className="button primary",
        name="adopt",
        data_typed=json.dumps(adopting),
    )
    trade = study_parts.figure(
        "Every setting tried", "hollow: tears, hides or not judged", _trade_off(found, theme)
    )
    shown = [
        element("div", element("p", lead, className="lead"), adopt, className="recommended-lead"),
        element("p", found.reasons, " ", element("b", found.on_range), className="reasons"),
        study_parts.across(trade, *_maps(found), kind="recommended"),
        element("div", *legend, className="recommended-legend"),
    ]
    if not is_final:
        return shown
    return [
        *shown,
        _to_copy("Code", element("code", found.code)),
        *_clusterings(found),
        _to_copy("Methods", element("p", found.methods)),
        element("p", found.caveat, className="caveat"),
    ]


def _maps(found: Recommendation) -> list[Element]:
    """If the default is the best, the closest of the others stands beside it."""
    best, default = found.best, found.default
    if best is not default:
        return [_tile("Default", default, found), _tile("Recommended", best, found)]
    others = sorted(
        (one for one in found.tried if one is not best),
        key=lambda one: (not one.is_as_good, -one.trial.scores.overlap),
    )
    beside = [
        _tile("As good" if one.is_as_good else "Also tried", one, found) for one in others[:1]
    ]
    return [*beside, _tile("Default, recommended", best, found)]


def _tile(word: str, one: Tried, found: Recommendation) -> Element:
    scores = one.trial.scores
    lines = (
        f"Keeps {scores.overlap * found.k:.1f} of {found.k} · layout {scores.geodesic:.2f}",
        one.on_islands + found.on_sample,
    )
    return element(
        "div",
        element("b", word),
        element("span", one.label),
        dots(one.coords, found.rows),
        *(element("span", line, className="hint") for line in lines),
        className="tile" + " chosen" * one.is_best,
    )


def _trade_off(found: Recommendation, theme: Theme) -> Element:
    def points(some: Sequence[Tried], name: str, **style: Any) -> charts.Trace:
        across = [one.trial.scores.overlap * found.k for one in some]
        up = [one.trial.scores.geodesic for one in some]
        hover = "%{hovertext}<br>keeps %{x:.1f}, layout %{y:.2f}<extra></extra>"
        return charts.trace(across, up, name, mode="markers", **style) | {
            "hovertext": [f"{one.label}<br>{one.on_islands}" for one in some],
            "hovertemplate": hover,
        }

    traces = []
    for name, label in {one.method.name: one.method.label for one in found.tried}.items():
        some = [one for one in found.tried if one.method.name == name]
        symbols = ["circle" if one.agrees else "circle-open" for one in some]
        marker = {"color": theme.methods[name], "size": 8, "symbol": symbols}
        traces.append(points(some, label, marker=marker))
    for word, one, symbol in (
        ("Default", found.default, "square"),
        ("Best", found.best, "diamond"),
    ):
        marker = {"color": theme.ink, "size": 15, "symbol": f"{symbol}-open"}
        traces.append(points([one], word, marker=marker))
    across = charts.axis(f"Local: neighbours kept, of {found.k}")
    return charts.chart(traces, across, charts.axis("Global: layout as a whole"), theme)


def _clusterings(found: Recommendation) -> list[Element]:
    if not found.clusterings:
        return []
    lines = (
        [
            one.name,
            str(one.clusters),
            one.verdict.capitalize(),
            f"{one.why.capitalize()[:1]}{one.why[1:]}.",
        ]
        for one in found.clusterings
    )
    table = study_parts.table(["Column", "Clusters", "Verdict", "Why"], lines, "clusterings")
    body = element("div", element("p", element("b", found.on_clusterings)), table)
    return [element("section", element("h3", "Clusterings"), body, className="write-up")]


def _to_copy(title: str, text: Element) -> Element:
    button = element(
        "button", "Copy", className="button", data_copies=True, aria_label=f"Copy: {title}"
    )
    return element("section", element("h3", title), text, button, className="write-up")
