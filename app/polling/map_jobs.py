"""The callback that asks for a view's maps, and hands each over when it is ready."""

from collections.abc import Mapping
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, ctx, no_update
from dash.exceptions import PreventUpdate

from mapcheck.app.polling.scene import DELETED, Json
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.slider_stops import one_stop_away
from mapcheck.app.state.url_state import Fits, rows_key
from mapcheck.components.common.map_figure import map_figure
from mapcheck.components.common.theme import PANELS
from mapcheck.components.maps.map_panel import panel_class, status_text
from mapcheck.compute.errors import as_input_error
from mapcheck.compute.jobs.job_table import Jobs
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.studies.map_tasks import MapTasks, Task

# A request is held this long at most, and returns the moment that a job ends.
_HOLD_SECONDS = 0.5
_PANEL_PARTS = {"points": "data", "panel": "className", "status": "children", "progress": "style"}


def register(app: Dash, runtime: Runtime) -> None:
    jobs = runtime.jobs

    # One callback serves every map. Dash drops the answer to a call that a newer one has replaced,
    # and each answer is made from its own request alone, so an old result cannot land on a new one.
    @app.callback(
        Output("shown", "data"),
        Output("pending", "data"),
        *(Output(f"{part}-{name}", prop) for name in PANELS for part, prop in _PANEL_PARTS.items()),
        Input("fits", "data"),
        Input("poll", "data"),
        State("shown", "data"),
    )
    def follow(request: Json | None, poll: Json | None, before: Json | None) -> list[Any]:
        if not request:
            raise PreventUpdate
        with as_input_error():
            fits = Fits(**request)
        if not runtime.has(fits.reference.dataset):
            return _deleted(fits)
        reference = runtime.reference(fits.reference)
        maps = {name: runtime.tasks(spec) for name, spec in fits.maps(reference).items()}
        nearby = one_stop_away(fits, len(reference))
        specs = dict.fromkeys(spec for view in nearby for spec in view.maps(reference).values())
        tasks = _due(jobs, maps)
        retry = ctx.triggered_id == "poll" and bool(poll and poll.get("retry"))
        guesses = [runtime.tasks(spec).fidelity for spec in specs]
        jobs.want(request["viewer"], request["turn"], tasks, retry, guesses, fits.reference.dataset)

        settings = fits.model_dump(mode="json")
        if before and before == {**before, "fits": settings, **_ready(jobs, maps)}:
            jobs.wait([task for task in tasks if not jobs.status(task).ended], _HOLD_SECONDS)

        drawn = dict(before["drawn"]) if before else {}
        shown: Json = {"fits": settings, "drawn": drawn, **_ready(jobs, maps)}
        key, parts, again = rows_key(fits.reference, reference), list[Any](), False
        for name in PANELS:
            if name not in maps:
                parts += [no_update, panel_class(None, False), "", {}]
                continue
            task = maps[name].layout
            points: Any = no_update
            layout = jobs.result(task) if name in shown["fitted"] else None
            if layout and drawn.get(name) != [key, task.key]:
                drawn[name] = [key, task.key]
                coords = layout.coords[reference.drawn]
                points = {"key": key, "map": task.key, **map_figure(coords, task.key)}
            scored = shown["scored"].get(name)
            step = (maps[name].fidelity if scored else maps[name].preview) or maps[name].fidelity
            status = jobs.status(step if layout else task)
            # A job that has ended since `shown` was made is handed over next time.
            again |= status.state != "failed" and scored != "fidelity"
            bar = {"width": f"{status.share or 0:.0%}"}
            text = status_text(name, status, estimated=scored == "preview")
            parts += [points, panel_class(status, bool(layout)), text, bar]
        settling = None if "tsne" in shown["fitted"] else maps["tsne"].layout.key
        pending = {"again": again, "settling": settling}
        return [no_update if shown == before else shown, pending, *parts]

    app.clientside_callback(ClientsideFunction("view", "follow"), Input("pending", "data"))


def _deleted(fits: Fits) -> list[Any]:
    status, parts = Status("failed", DELETED), list[Any]()
    for name in PANELS:
        is_there = name != "own" or fits.reference.choices.map
        parts += [no_update, panel_class(status if is_there else None, False), DELETED, {}]
    return [no_update, {"again": False, "settling": None}, *parts]


def _due(jobs: Jobs, maps: Mapping[str, MapTasks]) -> list[Task[Any]]:
    """Slow scores wait until every map has its estimate, as they would hold those up."""
    previews = [tasks.preview for tasks in maps.values() if tasks.preview]
    all_seen = all(jobs.has_ended(preview) for preview in previews)
    return [
        *(tasks.layout for tasks in maps.values()),
        *previews,
        *(t.fidelity for t in maps.values() if all_seen or jobs.has_ended(t.fidelity)),
    ]


def _ready(jobs: Jobs, maps: Mapping[str, MapTasks]) -> Json:
    """The maps that are fitted, and for each that is scored, the best of its scores."""

    def done(task: Task[Any] | None) -> bool:
        return task is not None and jobs.status(task).state == "done"

    fitted = [name for name, tasks in maps.items() if done(tasks.layout)]
    steps = ("preview", "fidelity")
    scored = {name: step for name in fitted for step in steps if done(getattr(maps[name], step))}
    return {"fitted": fitted, "scored": scored}
