"""Users' text in a figure, where plotly would read it as HTML and as a template."""

import html

_LONGEST_LABEL = 18


def as_label(label: str) -> str:
    return as_plain_text(shortened(label))


def as_plain_text(label: str) -> str:
    return html.escape(label, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def shortened(label: str, longest: int = _LONGEST_LABEL) -> str:
    """Names that start alike mostly differ at their ends."""
    end = longest // 3
    return label if len(label) <= longest else f"{label[: longest - end - 1]}…{label[-end:]}"
