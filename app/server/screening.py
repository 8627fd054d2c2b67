"""What waitress does before the app runs: note whose connection it is, and turn bodies away.

Left alone, it writes all of a request's body to disk before the app can refuse it.
"""

import socket
from collections.abc import Callable
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask
from waitress.utilities import Error
from werkzeug import Response

from mapcheck.app.server.access import OF_ANOTHER_ACCOUNT, Access, refusal_of_request
from mapcheck.app.server.peer_account import is_of_the_owner

# A body up to this size stays in memory, so it is read, and refused as any request is.
_BYTES_READ_UNSCREENED = 256 << 10


def screening_channel(app: Flask, access: Access, checks_accounts: bool) -> type[HTTPChannel]:
    """For the server's `channel_class`."""

    class Channel(HTTPChannel):
        def __init__(self, server: Any, connection: socket.socket, *rest: Any, **more: Any) -> None:
            self._is_a_stranger = checks_accounts and not is_of_the_owner(connection)
            super().__init__(server, connection, *rest, **more)

        def parser_class(self, adjustments: Any) -> HTTPRequestParser:  # type: ignore[override]
            return _Parser(adjustments, self._screen)

        def _screen(self, request: Any) -> None:
            if self._is_a_stranger:
                request.headers[OF_ANOTHER_ACCOUNT.removeprefix("HTTP_")] = "yes"
            if request.chunked or request.content_length > _BYTES_READ_UNSCREENED:
                environment = WSGITask(self, request).get_environment()
                if request.chunked:
                    # waitress has taken it off, and the length is not known yet.
                    environment["HTTP_TRANSFER_ENCODING"] = "chunked"
                with app.request_context(environment):
                    refusal = refusal_of_request(access)
                if refusal:
                    request.error, request.completed = _Refused(refusal), True
                    request.expect_continue = False

    return Channel


class _Parser(HTTPRequestParser):
    def __init__(self, adjustments: Any, hear_headers: Callable[[Any], None]) -> None:
        super().__init__(adjustments)
        self._hear_headers = hear_headers

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        self._hear_headers(self)


class _Refused(Error):
    """waitress sends it, and closes the connection."""

    def __init__(self, response: Response) -> None:
        self._response = response

    def to_response(self, ident: str | None = None) -> Any:
        headers = [one for one in self._response.headers if one[0] != "Content-Length"]
        return self._response.status, headers, self._response.get_data()
