"""The menus for exporting and presenting, and the bar of a presentation."""

import json
from collections.abc import Mapping
from typing import Any

from dash import html

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import action, element, select
from mapcheck.components.common.legend import data
from mapcheck.compute.data.csv_export import NOT_FEATURES
from mapcheck.compute.maps.map_spec import MapSpec


def buttons() -> list[Any]:
    return [
        html.Button("Share", id="copy-link", className="button", title="Copy a link to this view"),
        html.Button("Export", className="button", **data(menu="export-menu")),
        html.Button("Present", className="button", **data(menu="present-menu")),
    ]


def furniture() -> list[Any]:
    """Plain elements, as Dash has no popovers. assets/page.js builds them once."""
    return [menu("map-picker", "Maps on show"), _export_menu(), _present_menu(), _bar()]


def menu(name: str, label: str, *content: Any) -> Any:
    return element(
        "div",
        *content,
        id=name,
        popover=True,
        role="dialog",
        aria_label=label,
        className="menu",
        tabindex=-1,
    )


def entry(label: str, about: str, **attributes: Any) -> Any:
    words = element("b", label), element("span", about, className="hint")
    return element("button", *words, data_closes=True, **attributes)


def _when_offline(what: str) -> Any:
    return element("p", f"{what} once the page has caught up.", className="problem when-offline")


def _export_menu() -> Any:
    return menu(
        "export-menu",
        "Export",
        element(
            "h2",
            "Figures on this tab",
            element("span", "1920 × 1080, with a caption", className="hint"),
        ),
        element("ul", id="figures"),
        _when_offline("A figure can be exported"),
        element("h2", "Summary"),
        study_parts.hint("One slide with the verdict: PowerPoint, PNG or SVG."),
        study_parts.button(
            "Open the slide", {"tab": "summary"}, className="button", data_closes=True
        ),
        element("h2", "Rows"),
        study_parts.hint(
            "The selected rows, or all: ids, columns, coordinates, islands and errors. "
            + NOT_FEATURES
        ),
        action("Download CSV", data_click="download-rows", data_closes=True),
        element("h2", "Report"),
        study_parts.hint("One HTML file that works offline."),
        study_parts.button(
            "Prepare the report",
            {"tab": "claims", "card": "report"},
            className="button",
            data_closes=True,
        ),
    )


def _present_menu() -> Any:
    note = element(
        "input",
        type="text",
        name="note",
        placeholder="A note on this view",
        aria_label="Note",
        maxlength=1000,
    )
    title = element(
        "input",
        type="text",
        id="set-title",
        placeholder="Name this set",
        aria_label="Name of this set",
        maxlength=70,
    )
    only = select([], "", id="present-only", name="only", aria_label="Maps to present")
    return menu(
        "present-menu",
        "Present",
        element("h2", "Saved views", element("span", "Share takes them along", className="hint")),
        element(
            "div",
            element("select", id="view-sets", aria_label="Set of saved views"),
            title,
            action("Delete", id="delete-set", hidden=True, aria_label="Delete this set"),
            className="set-bar",
        ),
        element(
            "p",
            "This set is not yours. Any change makes a copy that is.",
            id="set-of-another",
            className="hint",
            hidden=True,
        ),
        element("ol", id="saved-views"),
        element("form", note, only, action("Save this view"), id="save-view"),
        _when_offline("A view can be saved"),
        action("Start presenting", "primary", id="start-presenting", data_closes=True),
        study_parts.hint("The arrow keys step through the views. Escape ends it."),
    )


def _bar() -> Any:
    return element(
        "footer",
        action("←", data_step=-1, aria_label="Previous view"),
        element("span", id="view-number"),
        action("→", data_step=1, aria_label="Next view"),
        element("p", id="view-note", aria_live="polite"),
        element("span", id="present-maps"),
        action("◐", data_click="toggle-theme", aria_label="Light or dark"),
        action("End", id="end-presenting"),
        id="present-bar",
    )


def map_choices(maps: Mapping[str, MapSpec], only: str) -> dict[str, list[Any]]:
    """For presenting one map alone: when a view is saved, and in the bar."""
    labels = {"": "All maps"} | {name: spec.label for name, spec in maps.items()}
    buttons = [
        study_parts.button(
            label,
            {"only": name, "enlarged": ""},
            className="button",
            data_only=name,
            aria_pressed=str(name == only).lower(),
        )
        for name, label in labels.items()
    ]
    options = [element("option", label, value=json.dumps(name)) for name, label in labels.items()]
    return {"present-only": options, "present-maps": buttons}
