"""The server's log: one JSON object to a line, on standard error."""

import logging
import time

from flask import Flask, Response, g, request
from pythonjsonlogger.json import JsonFormatter

log = logging.getLogger(__name__)


def start_logging(level: str) -> None:
    """Libraries speak only of trouble, whatever the level."""
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger"}
    fields = "%(levelname)s %(name)s %(message)s"
    handler.setFormatter(JsonFormatter(fields, rename_fields=names, timestamp="time"))
    logging.basicConfig(handlers=[handler], level=max(logging.WARNING, _number(level)), force=True)
    logging.getLogger("mapcheck").setLevel(_number(level))
    logging.captureWarnings(True)
    # dask gives these handlers of their own, which write plain text.
    for name in ("distributed", "distributed.client", "tornado", "tornado.application"):
        logger = logging.getLogger(name)
        logger.handlers.clear()
        logger.propagate = True
        logger.setLevel(logging.ERROR)


def log_requests(server: Flask) -> None:
    """Without their queries, which name files and columns."""

    def begin() -> None:
        g.began = time.perf_counter()

    server.before_request_funcs.setdefault(None, []).insert(0, begin)

    @server.after_request
    def end(response: Response) -> Response:
        chatter = ("/_dash-", "/_poll", "/assets/", "/healthz", "/readyz")
        is_routine = response.status_code < 400 and any(part in request.path for part in chatter)
        facts = {
            "method": request.method,
            "path": request.path,
            "status": response.status_code,
            "ms": round(1000 * (time.perf_counter() - g.began)),
            "user": g.get("user"),
            "peer": request.remote_addr,
            **({"refusal": g.refusal} if "refusal" in g else {}),
        }
        log.log(logging.DEBUG if is_routine else logging.INFO, "request", extra=facts)
        return response


def _number(level: str) -> int:
    return logging.getLevelNamesMapping()[level.upper()]
