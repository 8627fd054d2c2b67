"""The Dash app."""

import atexit
import logging
import re
from collections.abc import Mapping
from pathlib import Path

from dash import Dash, set_props
from flask_compress import Compress

from mapcheck.app.polling import map_jobs, tab_jobs
from mapcheck.app.runtime import Runtime
from mapcheck.app.server import routes, stored_datasets
from mapcheck.app.server.access import Access, guard
from mapcheck.app.server.logs import log_requests
from mapcheck.app.state import lassos, navigation, saved_views
from mapcheck.app.tabs import data_receipt
from mapcheck.app.tabs.claims import actions
from mapcheck.app.tabs.maps import colours, selection_details
from mapcheck.components.page.frame import page
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.data.examples import FIRST_EXAMPLE
from mapcheck.compute.data.limits import most_bytes
from mapcheck.compute.errors import InputError, quoted

log = logging.getLogger(__name__)
_QUICK_GZIP = 3


def create_app(
    runtime: Runtime | None = None,
    *,
    opening: Mapping[str, str] | None = None,
    url_prefix: str = "/",
    access: Access | None = None,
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
    app = Dash(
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
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace(
        "{%favicon%}", f'<link rel="icon" href="{app.get_asset_url("icon.svg")}">'
    )
    app.layout = page()
    routes.register(app.server, runtime, prefix)
    navigation.register(app, runtime, {"data": FIRST_EXAMPLE, **(opening or {})})
    for tab in (map_jobs, colours, selection_details, lassos, saved_views):
        tab.register(app, runtime)
    cards = Cards(runtime.workspace)
    for tab_with_cards in (data_receipt, tab_jobs, actions):
        tab_with_cards.register(app, runtime, cards)
    stored_datasets.register(app.server, runtime, cards, prefix)
    guard(app.server, access or Access.of(), app.csp_hashes())
    log_requests(app.server)
    app.server.config.update(COMPRESS_LEVEL=_QUICK_GZIP, MAX_CONTENT_LENGTH=most_bytes())
    Compress(app.server)
    return app


def _report(error: Exception) -> None:
    """Leave the page as it is, and say why."""
    message = str(error)
    if not isinstance(error, InputError):
        log.error("A callback failed", exc_info=error)
        message = f"An unexpected {type(error).__name__}; the server's log has the details."
    set_props("notice", {"children": message})
