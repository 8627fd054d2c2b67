"""The header: one line at any width. What has no room in it is in its More menu."""

from typing import Literal

from dash import html

from mapcheck.components.common.controls import choice, field, switch
from mapcheck.components.common.elements import Element, action, element
from mapcheck.components.common.legend import data
from mapcheck.components.page import menus
from mapcheck.compute.data.size_limits import most_bytes, too_big

Tab = Literal[
    "maps", "islands", "labels", "compare", "stability", "structure", "claims", "summary", "data"
]
_QUESTIONS: dict[Tab, str] = {
    "maps": "What does each map get wrong?",
    "islands": "Are these groups real?",
    "labels": "Which rows may have the wrong label?",
    "compare": "Which of two spaces is better?",
    "stability": "Does the picture survive other settings?",
    "structure": "Distances, density, shape and order",
    "claims": "Put a statement to the test",
    "summary": "One slide with the verdict",
    "data": "How the file was read, and the reference",
}


def header() -> html.Header:
    limit = data(limit=most_bytes(), refusal=too_big())
    opens = "Open a file of yours, or drop it anywhere"
    return html.Header(
        [
            html.H1("mapcheck"),
            switch("tab", {name: name.capitalize() for name in _QUESTIONS}, kind="tabs"),
            html.Button("More", id="more", **data(menu="more-menu")),
            field("Dataset", choice("data", {}, searchable=True), "", "bare"),
            html.Button("Open…", id="open-file", className="button", title=opens, **limit),
            html.Button(id="summary", **data(tab="data")),
            html.Div(id="reference-notes"),
            *menus.buttons(),
            html.Button("◐", id="toggle-theme", className="button", title="Light or dark"),
        ]
    )


def more_menu(can_sign_out: bool) -> Element:
    tabs = [
        menus.entry(name.capitalize(), question, data_tab=name)
        for name, question in _QUESTIONS.items()
    ]
    of_the_header = [
        action("Open a file…", data_click="open-file", data_closes=True),
        action("Copy the link", data_click="copy-link", data_closes=True),
        action("Export", data_menu="export-menu"),
        action("Present", data_menu="present-menu"),
    ]
    sign_out = element("form", action("Sign out"), method="post", action="sign-out")
    actions = element(
        "div",
        element("span", *of_the_header, className="when-narrow"),
        action("Light or dark", data_click="toggle-theme"),
        sign_out if can_sign_out else None,
        className="menu-actions",
    )
    return menus.menu("more-menu", "More", element("nav", *tabs, className="entries"), actions)
