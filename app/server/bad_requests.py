"""Dash answers a request that it cannot make sense of with a 500, as if the fault were ours."""

import logging
from collections.abc import Callable
from typing import Any

from dash.exceptions import PreventUpdate
from flask import Flask, Response
from werkzeug.exceptions import HTTPException

log = logging.getLogger(__name__)

_REFUSALS = {
    "_dash-update-component": (400, "This is no request that the page makes. Reload the page."),
    "_dash-component-suites": (404, "There is no such file. Reload the page."),
}


def refuse_malformed(server: Flask, prefix: str) -> None:
    """What goes wrong inside a callback never gets this far: the app's `on_error` has it."""
    for rule in server.url_map.iter_rules():
        if refusal := _REFUSALS.get(rule.rule.removeprefix(prefix).partition("/")[0]):
            view = server.view_functions[rule.endpoint]
            server.view_functions[rule.endpoint] = _refusing(view, *refusal)


def _refusing(view: Callable[..., Any], status: int, advice: str) -> Callable[..., Any]:
    def answer(**parts: str) -> Any:
        try:
            return view(**parts)
        except PreventUpdate:
            raise
        except Exception as error:
            if isinstance(error, HTTPException) and (error.code or 500) < 500:
                raise
            log.info("malformed request", extra={"cause": type(error).__name__})
            return Response(advice, status, mimetype="text/plain")

    return answer
