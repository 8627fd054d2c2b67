"""The Dash app."""

import atexit
import re
import threading
from collections.abc import Mapping
from pathlib import Path

from dash import Dash, set_props
from flask_compress import Compress

from mapcheck.app.polling import route as poll_route
from mapcheck.app.polling.replies import in_plain_words
from mapcheck.app.runtime import Runtime
from mapcheck.app.server import (
    embedding_runs,
    health,
    routes,
    row_details,
    sign_in,
    stored_datasets,
)
from mapcheck.app.server.access import Access, guard
from mapcheck.app.server.bad_requests import refuse_malformed
from mapcheck.app.server.jupyter import ProxiedDash
from mapcheck.app.server.logs import log_requests
from mapcheck.app.state import lassos, navigation, saved_views, selection
from mapcheck.app.state.url_state import SETTINGS
from mapcheck.app.tabs import data_receipt
from mapcheck.app.tabs.claims import actions
from mapcheck.app.tabs.claims.card_runs import CardRuns
from mapcheck.app.tabs.compare import compare_callbacks
from mapcheck.app.tabs.islands import group_actions
from mapcheck.app.tabs.labels import suspect_download
from mapcheck.app.tabs.maps import colours, download
from mapcheck.app.tabs.summary import slide_page
from mapcheck.components.page.frame import page
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.data.examples import FIRST_EXAMPLE
from mapcheck.compute.data.size_limits import most_bytes
from mapcheck.compute.errors import InputError, quoted

_QUICK_GZIP = 3


def create_app(
    runtime: Runtime | None = None,
    *,
    opening: Mapping[str, str] | None = None,
    url_prefix: str = "/",
    access: Access | None = None,
    resumes_claims: bool = False,
) -> Dash:
    """`opening` holds the URL parameters of the first view. Workers start with the first fit."""
    if runtime is None:
        runtime = Runtime()
        atexit.register(runtime.close)
    prefix = f"/{url_prefix.strip('/')}/".replace("//", "/")
    if not re.fullmatch(r"[\w/.~-]+", prefix, re.ASCII):
        raise InputError(
            f"The URL prefix {quoted(url_prefix)} should be a plain path, such as /maps."
        )
    app = ProxiedDash(
        __name__,
        title="mapcheck",
        update_title="",
        assets_folder=str(Path(__file__).parent.parent / "assets"),
        assets_ignore=r"^report\.",
        url_base_pathname=prefix,
        on_error=_report,
        add_log_handler=False,
        enable_mcp=False,
        shared_storage=None,
    )
    app.index_string = app.index_string.replace("<html>", '<html lang="en">')
    access = access or Access.of()
    app.layout = page(SETTINGS, can_sign_out=access.sessions is not None)
    health.register(app.server, runtime.jobs, prefix)
    if access.sessions:
        sign_in.register(app.server, access.sessions, prefix)
    routes.register(app.server, runtime, prefix)
    row_details.register(app.server, runtime, prefix)
    embedding_runs.register(app.server, runtime, prefix)
    saved_views.register(app.server, runtime.workspace, prefix)
    opening = {"data": FIRST_EXAMPLE, **(opening or {})}
    navigation.register(app, runtime, opening)
    for tab in (
        *(colours, selection, download, suspect_download, group_actions, lassos),
        *(compare_callbacks, slide_page),
    ):
        tab.register(app, runtime)
    cards = Cards(runtime.workspace)
    runs = CardRuns(runtime, cards)
    data_receipt.register(app, runtime, cards)
    actions.register(app, runtime, runs)
    poll_route.register(app, runtime, runs, opening)
    if resumes_claims:
        threading.Thread(target=runs.resume, daemon=True).start()
    stored_datasets.register(app.server, runtime, cards, prefix)
    refuse_malformed(app.server, prefix)
    guard(app.server, access, app.csp_hashes())
    log_requests(app.server)
    app.server.config.update(COMPRESS_LEVEL=_QUICK_GZIP, MAX_CONTENT_LENGTH=most_bytes())
    Compress(app.server)
    return app


def _report(error: Exception) -> None:
    """Leave the page as it is, and say why."""
    set_props("notice", {"children": in_plain_words(error)})
