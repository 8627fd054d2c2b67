"""Files that are too large for a callback's answer: each is sent as it is written, once."""

import secrets
import threading
from collections.abc import Iterable
from itertools import chain

from cachetools import TTLCache
from flask import Flask, Response, abort

_MOST_WAITING, _SECONDS_KEPT = 32, 60


class Downloads:
    def __init__(self, server: Flask, prefix: str) -> None:
        self._waiting: TTLCache[str, Iterable[str]] = TTLCache(_MOST_WAITING, _SECONDS_KEPT)
        self._lock = threading.Lock()
        server.add_url_rule(f"{prefix}_downloads/<ticket>", "download", self._send)

    def offer(self, csv: Iterable[str], name: str) -> dict[str, str]:
        """For assets/downloads.js."""
        ticket = secrets.token_urlsafe()
        with self._lock:
            self._waiting[ticket] = csv
        return {"href": f"_downloads/{ticket}", "download": name}

    def _send(self, ticket: str) -> Response:
        with self._lock:
            csv = self._waiting.pop(ticket, None)
        if csv is None:
            abort(404)
        # The mark tells Excel that the text is UTF-8.
        parts = chain(["\ufeff"], csv)
        return Response(parts, mimetype="text/csv", headers={"Cache-Control": "no-store"})
