"""The sentence above the maps: the verdict of the Islands tab, with no click."""

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.state.renaming import with_names
from mapcheck.app.tabs.islands.island_evidence import groups_on_show, is_a_map, source_on_the_maps
from mapcheck.app.tabs.maps.scores import best_scores
from mapcheck.components.maps.verdict_line import verdict_line, waiting_line
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.studies.island_study import explain, plan_islands
from mapcheck.compute.studies.map_tasks import mixing_graph_task


def answer(request: PageRequest) -> Answer:
    source = source_on_the_maps(request)
    try:
        on = request.maps[source].label if is_a_map(source) else ""
        line = verdict_line(_report(request, source), on, source)
    except NotYetError:
        line = waiting_line(request.problem)
    except InputError as error:
        line = waiting_line(str(error))
    return Answer({"main-verdict": line})


def _report(request: PageRequest, source: str) -> Report:
    reference, grouping = request.reference, groups_on_show(request, source)
    # The same worker does both, and a slider's scores come first.
    if is_a_map(source) and source not in best_scores(request):
        raise NotYetError
    judged = request.peek(plan_islands(reference, grouping).pairs)
    graph = request.result(mixing_graph_task(reference))
    explained = request.computed(explain, reference, grouping, graph)
    named = with_names(request, grouping)
    if judged is None:
        raise NotYetError
    return request.computed(report_on, reference, named, judged, explained, None)
