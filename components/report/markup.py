"""Trees of elements as HTML text, in which users' words stay text."""

import re
from html import escape
from typing import Any

_WITHOUT_END = ("input", "br", "img")


def markup(node: Any) -> str:
    if isinstance(node, list | tuple):
        return "".join(map(markup, node))
    if hasattr(node, "to_plotly_json"):
        node = node.to_plotly_json()
    if not isinstance(node, dict):
        return "" if node is None else escape(str(node))
    tag, given = node["type"].lower(), dict(node["props"])
    inner = markup(given.pop("children", None))
    if style := given.pop("style", None):
        given["style"] = ";".join(f"{_dashed(name)}:{value}" for name, value in style.items())
    if "className" in given:
        given["class"] = given.pop("className")
    attributes = "".join(f' {name}="{escape(str(value))}"' for name, value in given.items())
    return f"<{tag}{attributes}>" + (f"{inner}</{tag}>" if tag not in _WITHOUT_END else "")


def _dashed(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: f"-{letter[0].lower()}", name)
