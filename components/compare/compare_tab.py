"""The frame of the Compare tab, its choosers and its sentence."""

import json
from collections.abc import Mapping

from dash import html

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.status_bar import status_bar
from mapcheck.compute.errors import without_flags
from mapcheck.compute.evidence.comparing import comparison_words as words
from mapcheck.compute.evidence.comparing.differences_found import Differences

PARTS = ("controls", "verdict", "maps", "legend", "views", "detail", "caveat")
_MOST_SUGGESTED = 8


def compare_tab() -> html.Div:
    part = {name: html.Div(id=f"compare-{name}") for name in PARTS}
    return html.Div(
        [
            html.Div([part["controls"], status_bar("compare")], className="toolbar"),
            part["verdict"],
            html.Section([part["maps"], part["legend"]], className="card map-pair"),
            html.Section([part["views"], part["detail"]], className="card differences-card"),
            part["caveat"],
            html.Button(id="download-comparison", hidden=True),
        ],
        id="compare-tab",
    )


def space_chooser(
    setting: str, label: str, spaces: Mapping[str, tuple[str, str]], chosen: str
) -> Element:
    """`spaces` gives each its heading and its name."""
    headed: dict[str, list[Element]] = {}
    for spelling, (heading, name) in spaces.items():
        option = element("option", name, value=json.dumps(spelling), selected=spelling == chosen)
        headed.setdefault(heading, []).append(option)
    items = [element("optgroup", *options, label=heading) for heading, options in headed.items()]
    unset = None if chosen else element("option", "Choose…", value='""', selected=True)
    control = element("select", unset, *items, name=setting, data_setting=True)
    return element("label", element("span", label, className="field-label"), control)


def verdict(found: Differences) -> list[Element]:
    said = [without_flags(warning) for warning in words.warnings(found)]
    return [
        element("p", words.lead(found), className="lead"),
        element("p", words.details(found), className="besides"),
        element("p", " ".join(said), className="problem") if said else None,
    ]


def caveat(found: Differences) -> list[Element]:
    download = element(
        "button", "Download CSV", className="button", data_click="download-comparison"
    )
    return [element("p", words.caveat(found), className="caveat"), download]


def one_space_only(others: Mapping[str, str]) -> list[Element]:
    buttons = [(name, {"space_b": spelling}) for spelling, name in others.items()]
    ways = (
        "Two models, or before and after integration: save both as columns of vectors in one file, "
        "or as two entries of an AnnData’s obsm.",
        "Two files of the same rows: open the other one too, and choose it under Against. Rows are "
        "matched by id, or else by position.",
        "The same text under two models: embed it with each in the Data tab, and choose the "
        "earlier one under Against.",
    )
    return [
        element("p", "This file has one space only. Choose a second.", className="lead"),
        element("p", "See what another choice would change:") if buttons else None,
        study_parts.actions(*buttons[:_MOST_SUGGESTED]),
        element("p", "Or bring a second space:"),
        element("ul", *(element("li", way) for way in ways)),
    ]
