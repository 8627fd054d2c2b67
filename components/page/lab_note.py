"""What to try on a teaching example."""

from mapcheck.components.common.elements import Element, element
from mapcheck.compute.data.examples import BRIDGES, EXAMPLES
from mapcheck.compute.errors import counted


def lab_note(dataset: str) -> list[Element]:
    if dataset not in EXAMPLES or not EXAMPLES[dataset].about:
        return []
    example = EXAMPLES[dataset]
    note = [element("p", element("b", example.about), element("br"), example.to_try)]
    sizes = {name: rows for rows, name in BRIDGES.items()}
    if dataset in sizes:
        rows, step = sizes[dataset], sorted(BRIDGES)[1]
        slider = element("input", type="range", min=0, max=max(BRIDGES), step=step, value=rows)
        note.append(element("label", "Bridge", slider, element("output", counted(rows, "row"))))
    return note
