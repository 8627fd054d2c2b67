"""The buttons that download a slide. assets/slide.js listens to them."""

from mapcheck.components.common.elements import Element, element
from mapcheck.components.slide.slide_files import FORMATS


def slide_buttons() -> list[Element]:
    return [
        element(
            "button",
            label,
            className="button primary" if ending == "pptx" else "button",
            data_slide=ending,
            aria_label=f"The slide as {label}",
        )
        for ending, label in FORMATS.items()
    ]
