"""The views of the Stability tab."""

from typing import Any

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.state.lassos import lassos_in, stored_rows
from mapcheck.app.tabs.recommending import recommend
from mapcheck.app.tabs.study_page import StudyPage, Views, answer_with
from mapcheck.components.stability import null_views, reduction_view, sweep_views
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.evidence.stability.null_models import NULL_NAMES, NULLS
from mapcheck.compute.studies import nulls, reduction, sweeps
from mapcheck.compute.studies.variants import variable_in

_WHOLES: dict[sweeps.Measure, str] = {
    "neighbours": "neighbourhoods (Jaccard)",
    "partition": "the split into islands (adjusted Rand)",
}


def answer(request: PageRequest) -> Answer:
    return answer_with(request, "stability", _VIEWS)


def _atlas(page: StudyPage) -> list[Any]:
    (spec, method), even_by = page.choose_method(), None
    varied = page.choose("vary", "Vary", variable_in(method))
    if varied == "subsample":
        even_by = page.column("even", "Also evened out by", None, "(nothing)")
    page.layout(spec)
    page.title += ", as it is now"
    given = page.reference, method, varied, page.view.k, even_by
    found = page.request.conclusion("Drawing the atlas", sweeps.atlas, *given)
    return sweep_views.atlas(found, {**method.model_dump(), **page.reference.choices.model_dump()})


def _surface(page: StudyPage) -> list[Any]:
    request, (spec, method) = page.request, page.choose_method()
    across = page.choose("by", "Scale by", {name: name for name in sweeps.ACROSS})
    page.layout(spec)
    islands = page.islands(spec)
    named = {f"island {name}": islands.rows(n) for n, name in enumerate(islands.names)}
    for name, saved in lassos_in(page.view.lassos).items():
        named[f"lasso {name}"] = stored_rows(request.runtime, page.view.reference, saved)
    named["the selection"] = page.selected
    options = {n: f"{n} ({counted(len(r), 'row')})" for n, r in named.items() if len(r) > 1}
    chosen = page.choose("measure", "Follow", {**dict(_WHOLES.items()), **options})
    page.mark_islands(spec)
    measure: Any = named.get(chosen, chosen)
    given = page.reference, method, across, measure, chosen[0].upper() + chosen[1:]
    return sweep_views.surface(request.conclusion("Rerunning", sweeps.surface, *given), page.theme)


def _nulls(page: StudyPage) -> list[Any]:
    _, method = page.choose_method()
    found = page.request.conclusion("Mapping the nulls", nulls.nulls, page.reference, method)
    return null_views.beside_nulls(found)


def _line_up(page: StudyPage) -> list[Any]:
    (_, method), view = page.choose_method(), page.view
    kind = page.choose("null", "Null", {name: NULL_NAMES[name] for name in NULLS}, "copula")
    turn = int(view.round[:6]) if view.round.isdecimal() else 0
    given = page.reference, method, kind, turn
    found = page.request.conclusion("Drawing the line-up", nulls.line_up, *given)
    # A guess holds for the line-up that it was made on, so that no other opens revealed.
    this, _, guess = view.guess.partition(":")
    return null_views.line_up(found, turn, guess if this == found.name else None)


def _reduction(page: StudyPage) -> list[Any]:
    if (outcome := page.outcome()) is None:
        raise InputError("The data has no column to predict. Add annotations in the Data tab.")
    given = page.reference, page.methods_on_show, outcome
    found = page.request.conclusion("Cross-validating", reduction.reduction, *given)
    return reduction_view.reduction(found, page.theme)


_VIEWS: Views = {
    "atlas": ("Atlas", _atlas),
    "surface": ("Surface", _surface),
    "nulls": ("Nulls", _nulls),
    "line-up": ("Line-up", _line_up),
    "reduction": ("Does reduction help?", _reduction),
    "recommend": ("Recommend settings", recommend),
}
