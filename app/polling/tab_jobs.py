"""The callback that asks for the open tab's evidence, and hands it over as it comes."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from cachetools import TTLCache
from dash import ClientsideFunction, Dash, Input, Output
from dash.exceptions import PreventUpdate
from plotly.io.json import to_json_plotly

from mapcheck.app.polling.request import Answer, Memo, Milestone, PageRequest
from mapcheck.app.polling.scene import DELETED, Json
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import View
from mapcheck.app.tabs import stability_views
from mapcheck.app.tabs.claims import card_page as claims
from mapcheck.app.tabs.islands import overview
from mapcheck.app.tabs.maps import overlays
from mapcheck.app.tabs.structure import structure_views
from mapcheck.components.common.status_bar import status_trees
from mapcheck.components.common.theme import theme_named
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.errors import as_input_error
from mapcheck.compute.jobs.job_table import Jobs
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.studies.map_tasks import Task

_HOLD_SECONDS = 0.5
# A plan can hold several copies of a matrix.
_KEPT_PLANS, _KEPT_OTHERS = 6, 64
_MOST_PAGES, _SECONDS_KEPT = 64, 30
# Each tab's answer, and its status bar.
_TABS: dict[str, tuple[Callable[[PageRequest], Answer], str]] = {
    "maps": (overlays.answer, "maps"),
    "islands": (overview.answer, "islands"),
    "stability": (stability_views.answer, "study"),
    "structure": (structure_views.answer, "study"),
}


@dataclass(frozen=True)
class _Drawn:
    turn: int
    stamps: dict[str, str]
    milestones: list[Milestone]
    dataset: str


def register(app: Dash, runtime: Runtime, cards: Cards) -> None:
    tabs = dict(_TABS)
    tabs["claims"] = partial(claims.answer, cards=cards), "study"
    jobs, memos = runtime.jobs, (Memo(_KEPT_OTHERS), Memo(_KEPT_PLANS))
    # Only saves drawing the same answer again: the request holds all that an answer needs.
    latest: TTLCache[str, _Drawn] = TTLCache(_MOST_PAGES, _SECONDS_KEPT)
    lock = threading.Lock()

    @app.callback(Output("answer", "data"), Input("asked", "data"))
    def follow(asked: Json | None) -> Json:
        if not asked:
            raise PreventUpdate
        viewer, turn, running, seen = (asked[n] for n in ("viewer", "turn", "running", "seen"))
        if not asked["view"]:
            jobs.want(viewer, turn, [])
            raise PreventUpdate
        with as_input_error():
            view = View(**asked["view"])
        draw, bar = tabs[view.tab]
        if not runtime.has(view.reference.dataset):
            trees = status_trees(bar, Status("failed", DELETED), False)
            ended = {"again": False, "stamps": _stamps(Answer(trees)), "trees": trees, "props": {}}
            return {"turn": turn, **ended}
        with lock:
            drawn = latest.get(viewer)
        if drawn and (drawn.turn != turn or not drawn.stamps.items() <= seen.items()):
            drawn = None
        if drawn:
            wanted = _wanted(drawn.milestones, running)
            jobs.want(viewer, turn, wanted, dataset=drawn.dataset)
            if not _has_news(jobs, drawn.milestones):
                jobs.wait([task for task in wanted if not jobs.has_ended(task)], _HOLD_SECONDS)
        answer = Answer()
        if not drawn or _has_news(jobs, drawn.milestones):
            if asked["retry"]:
                # So that the failure is not drawn again. What was done is in the cache.
                jobs.want(viewer, turn, [])
            request = PageRequest(runtime, view, theme_named(asked["theme"]), *memos)
            answer = draw(request)
            drawn = _Drawn(turn, _stamps(answer), request.milestones, request.dataset)
            wanted = _wanted(request.milestones, running)
            jobs.want(viewer, turn, wanted, asked["retry"], dataset=request.dataset)
        status, can_cancel = _status(jobs, drawn.milestones, running)
        with lock:
            latest[viewer] = drawn
        standing = Answer(status_trees(bar, status, can_cancel))
        answer.trees |= standing.trees
        stamps = drawn.stamps | _stamps(standing)
        news = {name for name, stamp in stamps.items() if seen.get(name) != stamp}
        return {
            "turn": turn,
            "again": not status.ended,
            "stamps": stamps,
            "trees": {name: tree for name, tree in answer.trees.items() if name in news},
            "props": {name: props for name, props in answer.props.items() if name in news},
        }

    app.clientside_callback(
        ClientsideFunction("following", "ask"), Input("view", "data"), Input("theme", "data")
    )
    app.clientside_callback(ClientsideFunction("following", "render"), Input("answer", "data"))


def _wanted(milestones: list[Milestone], running: bool) -> list[Task[Any]]:
    return [task for one in milestones if running or not one.doing for task in one.tasks]


def _has_news(jobs: Jobs, milestones: list[Milestone]) -> bool:
    def is_news(one: Milestone) -> bool:
        states = {jobs.status(task).state for task in one.tasks}
        return states == {"done"} or ("failed" in states and not one.had_failed)

    return any(is_news(one) for one in milestones if not one.is_reached)


def _status(jobs: Jobs, milestones: list[Milestone], running: bool) -> tuple[Status, bool]:
    """Where the answer stands, and whether there is a study to cancel or to take up again."""
    unreached = [one for one in milestones if not one.is_reached]
    statuses = [jobs.status(task) for task in _wanted(unreached, running)]
    unended = [status for status in statuses if not status.ended]
    if not unended and not _has_news(jobs, unreached):
        failures = (status for status in statuses if status.state == "failed")
        return next(failures, Status("done")), bool(unreached)
    compiling = next((status for status in unended if status.state == "compiling"), None)
    if not (running and unreached[0].doing):
        return compiling or next(iter(unended), Status("running", "Drawing")), False
    steps = [jobs.status(task) for one in milestones if one.doing for task in one.tasks]
    share = sum(1 if step.ended else (step.share or 0) for step in steps) / len(steps)
    return compiling or Status("running", unreached[0].doing, share), True


def _stamps(answer: Answer) -> dict[str, str]:
    parts = {**answer.trees, **answer.props}
    return {
        name: hashlib.sha256(to_json_plotly(part).encode()).hexdigest()[:12]
        for name, part in parts.items()
    }
