"""The download of a comparison."""

from dash import Dash, Input, Output, State

from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.compare.compare_controls import OneSpaceError, chosen_plan
from mapcheck.app.tabs.compare.compare_page import maps_and_groups
from mapcheck.app.tabs.maps.download import as_download, file_name
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.compute.errors import InputError


def register(app: Dash, runtime: Runtime) -> None:
    @app.callback(
        Output("download", "data", allow_duplicate=True),
        Input("download-comparison", "n_clicks"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def download(_clicks: int, view: Json) -> Json:
        request = PageRequest.for_click(runtime, view)
        try:
            plan = chosen_plan(StudyPage(request))
            found = plan.differences(request.result(plan.scores))
        except (NotYetError, OneSpaceError):
            raise InputError("The comparison is not ready yet. Try again when it shows.") from None
        maps, groups = maps_and_groups(request, plan)
        text = found.rows_as_csv(groups, maps)
        return as_download(text, file_name(request.reference, "comparison.csv"))
