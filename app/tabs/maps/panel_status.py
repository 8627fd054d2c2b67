"""How far each panel's map has come. This changes all the time, so every reply draws it afresh."""

from collections.abc import Callable
from typing import Any

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.state.slider_stops import one_stop_away
from mapcheck.app.tabs.maps.panels import by_panel
from mapcheck.components.common.packing import Packed, packed, packed_coarsely
from mapcheck.components.maps import map_panel
from mapcheck.compute import sampling
from mapcheck.compute.jobs.job_table import Jobs
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.jobs.task import Task
from mapcheck.compute.studies.map_tasks import MapTasks


def statuses(request: PageRequest) -> Answer:
    answer, jobs = Answer(), request.runtime.jobs
    for panel, spec in by_panel(request.maps).items():
        tasks = request.tasks_of(spec)
        is_fitted = jobs.status(tasks.layout).state == "done"
        is_estimated = tasks.preview is not None and jobs.status(tasks.preview).state == "done"
        scoring = tasks.fidelity if is_estimated else tasks.preview or tasks.fidelity
        status = jobs.status(scoring if is_fitted else tasks.layout)
        frame = None if is_fitted else _frame_of(jobs, tasks)
        sample = sampling.ROWS_OF_A_FRAME if frame and tasks.of_a_sample else None
        answer.trees[f"status-{panel}"] = map_panel.status_tree(spec, status, is_estimated, sample)
        answer.props[f"panel-{panel}"] = {"className": map_panel.panel_class(status, is_fitted)}
        answer.maps[f"frame-{panel}"] = frame and _as_piece(request, frame)
    for panel in map_panel.all_panels():
        answer.props.setdefault(f"panel-{panel}", {"className": map_panel.panel_class(None, False)})
    return answer


def _frame_of(jobs: Jobs, tasks: MapTasks) -> Packed | None:
    """A sample's finished map says more than the first minutes of a large fit."""
    if tasks.of_a_sample:
        layout = jobs.result(tasks.of_a_sample)
        return packed_coarsely(layout.coords) if layout else None
    frame = jobs.frame(tasks.layout)
    return Packed("i2", frame[1], is_kept=False) if frame else None


def _as_piece(request: PageRequest, xy: Packed) -> dict[str, Any]:
    rows = sampling.sampled_rows(len(request.reference), sampling.ROWS_OF_A_FRAME)
    return {"key": request.rows_key, "xy": xy, "rows": packed(rows, "u4")}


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
    if len(reference) > sampling.MOST_ROWS_WITHOUT_A_STAND_IN:
        return []
    nearby = one_stop_away(request.view, len(reference))
    specs = dict.fromkeys(view.map_named(reference, name) for view in nearby for name in fitted)
    return [request.tasks_of(s).fidelity for s in specs if s.method and s.method.is_quick]
