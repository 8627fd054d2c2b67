"""Reply to a poll: draw the parts that are out of date, and start the tasks that they lack."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cachetools import TTLCache

from mapcheck.app.polling import milestones
from mapcheck.app.polling.protocol import Answer, Part, Poll, stamp_of
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import Milestone, NotYetError
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Json, View
from mapcheck.app.tabs.maps import panel_status
from mapcheck.components.common.status_bar import status_trees
from mapcheck.components.common.theme import theme_named
from mapcheck.compute.errors import InputError, without_flags
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.jobs.task import Task

log = logging.getLogger(__name__)

# A follow-up is held this long at most, and returns the moment that there is news.
_HOLD_SECONDS = 0.5
# A drawing that lacks only a step in the server's lane is kept back this long, lest it flicker.
_SECONDS_KEPT_BACK = 1.5
_MOST_PAGES, _SECONDS_REMEMBERED = 256, 60
# A cancelled study stays so while only these change.
_LOOKING = {"k", "colour", "row", "selection", "island", "against", "remedy", "guess", "origin"}
_LOOKING |= {"deck", "only", "enlarged", "names", "tags", "revised"}


@dataclass(frozen=True)
class _Drawn:
    inputs: str
    """A stamp of what the part was drawn from."""
    stamps: dict[str, str]
    milestones: list[Milestone]
    dataset: str
    kept_back_since: float | None = None


class Replier:
    def __init__(self, runtime: Runtime, parts_of: Callable[[View], Mapping[str, Part]]) -> None:
        self._runtime, self._jobs, self._parts_of = runtime, runtime.jobs, parts_of
        # Only saves drawing the same again: a poll holds all that its reply needs.
        self._latest: TTLCache[str, dict[str, _Drawn]] = TTLCache(_MOST_PAGES, _SECONDS_REMEMBERED)
        self._lock = threading.Lock()
        self._jobs.on_forgetting.append(self._let_go)

    def reply(self, poll: Poll) -> Json:
        if not self._runtime.has(poll.view.reference.dataset):
            return self._on_deleted_data(poll)
        if poll.is_ahead:
            poll = poll.model_copy(update={"viewer": f"{poll.viewer} ahead"})
        if poll.retry:
            self._jobs.forget_failures()
        parts, request = self._parts_of(poll.view), self._request(poll)
        study = _study_of(poll)
        is_running = poll.cancelled != study
        inputs = {name: self._inputs(poll, name, part) for name, part in parts.items()}
        drawn = self._still_true(poll, inputs)
        if poll.is_follow_up and drawn.keys() == parts.keys():
            self._want(poll, request, parts, drawn, is_running)
            self._hold(poll, request, drawn)
        if self._jobs.is_overtaken(poll.viewer, poll.turn):
            return {"turn": poll.turn}

        pieces, problems = dict[str, Any](), list[str]()
        for name, part in parts.items():
            if name not in drawn or self._is_due(drawn[name]):
                drawn[name], found = self._draw(poll, part, inputs[name], drawn.get(name), problems)
                pieces |= found
        self._want(poll, request, parts, drawn, is_running)
        with self._lock:
            self._latest[poll.viewer] = drawn

        progress = {
            n: milestones.progress_of(self._jobs, drawn[n].milestones, is_running) for n in parts
        }
        standing = panel_status.statuses(request)
        for name, part in parts.items():
            if part.status_bar:
                standing.trees |= status_trees(part.status_bar, *progress[name])
        stamps = {address: stamp for one in drawn.values() for address, stamp in one.stamps.items()}
        evidence = [name for name, part in parts.items() if part.status_bar]
        return _with_news(poll, pieces, stamps, standing) | {
            "again": not all(status.ended for status, _ in progress.values()),
            "study": study,
            "problem": " ".join(problems),
            "marks": {
                "busy": any(drawn[name].kept_back_since is not None for name in evidence),
                "waiting": not all(progress[name][0].ended for name in evidence),
                "stopped": any(progress[name][0].ended and progress[name][1] for name in evidence),
            },
        }

    def _let_go(self, _dataset: str) -> None:
        """The tasks of what was drawn hold the data."""
        with self._lock:
            self._latest.clear()

    def _request(self, poll: Poll) -> PageRequest:
        selection = dict(poll.selection) if poll.selection else None
        request = PageRequest(self._runtime, poll.view, theme_named(poll.theme), selection)
        request.is_cancelled = bool(poll.cancelled) and poll.cancelled == _study_of(poll)
        return request

    def _inputs(self, poll: Poll, name: str, part: Part) -> str:
        values = poll.view.model_dump(mode="json", include=set(part.reads))
        values["theme"] = poll.theme if "theme" in part.reads else None
        if poll.selection and "selected" in part.reads:
            values["selected"] = dict(poll.selection)
        if "cancelled" in part.reads:
            values["cancelled"] = poll.cancelled
        return stamp_of([name, values])

    def _still_true(self, poll: Poll, inputs: Mapping[str, str]) -> dict[str, _Drawn]:
        """The parts that were drawn from the same inputs, and whose pieces reached the page."""
        with self._lock:
            drawn = {} if poll.retry else self._latest.get(poll.viewer, {})
        return {
            name: one
            for name, one in drawn.items()
            if one.inputs == inputs.get(name) and one.stamps.items() <= poll.seen.items()
        }

    def _is_due(self, drawn: _Drawn) -> bool:
        return _has_waited(drawn.kept_back_since) or milestones.has_news(
            self._jobs, drawn.milestones
        )

    def _hold(self, poll: Poll, request: PageRequest, drawn: Mapping[str, _Drawn]) -> None:
        has_new_frame = panel_status.watching_frames(request)

        def has_news() -> bool:
            is_overtaken = self._jobs.is_overtaken(poll.viewer, poll.turn)
            return is_overtaken or has_new_frame() or any(map(self._is_due, drawn.values()))

        self._jobs.wait(has_news, _HOLD_SECONDS)

    def _draw(
        self, poll: Poll, part: Part, inputs: str, before: _Drawn | None, problems: list[str]
    ) -> tuple[_Drawn, dict[str, Any]]:
        request, pieces = self._request(poll), dict[str, Any]()
        try:
            pieces = part.draw(request).pieces()
        except NotYetError:
            pass
        except Exception as error:
            problems.append(in_plain_words(error))
        since = before.kept_back_since if before else None
        if milestones.waits_on_the_server(request.milestones) and not _has_waited(since):
            kept_back = since or time.monotonic()
            return _Drawn(inputs, {}, request.milestones, request.dataset, kept_back), {}
        stamps = {address: stamp_of(piece) for address, piece in pieces.items()}
        return _Drawn(inputs, stamps, request.milestones, request.dataset), pieces

    def _want(
        self,
        poll: Poll,
        request: PageRequest,
        parts: Mapping[str, Part],
        drawn: Mapping[str, _Drawn],
        is_running: bool,
    ) -> None:
        """A card on the open tab may be of other data than the maps, and so has its own lease."""
        ours, others, other_dataset = list[Task[Any]](), list[Task[Any]](), ""
        for one in (drawn[name] for name in parts):
            tasks = milestones.wanted(one.milestones, is_running)
            if one.dataset == request.dataset:
                ours += tasks
            else:
                others, other_dataset = tasks, one.dataset
        first = [one for n, part in parts.items() if part.goes_first for one in drawn[n].milestones]
        ours = milestones.let_through(self._jobs, ours, first)
        is_done = all(m.has_ended for one in drawn.values() for m in one.milestones)
        guesses = panel_status.guesses(request) if is_done else []
        self._jobs.want(poll.viewer, poll.turn, ours, guesses, request.dataset)
        self._jobs.want(f"{poll.viewer} card", poll.turn, others, dataset=other_dataset)
        if not poll.is_ahead:
            # After the others, so that what was begun for this very view goes on.
            for viewer in (f"{poll.viewer} ahead", f"{poll.viewer} ahead card"):
                self._jobs.want(viewer, poll.turn, [])

    def _on_deleted_data(self, poll: Poll) -> Json:
        status = Status("failed", "This dataset has been deleted. Open another.")
        answer = panel_status.all_failed(status)
        for part in self._parts_of(poll.view).values():
            if part.status_bar:
                answer.trees |= status_trees(part.status_bar, status, False)
        return _with_news(poll, {}, {}, answer)


def in_plain_words(error: Exception) -> str:
    """Anything but bad input is a bug, and is logged."""
    if isinstance(error, InputError):
        return without_flags(error)
    log.error("A request failed", exc_info=error)
    return f"An unexpected {type(error).__name__}; the server's log has the details."


def _study_of(poll: Poll) -> str:
    return stamp_of(poll.view.model_dump(mode="json", exclude=_LOOKING))


def _has_waited(since: float | None) -> bool:
    return since is not None and time.monotonic() - since > _SECONDS_KEPT_BACK


def _with_news(
    poll: Poll, pieces: dict[str, Any], stamps: dict[str, str], standing: Answer
) -> Json:
    pieces = pieces | standing.pieces()
    stamps = stamps | {address: stamp_of(piece) for address, piece in standing.pieces().items()}
    news = [address for address in pieces if poll.seen.get(address) != stamps[address]]
    return {"turn": poll.turn, "pieces": [[a, stamps[a], pieces[a]] for a in news]}
