"""What is worked out first on large data, before any long fit is let begin."""

from contextlib import suppress

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.tabs.islands.island_evidence import IslandEvidence
from mapcheck.compute import sampling
from mapcheck.compute.errors import InputError


def answer(request: PageRequest) -> Answer:
    """It draws nothing. In turn: the user's maps with their scores, their verdicts, and samples."""
    if len(request.reference) <= sampling.MOST_ROWS_WITHOUT_PREVIEW:
        return Answer()
    planned = {name: request.tasks_of(spec) for name, spec in request.maps.items()}
    own = [name for name, spec in request.maps.items() if spec.method is None]
    for tasks in planned.values():
        if tasks.layout.lane == "quick":
            request.peek(tasks.layout)
    for name in own:
        request.peek(planned[name].preview or planned[name].fidelity)
    if request.view.islands in own:
        with suppress(NotYetError, InputError):
            IslandEvidence.gathered(request, request.view, request.view.islands).judged(request)
    if all(one.has_ended for one in request.milestones):
        for tasks in planned.values():
            if tasks.of_a_sample and not request.runtime.jobs.has_ended(tasks.layout):
                request.peek(tasks.of_a_sample)
    return Answer()
