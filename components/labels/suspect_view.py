"""The list of suspects."""

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.labels.row_list import ListColumn, RowList
from mapcheck.components.labels.suspect_marks import LabelColours
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import without_flags
from mapcheck.compute.evidence.labels.label_findings import Audit


def suspect_list(reference: Reference, audit: Audit, colours: LabelColours, sort: str) -> RowList:
    rows = audit.suspects
    columns = {
        "label": ListColumn("Label", audit.labels.codes[rows], colours.named),
        "likely": ListColumn("Likely", audit.likely[rows], colours.named),
        "score": ListColumn("Score", audit.score[rows], study_parts.score, is_amount=True),
    }
    return RowList.of(reference, rows, columns, sort, "-score")


def suspects(audit: Audit, listed: RowList, page: str, selected: Ints) -> list[Element]:
    """The limits come before the list, which is long."""
    actions = (
        element("button", "Download CSV", className="button", data_click="download-suspects"),
        study_parts.button(
            "Show on the maps", {"overlay": "labels", "tab": "maps"}, className="button"
        ),
    )
    return [
        element("p", audit.summary, className="lead"),
        *warnings(audit.warnings),
        element("p", " ".join([audit.caveat, *audit.notes]), className="caveat"),
        *(listed.drawn(page, selected, *actions) if len(audit.suspects) else ()),
    ]


def warnings(texts: tuple[str, ...]) -> list[Element]:
    return [element("p", without_flags(" ".join(texts)), className="problem")] if texts else []
