"""How far each panel's map has come. This changes all the time, so every reply draws it afresh."""

from collections.abc import Callable
from typing import Any

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.state.slider_stops import one_stop_away
from mapcheck.app.tabs.maps.panels import by_panel
from mapcheck.components.common.packing import Packed, packed
from mapcheck.components.maps import map_panel
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.jobs.task import Task
from mapcheck.compute.sampling import ROWS_OF_A_FRAME, sampled_rows


def statuses(request: PageRequest) -> Answer:
    answer, jobs = Answer(), request.runtime.jobs
    for panel, spec in by_panel(request.maps).items():
        tasks = request.tasks_of(spec)
        is_fitted = jobs.status(tasks.layout).state == "done"
        is_estimated = tasks.preview is not None and jobs.status(tasks.preview).state == "done"
        scoring = tasks.fidelity if is_estimated else tasks.preview or tasks.fidelity
        status = jobs.status(scoring if is_fitted else tasks.layout)
        answer.trees[f"status-{panel}"] = map_panel.status_tree(spec, status, is_estimated)
        answer.props[f"panel-{panel}"] = {"className": map_panel.panel_class(status, is_fitted)}
        frame = jobs.frame(tasks.layout)
        answer.maps[f"frame-{panel}"] = frame and _as_piece(request, frame[1])
    for panel in map_panel.all_panels():
        answer.props.setdefault(f"panel-{panel}", {"className": map_panel.panel_class(None, False)})
    return answer


def _as_piece(request: PageRequest, frame: bytes) -> dict[str, Any]:
    rows = packed(sampled_rows(len(request.reference), ROWS_OF_A_FRAME), "u4")
    return {"key": request.rows_key, "xy": Packed("i2", frame, is_kept=False), "rows": rows}


def all_failed(status: Status) -> Answer:
    answer = Answer()
    for panel in map_panel.all_panels():
        answer.trees[f"status-{panel}"] = [status.message]
        answer.props[f"panel-{panel}"] = {"className": map_panel.panel_class(status, False)}
    return answer


def watching_frames(request: PageRequest) -> Callable[[], bool]:
    """Gives a test of whether any map on show has had a new frame since now."""
    fits = [request.tasks_of(spec).layout for spec in request.maps.values() if spec.method]

    def numbers() -> list[int]:
        return [frame[0] if (frame := request.runtime.jobs.frame(fit)) else 0 for fit in fits]

    before = numbers()
    return lambda: numbers() != before


def guesses(request: PageRequest) -> list[Task[Any]]:
    """For idle workers: the maps that a nudge of one slider would ask for."""
    reference, fitted = request.reference, [name for name, s in request.maps.items() if s.method]
    nearby = one_stop_away(request.view, len(reference))
    specs = dict.fromkeys(view.map_named(reference, name) for view in nearby for name in fitted)
    return [request.tasks_of(s).fidelity for s in specs if s.method and s.method.is_quick]
