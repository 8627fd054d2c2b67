"""The answer that stands above the maps."""

import re

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.compute.errors import without_flags
from mapcheck.compute.evidence.islands.island_report import Report

# About two lines on a laptop. The Islands tab has the rest.
_MOST_LETTERS = 230
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z\d])")


def verdict_line(report: Report, map_label: str, source: str) -> list[Element]:
    details = ""
    for sentence in _BETWEEN_SENTENCES.split(report.details):
        if len(report.lead + details + sentence) > _MOST_LETTERS:
            details += " …" if sentence else ""
            break
        details += f" {sentence}"
    where = element("span", f"{map_label}: ", className="judged") if map_label else None
    evidence = study_parts.button(
        "See the evidence", {"islands": source, "tab": "islands"}, className="button"
    )
    return [element("p", where, element("b", report.lead), details), evidence]


def waiting_line(problem: str) -> list[Element]:
    words = "Are these islands real? Testing them in the data…"
    return [element("p", without_flags(problem) or words, className="waiting")]
