"""The download of all the suspects, in the order of the list."""

from dash import Dash, Input, Output, State

from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.labels.audited_column import audit_on, choose_column
from mapcheck.app.tabs.maps.download import as_download, file_name
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.labels.suspect_marks import LabelColours
from mapcheck.components.labels.suspect_view import suspect_list
from mapcheck.compute.errors import InputError


def register(app: Dash, runtime: Runtime) -> None:
    @app.callback(
        Output("download", "data", allow_duplicate=True),
        Input("download-suspects", "n_clicks"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def download(_clicks: int, view: Json) -> Json:
        request = PageRequest.for_click(runtime, view)
        try:
            audit = audit_on(request, choose_column(StudyPage(request)))
        except NotYetError:
            raise InputError("The list is not ready yet. Try again when it shows.") from None
        reference, colours = request.reference, LabelColours.of(audit.labels, request.theme)
        listed = suspect_list(reference, audit, colours, request.view.sort)
        text = audit.as_csv(reference, listed.rows[listed.order])
        return as_download(text, file_name(reference, "suspects.csv"))
