"""Callbacks of the Islands tab."""

import json
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, no_update
from dash.exceptions import PreventUpdate

from mapcheck.app.inquiry import LASSOS, Inquiries, Inquiry, lassos_in
from mapcheck.app.scene import Stored, selected_rows
from mapcheck.app.view import View, rows_key
from mapcheck.components import island_detail, island_figures, island_list, remedy_panel
from mapcheck.components.theme import Theme, theme_named
from mapcheck.compute.errors import InputError, as_input_error
from mapcheck.compute.evidence.report import report_on
from mapcheck.compute.runtime.cache import key_of
from mapcheck.compute.runtime.runtime import Runtime
from mapcheck.compute.runtime.specs import ReferenceSpec
from mapcheck.compute.runtime.tasks import Task
from mapcheck.compute.status import Status

_HOLD_SECONDS = 0.5
_LONGEST_NAME = 40


def register(app: Dash, runtime: Runtime) -> None:
    jobs, inquiries = runtime.jobs, Inquiries(runtime)

    @app.callback(
        Output("islands-answer", "data"),
        Output("points-islands", "data"),
        Output("touching", "figure"),
        Output("map-before", "figure"),
        Output("map-after", "figure"),
        Input("islands-asked", "data"),
        Input("islands-poll", "data"),
        Input("theme", "data"),
    )
    def follow(asked: Stored | None, poll: Stored | None, theme: str) -> list[Any]:
        if not asked:
            raise PreventUpdate
        if not asked["view"]:
            jobs.want(asked["viewer"], asked["turn"], [])
            raise PreventUpdate
        with as_input_error():
            view = View(**asked["view"])
        seen = (poll or {}).get("seen")
        # One step's result decides what the next is, so it asks twice before it answers.
        for holding in (False, True):
            before = inquiries.into(view, view.islands, view.lassos)
            after, changes, problem = _remedied(inquiries, view)
            tasks = _wanted(before, asked["reruns"]) + (_wanted(after, False) if after else [])
            jobs.want(
                asked["viewer"],
                asked["turn"],
                tasks,
                bool((poll or {}).get("retry")) and not holding,
            )
            waiting = [task for task in tasks if not jobs.status(task).ended]
            states = [(task.key, task in waiting) for task in tasks]
            stamp = key_of(asked["turn"], theme, states, before.explained is None)
            if stamp != seen or not waiting or holding:
                break
            jobs.wait(waiting, _HOLD_SECONDS)

        statuses = [jobs.status(task) for task in tasks]
        failed = next((status for status in statuses if status.state == "failed"), None)
        status = failed or next((s for s in statuses if not s.ended), Status("done"))
        is_rerun = bool(before.tasks) and waiting[:1] == [before.tasks and before.tasks.reruns]
        trees = {"islands-status": island_list.status_line(status, is_rerun, asked["reruns"])}
        again = not failed and (bool(waiting) or stamp != seen)
        answer = {"again": again, "stamp": stamp, "trees": trees}
        if stamp == seen:
            return [answer, *[no_update] * 4]
        colours = theme_named(theme)
        parts, points, touching = _drawn(runtime, inquiries, view, before, colours)
        trees |= parts
        trees["remedy-text"] = remedy_panel.text(
            view.remedy, before, after, changes, problem, colours
        )
        maps = [remedy_panel.figure(side, view.remedy, colours) for side in (before, after)]
        return [answer, points, touching, *(maps if after else [no_update] * 2)]

    @app.callback(
        Output("lassos", "value", allow_duplicate=True),
        Output("islands", "value", allow_duplicate=True),
        Output("lasso-name", "value"),
        Input("name-lasso", "n_clicks"),
        Input("lasso-name", "n_submit"),
        State("lasso-name", "value"),
        State("lassos", "value"),
        State("selection", "data"),
        State("opened", "data"),
        prevent_initial_call=True,
    )
    def name_lasso(
        _clicks: int, _submits: int, name: str | None, held: str, selection: Stored, opened: Stored
    ) -> tuple[str, str, str]:
        spec = ReferenceSpec(**opened["reference"])
        reference, lassos = runtime.reference(spec), lassos_in(held)
        rows = selected_rows(selection, opened["key"], len(reference))
        if len(rows) < 2:
            raise InputError("Drag around some points on any map first, and then name them.")
        unused = (f"Lasso {n}" for n in range(1, len(lassos) + 2) if f"Lasso {n}" not in lassos)
        name = " ".join((name or "").split())[:_LONGEST_NAME] or next(unused)
        lassos[name] = runtime.workspace.save_selection(spec.dataset, reference.positions[rows])
        return json.dumps(lassos, ensure_ascii=False, separators=(",", ":")), LASSOS, ""

    app.clientside_callback(
        ClientsideFunction("islands", "ask"),
        Output("islands-asked", "data"),
        Input("view", "data"),
        Input("reruns-off", "data"),
    )
    app.clientside_callback(
        ClientsideFunction("islands", "render"), Input("islands-answer", "data")
    )


def _wanted(inquiry: Inquiry, reruns: bool) -> list[Task[Any]]:
    tasks = inquiry.tasks
    later: list[Task[Any]] = [tasks.graph, tasks.pairs, tasks.reruns] if tasks else []
    return [inquiry.layout_task, *later[: 2 + reruns]]


def _remedied(inquiries: Inquiries, view: View) -> tuple[Inquiry | None, Stored, str]:
    if not view.remedy:
        return None, {}, ""
    try:
        fits, changes = inquiries.remedy(view, view.remedy)
        fitted = view.islands if view.islands in ("pca", "tsne") else "umap"
        return inquiries.into(fits, fitted, ""), changes, ""
    except InputError as error:
        return None, {}, str(error)


def _drawn(
    runtime: Runtime, inquiries: Inquiries, view: View, inquiry: Inquiry, theme: Theme
) -> tuple[Stored, Stored | None, Stored]:
    reference, grouping, tasks = inquiry.reference, inquiry.grouping, inquiry.tasks
    judged = tasks and runtime.jobs.result(tasks.pairs)
    trees: Stored = {"island-list": island_list.waiting(inquiry.problem), "island-detail": []}
    if view.islands == LASSOS and inquiry.problem:
        trees["island-list"] += island_list.lasso_buttons({})
    touching, chain = island_figures.blank(), None
    if grouping and tasks and judged and inquiry.layout and inquiry.explained is not None:
        reruns = runtime.jobs.result(tasks.reruns)
        report = report_on(reference, grouping, judged, inquiry.explained, reruns)
        focus = island_detail.Focus.of(report, view.island, view.against)
        batches = {
            one.factor.column: inquiries.carriers(view.reference, one.factor.column)
            for one in island_list.listed(inquiry.explained)
            if one.could_be_a_batch
        }
        lassos = lassos_in(view.lassos) if view.islands == LASSOS else {}
        trees = {
            "island-list": island_list.findings(
                report, focus, inquiry.explained, batches, lassos, theme
            ),
            "island-detail": island_detail.detail(
                reference, grouping, report, judged, reruns, focus, theme
            ),
        }
        touching = island_figures.touching(report, inquiry.layout.coords, theme)
        chain = focus.pair.rows_between if focus.pair else None
    points = inquiry.layout and {
        "key": rows_key(view.reference, reference),
        **island_figures.island_map(
            inquiry.layout.coords, inquiry.layout_task.key, reference.drawn, grouping, chain, theme
        ),
    }
    return trees, points or None, touching
