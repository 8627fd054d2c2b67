"""The callback that asks for a view's maps, and hands each over when it is ready."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, ctx, no_update
from dash.exceptions import PreventUpdate

from mapcheck.app.scene import Stored
from mapcheck.app.view import Fits, rows_key
from mapcheck.components.map_figure import map_figure
from mapcheck.components.map_panel import panel_class, status_text
from mapcheck.components.theme import PANELS
from mapcheck.compute.errors import as_input_error
from mapcheck.compute.runtime.runtime import Runtime

# A request is held this long at most, and returns the moment that a job ends.
_HOLD_SECONDS = 0.35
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
    def follow(request: Stored | None, poll: Stored | None, before: Stored | None) -> list[Any]:
        if not request:
            raise PreventUpdate
        with as_input_error():
            fits = Fits(**request)
        reference = runtime.reference(fits.reference)
        maps = {name: runtime.tasks(spec) for name, spec in fits.maps(reference).items()}
        tasks = [task for both in maps.values() for task in (both.layout, both.fidelity)]
        retry = ctx.triggered_id == "poll" and bool(poll and poll.get("retry"))
        jobs.want(request["viewer"], request["turn"], tasks, retry)

        def ready(step: str) -> list[str]:
            return [
                n for n, both in maps.items() if jobs.status(getattr(both, step)).state == "done"
            ]

        settings = fits.model_dump(mode="json")
        same = before is not None and before["fits"] == settings
        if (
            same
            and before
            and (before["fitted"], before["scored"]) == (ready("layout"), ready("fidelity"))
        ):
            jobs.wait([task for task in tasks if not jobs.status(task).ended], _HOLD_SECONDS)

        drawn = dict(before["drawn"]) if before else {}
        shown: Stored = {"fits": settings, "drawn": drawn, "fitted": [], "scored": []}
        key, parts, again = rows_key(fits.reference, reference), list[Any](), False
        for name in PANELS:
            if name not in maps:
                parts += [no_update, panel_class(None, False), "", {}]
                continue
            task = maps[name].layout
            points: Any = no_update
            status = jobs.status(task)
            layout = jobs.result(task) if status.state == "done" else None
            if layout:
                shown["fitted"].append(name)
                status = jobs.status(maps[name].fidelity)
                if status.state == "done":
                    shown["scored"].append(name)
                if drawn.get(name) != [key, task.key]:
                    drawn[name] = [key, task.key]
                    points = {"key": key, "map": task.key, **map_figure(layout.coords, task.key)}
            again |= not status.ended
            bar = {"width": f"{status.share or 0:.0%}"}
            parts += [points, panel_class(status, bool(layout)), status_text(name, status), bar]
        return [no_update if shown == before else shown, {"again": again}, *parts]

    app.clientside_callback(ClientsideFunction("view", "follow"), Input("pending", "data"))
