"""The Data tab's account of a dataset's annotations, and the ways to change them."""

import json
from typing import Any

from mapcheck.components.common.elements import Element, element, select
from mapcheck.compute.data.dataset import Dataset

_MOST_BUTTONS = 4


def annotation_lines(dataset: Dataset) -> list[Element]:
    """assets/annotations.js listens to their controls."""
    about, files = dataset.about, dataset.files[1:]
    lines = [
        _line(f"Annotations joined {how}.", *(_edits(at) if at < len(files) else ()))
        for at, how in enumerate(about.joins)
    ]
    lines += [
        _line(f"{file.name} is not joined.", *_edits(at))
        for at, file in enumerate(files)
        if at >= len(about.joins)
    ]
    return [*lines, *_other_sheets(dataset)]


def _line(text: str, *controls: Element) -> Element:
    return element("p", element("span", text, className="hint"), *controls, className="joined")


def _edits(at: int) -> list[Element]:
    return [
        element("button", "Choose the key…", className="link", data_key_of=str(at)),
        _button("Swap", "link", "Make the annotations the data", at=at, swap=True),
        _button("Remove", "link", "Remove these annotations", at=at),
    ]


def _button(label: str, kind: str, title: str, **edit: Any) -> Element:
    return element("button", label, className=kind, title=title, data_annotations=json.dumps(edit))


def _other_sheets(dataset: Dataset) -> list[Element]:
    about, at = dataset.about, len(dataset.files) - 1
    if about.format != "workbook" or not dataset.files:
        return []
    unused = [name for name in about.sheets[1:] if name not in about.annotated_by]
    if len(unused) > _MOST_BUTTONS:
        options = [({"at": at, "joining": {"sheet": name}}, name) for name in unused]
        first = None, "Add a sheet as annotations…"
        return [select([first, *options], None, data_annotations=True, aria_label=first[1])]
    return [
        _button(
            f"Add the sheet “{name}” as annotations", "button", name, at=at, joining={"sheet": name}
        )
        for name in unused
    ]
