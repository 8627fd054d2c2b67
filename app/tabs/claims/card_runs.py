"""Runs each frozen claim to its end, whether or not a page has its card open."""

import logging
import threading
from contextlib import suppress

from mapcheck.app.polling import milestones
from mapcheck.app.polling.replies import in_plain_words
from mapcheck.app.polling.task_request import NotYetError, TaskRequest
from mapcheck.app.runtime import Runtime
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.data_sources import reference_on
from mapcheck.compute.claims.gate import frozen_again, gate
from mapcheck.compute.jobs.leases import LEASE_SECONDS
from mapcheck.compute.jobs.study import Study, afresh

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_RENEWALS = LEASE_SECONDS / 10


class CardRuns:
    def __init__(self, runtime: Runtime, cards: Cards) -> None:
        self.cards, self._runtime = cards, runtime
        self._stops: dict[str, threading.Event] = {}
        self._lock = threading.Lock()

    def start(self, name: str) -> None:
        """Unless it is running."""
        stop = threading.Event()
        with self._lock:
            if name in self._stops and not self._stops[name].is_set():
                return
            self._stops[name] = stop
        threading.Thread(target=self._run, args=(name, stop), daemon=True).start()

    def stop(self, name: str) -> None:
        with self._lock:
            if stop := self._stops.pop(name, None):
                stop.set()

    def resume(self) -> None:
        """Those that the last server left unfinished."""
        for one in self.cards.headings():
            is_due = not (one.outcome or one.problem or one.withdrawn)
            if is_due and self._runtime.has(one.dataset):
                self.start(one.name)

    def advance(self, request: TaskRequest, name: str) -> None:
        """Stores the outcome once the evidence is in. A page calls it too, for the progress."""
        with suppress(NotYetError):
            given = self._runtime, self.cards, name
            self.cards.finish(request.conclusion("Testing the claim", _gate, *given))

    def replayed(self, request: TaskRequest, name: str, attempt: str) -> Card:
        """It is not stored."""
        return request.conclusion("Replaying", _replay, self._runtime, self.cards, name, attempt)

    def _run(self, name: str, stop: threading.Event) -> None:
        """Whoever opens the card meets any failure again, and is told of it."""
        jobs, viewer = self._runtime.jobs, f"run {name} {id(stop)}"
        try:
            dataset = self.cards.card(name).data.dataset
            while not (stop.is_set() or jobs.is_closed) and self._runtime.has(dataset):
                self.advance(request := TaskRequest(self._runtime), name)
                if request.problem or all(one.is_reached for one in request.milestones):
                    break
                jobs.want(viewer, 0, milestones.wanted(request.milestones, True), dataset=dataset)
                jobs.wait(
                    lambda: milestones.has_news(jobs, request.milestones),
                    _SECONDS_BETWEEN_RENEWALS,
                )
        except Exception as error:
            log.warning("A claim was left unfinished", extra={"cause": in_plain_words(error)})
        finally:
            stop.set()
            jobs.want(viewer, 0, [])


def _gate(runtime: Runtime, cards: Cards, name: str) -> Study[Card]:
    card = cards.card(name)
    return gate(reference_on(runtime.dataset(card.data.dataset), card), card)


def _replay(runtime: Runtime, cards: Cards, name: str, attempt: str) -> Study[Card]:
    card = cards.card(name)
    reference = reference_on(runtime.dataset(card.data.dataset), card)
    return afresh(gate(reference, frozen_again(reference, card)), attempt)
