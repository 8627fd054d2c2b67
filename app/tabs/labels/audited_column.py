"""The column that the Labels tab, its download and the overlay share, and its audit."""

from mapcheck.app.polling.request import PageRequest
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.labels.label_column import label_columns
from mapcheck.compute.evidence.labels.label_findings import Audit
from mapcheck.compute.studies import label_audit


def choose_column(page: StudyPage) -> str:
    """The likeliest by default. A link may name any other, and hear why it cannot be audited."""
    names = page.request.computed(label_columns, page.reference)
    if page.view.audited in page.reference.dataset.table:
        names = [*names, page.view.audited]
    if not names:
        raise InputError(
            "No column looks like labels: one whose values name classes, and repeat. In the Data "
            "tab, make one an annotation, or add a file of annotations."
        )
    return page.choose("audited", "Labels", {name: name for name in names})


def audit_on(request: PageRequest, column: str) -> Audit:
    return request.conclusion("Comparing labels", label_audit.suspects, request.reference, column)
