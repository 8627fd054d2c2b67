"""The views of the Stability tab."""

from typing import Any

from mapcheck.app.polling.request import Answer, Ask
from mapcheck.app.state.lassos import lassos_in, stored_rows
from mapcheck.app.tabs.study_page import Sheet, Views, answer_with
from mapcheck.components.islands.island_figures import island_map
from mapcheck.components.stability import null_views, reduction_view, sweep_views
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.evidence.stability.null_models import NULL_NAMES, NULLS
from mapcheck.compute.studies import nulls, reduction, sweeps
from mapcheck.compute.studies.variants import Varied

_FITTED = ("tsne", "umap")
_OWN: dict[str, tuple[Varied, ...]] = {"tsne": ("perplexity",), "umap": ("n_neighbors", "min_dist")}
_SHARED: dict[Varied, str] = {
    "seed": "seed and initialisation",
    "metric": "metric",
    "scaling": "scaling",
    "subsample": "subsample",
}
_WHOLES: dict[sweeps.Measure, str] = {
    "neighbours": "neighbourhoods (Jaccard)",
    "partition": "the split into islands (adjusted Rand)",
}


def answer(ask: Ask) -> Answer:
    return answer_with(ask, "stability", _VIEWS)


def _atlas(sheet: Sheet) -> list[Any]:
    panel, even_by = sheet.panel(*_FITTED), None
    options: dict[Varied, str] = {name: name for name in _OWN[panel]} | _SHARED
    varied = sheet.choose("vary", "Vary", options)
    if varied == "subsample":
        even_by = sheet.column("even", "Also evened out by", None, "(nothing)")
    sheet.layout(panel)
    sheet.title += ", as it is now"
    method = sheet.method(panel)
    given = sheet.reference, method, varied, sheet.view.k, even_by
    found = sheet.ask.conclusion("Drawing the atlas", sweeps.atlas, *given)
    return sweep_views.atlas(found, {**method.model_dump(), **sheet.reference.choices.model_dump()})


def _surface(sheet: Sheet) -> list[Any]:
    ask, panel = sheet.ask, sheet.panel(*_FITTED)
    across = sheet.choose("by", "Scale by", {name: name for name in sweeps.ACROSS})
    layout = sheet.layout(panel)
    islands = sheet.islands(layout)
    named = {f"island {name}": islands.rows(n) for n, name in enumerate(islands.names)}
    for name, saved in lassos_in(sheet.view.lassos).items():
        named[f"lasso {name}"] = stored_rows(ask.runtime, sheet.view.reference, saved)
    named["the selection"] = sheet.selected
    options = {n: f"{n} ({counted(len(r), 'row')})" for n, r in named.items() if len(r) > 1}
    chosen = sheet.choose("measure", "Follow", {**dict(_WHOLES.items()), **options})
    drawn, key = sheet.reference.drawn, sheet.layouts[panel].key
    sheet.mark(island_map(layout.coords, key, drawn, islands, None, sheet.theme), [])
    measure: Any = named.get(chosen, chosen)
    given = sheet.reference, sheet.method(panel), across, measure, chosen[0].upper() + chosen[1:]
    return sweep_views.surface(ask.conclusion("Rerunning", sweeps.surface, *given), sheet.theme)


def _nulls(sheet: Sheet) -> list[Any]:
    method = sheet.method(sheet.panel(*_FITTED))
    found = sheet.ask.conclusion("Mapping the nulls", nulls.nulls, sheet.reference, method)
    return null_views.beside_nulls(found)


def _line_up(sheet: Sheet) -> list[Any]:
    method, view = sheet.method(sheet.panel(*_FITTED)), sheet.view
    kind = sheet.choose("null", "Null", {name: NULL_NAMES[name] for name in NULLS}, "copula")
    turn = int(view.round[:6]) if view.round.isdecimal() else 0
    given = sheet.reference, method, kind, turn
    found = sheet.ask.conclusion("Drawing the line-up", nulls.line_up, *given)
    # A guess holds for the line-up that it was made on, so that no other opens revealed.
    this, _, guess = view.guess.partition(":")
    return null_views.line_up(found, turn, guess if this == found.name else None)


def _reduction(sheet: Sheet) -> list[Any]:
    if (outcome := sheet.outcome()) is None:
        raise InputError("The data has no column to predict. Add annotations in the Data tab.")
    given = sheet.reference, {name: sheet.method(name) for name in _FITTED}, outcome
    found = sheet.ask.conclusion("Cross-validating", reduction.reduction, *given)
    return reduction_view.reduction(found, sheet.theme)


_VIEWS: Views = {
    "atlas": ("Atlas", _atlas),
    "surface": ("Surface", _surface),
    "nulls": ("Nulls", _nulls),
    "line-up": ("Line-up", _line_up),
    "reduction": ("Does reduction help?", _reduction),
}
