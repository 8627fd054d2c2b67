"""The controls of the Compare tab, and the plan that they ask for."""

from collections.abc import Mapping

from mapcheck.app.tabs.compare import space_offers
from mapcheck.app.tabs.compare.space_offers import Offer
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.common.study_parts import NONE, chooser
from mapcheck.components.compare.compare_tab import space_chooser
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.comparing.row_classes import batch_columns
from mapcheck.compute.evidence.labels.label_column import label_columns
from mapcheck.compute.maps.limits import most_k
from mapcheck.compute.maps.registry import USUAL_METHOD
from mapcheck.compute.studies.compare_study import ComparePlan

_SIZES = (5, 10, 15, 30, 50, 100)
_MOST_AMOUNTS = 50


class OneSpaceError(Exception):
    """No second space is chosen, and none is obvious."""

    def __init__(self, offers: Mapping[str, Offer]) -> None:
        self.offers = offers


def chosen_plan(page: StudyPage) -> ComparePlan:
    request, view, reference = page.request, page.view, page.reference
    labels, batches = request.computed(_columns, reference)
    suspects = [*dict.fromkeys([*[view.mixed] * (view.mixed in labels), *batches])]
    ours = space_offers.offers_in(reference, suspects)
    every = ours | space_offers.other_datasets(request.runtime, view.reference.dataset)
    usual = space_offers.usual_pair(reference)
    first = next(name for name in (view.space_a, usual[0], *ours) if name in ours)
    unasked = [name for name in reversed(usual) if name != first] if usual[1] else []
    second = next((name for name in (view.space_b, *unasked) if name in every), "")
    for setting, title, offers, chosen in (
        ("space_a", "Space", ours, first),
        ("space_b", "Against", every, second),
    ):
        listed = {name: (offer.heading, offer.name) for name, offer in offers.items()}
        page.controls.append(space_chooser(setting, title, listed, chosen))
    if not second:
        raise OneSpaceError({name: offer for name, offer in every.items() if name != first})

    likeliest = next((name for name in labels if labels[name] and name not in batches), NONE)
    label = page.choose("compared", "Label", {NONE: "(none)", **{n: n for n in labels}}, likeliest)
    others = {name: name for name in (*batches, *filter(labels.get, labels)) if name != label}
    guess = next((name for name in batches if name != label), NONE)
    batch = page.choose("mixed", "Batch", {NONE: "(none)", **others}, guess)
    given = request.runtime, view.reference, ours[first].identity, every[second].identity
    matched = request.computed(space_offers.matched_offers, *given)
    k = min(view.k, most_k(len(matched)))
    sizes = sorted({k, *(size for size in _SIZES if size <= most_k(len(reference)))})
    page.controls.append(chooser("k", "Neighbours", {size: str(size) for size in sizes}, k))
    is_whole = len(matched) == len(reference)
    method = request.map_named(USUAL_METHOD).method if is_whole else None
    columns = None if label == NONE else label, False if batch == NONE else batch
    return request.computed(ComparePlan.of, matched, *columns, k, method)


def _columns(reference: Reference) -> tuple[dict[str, bool], list[str]]:
    """The labels, each with whether it is one of classes; and the likely batches."""
    amounts = [
        column.name
        for column in reference.columns
        if (column.role, column.kind) == ("annotation", "number") and not column.is_of_a_map
    ]
    labels = dict.fromkeys(label_columns(reference), True)
    labels |= {name: False for name in amounts[:_MOST_AMOUNTS] if name not in labels}
    return labels, batch_columns(reference)
