"""Who gets in, by which names, and what a page may load."""

import ipaddress
import math
import os
import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from flask import Flask, current_app, g, redirect, request
from werkzeug import Response

from mapcheck.app.server.jupyter import Hub, stripped_prefix
from mapcheck.app.server.sessions import Sessions
from mapcheck.compute.errors import InputError, quoted

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_ANY_ADDRESS = ("0.0.0.0", "::")
_READING = ("GET", "HEAD", "OPTIONS")
_OPEN_TO_ALL = ("healthz", "readyz")
_MOST_BYTES_OF_A_SIGN_IN = 16 << 10
LONGEST_USER_NAME = 80
OF_ANOTHER_ACCOUNT = "HTTP_mapcheck.of_another_account"
"""In a request's environment. No header can set it, as their names are in capitals."""
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; "
    # plotly.js builds some of its functions from text.
    "script-src 'self' 'unsafe-eval'"
)
FRAMED = "MAPCHECK_FRAMED"
"""In the server's config: whether a notebook may show the page."""
# Jupyter through its proxy, Jupyter on this machine, and VS Code.
_NOTEBOOKS = (
    "'self' http://localhost:* http://127.0.0.1:* https://localhost:* https://127.0.0.1:* "
    "vscode-webview: vscode-file:"
)


@dataclass(frozen=True)
class Access:
    sessions: Sessions | None = None
    """With a shared secret."""
    user_header: str = ""
    proxies: tuple[ipaddress.IPv4Network | ipaddress.IPv6Network, ...] = ()
    hosts: frozenset[str] = frozenset()
    """The names that were listed, beside this machine's own."""
    address: str = "127.0.0.1"
    hub: Hub | None = None
    has_listed_hosts: bool = False
    """By the user. A hub adds its own, but its proxy runs as the owner."""

    @classmethod
    def of(
        cls,
        address: str = "127.0.0.1",
        allowed_hosts: str | None = None,
        user_header: str | None = None,
        trusted_proxy: str | None = None,
    ) -> "Access":
        """What is not given is taken from the environment. Lists have commas."""
        header = (user_header or os.environ.get("MAPCHECK_USER_HEADER", "")).strip()
        proxies = _listed(trusted_proxy or os.environ.get("MAPCHECK_TRUSTED_PROXY", ""))
        hosts = _listed(allowed_hosts or os.environ.get("MAPCHECK_ALLOWED_HOSTS", ""))
        hub, has_listed_hosts = Hub.found(), bool(hosts)
        hosts += hub.addresses if hub else ()
        if bool(header) != bool(proxies):
            raise InputError(
                "--user-header and --trusted-proxy go together, as anyone can send a header."
            )
        if header and not re.fullmatch(r"[A-Za-z0-9-]+", header):
            raise InputError(f"{quoted(header)} should be a header, such as X-Forwarded-User.")
        secret, names = os.environ.get("MAPCHECK_SECRET", ""), frozenset(map(_name_in, hosts))
        sessions, networks = Sessions(secret) if secret else None, tuple(map(_network, proxies))
        return cls(sessions, header, networks, names - {""}, address, hub, has_listed_hosts)

    @property
    def has_sign_in(self) -> bool:
        return bool(self.sessions or self.user_header)

    @property
    def is_for_the_owner_alone(self) -> bool:
        return not (self.has_sign_in or self.has_listed_hosts)

    def answers_to(self, host: str) -> bool:
        own = socket.gethostname() if self.address in _ANY_ADDRESS else self.address
        return "*" in self.hosts or _name_in(host) in {*_LOOPBACK_NAMES, own.lower(), *self.hosts}


def guard(server: Flask, access: Access, scripts: Iterable[str]) -> None:
    """`scripts` are the hashes of the page's inline ones."""
    policy = " ".join([_POLICY, *scripts])

    # Ahead of Dash's own hooks, so that nothing runs for a stranger.
    server.before_request_funcs.setdefault(None, []).insert(0, lambda: refusal_of_request(access))

    @server.after_request
    def confine(response: Response) -> Response:
        parents = _NOTEBOOKS if server.config.get(FRAMED) else "'none'"
        response.headers["Content-Security-Policy"] = f"{policy}; frame-ancestors {parents}"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        if access.has_sign_in:
            response.cache_control.private = True
        return response


def refusal_of_request(access: Access) -> Response | None:
    """It reads only the headers."""
    if request.endpoint in _OPEN_TO_ALL and request.method in _READING and not _body_bytes():
        return None
    if OF_ANOTHER_ACCOUNT in request.environ:
        advice = "Its owner can share it, with MAPCHECK_SECRET or --allowed-hosts."
        return _refusal(403, f"This mapcheck belongs to another account on this machine. {advice}")
    # Another name means a web page that has pointed its own domain at this machine.
    if not (access.answers_to(request.host) or (access.hub and access.hub.has_forwarded())):
        advice = "list it in --allowed-hosts, or in MAPCHECK_ALLOWED_HOSTS"
        return _refusal(403, f"To serve mapcheck by this name, {advice}.")
    if request.method not in _READING and _is_cross_site(access):
        return _refusal(403, "Another site may not send requests to mapcheck.")
    if request.endpoint in ("sign_in", "sign_out"):
        is_small = _body_bytes() <= _MOST_BYTES_OF_A_SIGN_IN
        return None if is_small else _refusal(413, "That is too long for a name and a password.")
    return _unless_signed_in(access) if access.has_sign_in else None


def same_query(path: str) -> str:
    """The path, with the query of the request in hand."""
    query = quote(request.query_string, safe="=&%+:,/*")
    return f"{path}?{query}" if query else path


def _body_bytes() -> float:
    return math.inf if "Transfer-Encoding" in request.headers else request.content_length or 0


def _is_cross_site(access: Access) -> bool:
    """A browser says where a request comes from. A script says nothing, and is no one's pawn."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site is not None:
        return site not in ("same-origin", "none")
    if origin is None:
        return False
    # A proxy may pass on another Host than the browser gave it.
    return origin.partition("://")[2] != request.host and _name_in(origin) not in access.hosts


def _unless_signed_in(access: Access) -> Response | None:
    if access.user_header and _is_from_the_proxy(access):
        name = request.headers.get(access.user_header, "")
        if name := name.encode("latin-1", "replace").decode(errors="replace").strip():
            g.user = name[:LONGEST_USER_NAME]
            return None
    if not (sessions := access.sessions):
        return _refusal(401, "Open mapcheck through your team's sign-in page.")
    given, user = request.authorization, sessions.user()
    if given and sessions.is_the_secret(given.password or given.token or ""):
        user = (given.username or "")[:LONGEST_USER_NAME]
    if user is not None:
        g.user = user or None
        return None
    if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
        return redirect(same_query(stripped_prefix() + current_app.url_for("sign_in")), 303)
    refusal = _refusal(401, "Sign in with your name, and the shared secret as the password.")
    # To a request of the page's own, Basic would bring up the browser's box for a password.
    scheme = "Bearer" if request.referrer else "Basic"
    refusal.headers["WWW-Authenticate"] = f'{scheme} realm="mapcheck", charset="UTF-8"'
    return refusal


def _is_from_the_proxy(access: Access) -> bool:
    """By the peer of the connection, which no header can change."""
    try:
        peer = ipaddress.ip_address(request.remote_addr or "")
    except ValueError:
        return False
    return any((getattr(peer, "ipv4_mapped", None) or peer) in net for net in access.proxies)


def _refusal(status: int, advice: str) -> Response:
    g.refusal = advice
    return Response(advice, status, mimetype="text/plain")


def _listed(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _name_in(host: str) -> str:
    """Without a scheme or a port."""
    try:
        return urlsplit(host if "//" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""


def _network(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    try:
        network = ipaddress.ip_network("127.0.0.1" if text == "localhost" else text, strict=False)
    except ValueError:
        raise InputError(
            f"The proxy {quoted(text)} should be an address, such as 10.0.0.5 or 10.0.0.0/24."
        ) from None
    if not network.prefixlen:
        raise InputError(f"With the trusted proxy {text}, anyone could give any name. Narrow it.")
    return network
