"""What the Summary tab shows, and its downloads."""

import base64

from dash import Dash, Input, Output, State

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.opening import island_sources
from mapcheck.app.state.renaming import with_names
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.islands.island_evidence import groups_on_show
from mapcheck.app.tabs.maps.download import file_name
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.app.tabs.summary.slide_choices import choose_outcome, choose_slide_map
from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import element
from mapcheck.components.slide.slide_buttons import slide_buttons
from mapcheck.components.slide.slide_files import font_note, slide_bytes
from mapcheck.components.slide.slide_html import slide_view
from mapcheck.components.slide.slide_layout import laid_out
from mapcheck.components.slide.slide_shapes import Slide
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.evidence.summary.summary_content import summarise
from mapcheck.compute.studies.island_study import explain, plan_islands


def answer(request: PageRequest) -> Answer:
    page = StudyPage(request)
    try:
        slide = _slide(page)
        body = [element("div", request.computed(slide_view, slide), className="slide-stage")]
        body += [study_parts.hint(note) for note in [request.computed(font_note, slide)] if note]
        page.controls.append(element("div", *slide_buttons(), className="slide-downloads"))
    except NotYetError:
        body = study_parts.standing("Summary", request.problem)
    except InputError as error:
        body = study_parts.standing("Summary", str(error))
    return page.answer([], body)


def register(app: Dash, runtime: Runtime) -> None:
    @app.callback(
        Output("download", "data", allow_duplicate=True),
        Input("slide-asked", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def download(asked: Json, view: Json) -> Json:
        request, ending = PageRequest.for_click(runtime, view), str(asked.get("format"))
        try:
            content = request.computed(slide_bytes, _slide(StudyPage(request)), ending)
        except NotYetError:
            raise InputError("The slide is not ready yet. Try again when it shows.") from None
        name = file_name(request.reference, f"summary.{ending}")
        return {"content": base64.b64encode(content).decode(), "filename": name, "base64": True}


def _slide(page: StudyPage) -> Slide:
    """Of the groups of the Islands tab. The controls come first, so that they show meanwhile."""
    request, reference = page.request, page.reference
    source = page.choose("islands", "Groups", island_sources(reference))
    spec = choose_slide_map(page)
    outcome = choose_outcome(page)
    drawing = request.tasks_of(spec).layout
    # Asked for now, so that it is fitted while the groups are judged.
    request.peek(drawing)
    grouping = groups_on_show(request, source)
    tasks = plan_islands(reference, grouping)
    request.peek(tasks.pairs)
    explained = request.computed(explain, reference, grouping, request.result(tasks.graph))
    named, judged = with_names(request, grouping), request.result(tasks.pairs)
    report = request.computed(report_on, reference, named, judged, explained, None)
    coords = request.result(drawing).coords
    summary = request.computed(summarise, reference, named, report, coords, spec, outcome)
    return request.computed(laid_out, summary)
