"""The view of the Stability tab that recommends settings."""

import math
from typing import Any

from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.state.map_settings import panels_text
from mapcheck.app.tabs.maps.colours import colouring_of
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.maps.map_panel import MOST_PANELS
from mapcheck.components.stability.recommendation_view import recommendation
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.registry import settings_of
from mapcheck.compute.studies.tuning_study import BUDGET, tuning

_BUDGETS = {"20": "20 seconds", "60": "1 minute", "180": "3 minutes", "600": "10 minutes"}
# Between two parts of a search, its worker is free for somebody's slider.
_SECONDS_PER_PART, _MOST_PARTS = 6, 20


def recommend(page: StudyPage) -> list[Any]:
    request, reference, view = page.request, page.reference, page.view
    budget = int(page.choose("budget", "Search for at most", _BUDGETS, str(BUDGET)))
    parts = min(math.ceil(budget / _SECONDS_PER_PART), _MOST_PARTS)
    found = request.conclusion(
        "Trying settings", tuning, reference, budget, seed=view.seed, parts=parts
    )
    if found is None:
        raise NotYetError
    legend = request.computed(colouring_of, reference, view.colour, page.theme).legend()
    return recommendation(found, _adopting(page, found.best.method), legend, page.theme)


def _adopting(page: StudyPage, method: Method) -> dict[str, Any]:
    """What to change in the view, so that the Maps tab shows this very map."""
    values = {name: getattr(method, one.name) for name, one in settings_of(method.name).items()}
    if method.name not in (shown := page.request.maps):
        values["panels"] = panels_text([*list(shown)[: MOST_PANELS - 1], method.name])
    return {**values, "init": "", "enlarged": "", "tab": "maps"}
