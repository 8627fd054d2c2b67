"""Who has signed in with the shared secret. The browser holds the proof, in a signed cookie."""

import hashlib
import hmac
import secrets
import threading
from functools import cached_property

from cachetools import TTLCache
from flask import request
from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug import Response

SESSION_HOURS = 12
_MOST_ENDED = 100_000


class Sessions:
    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()
        self._ended: TTLCache[str, bool] = TTLCache(_MOST_ENDED, 3600 * SESSION_HOURS)
        self._lock = threading.Lock()

    def is_the_secret(self, password: str) -> bool:
        return hmac.compare_digest(password.encode(), self._secret)

    def begin(self, response: Response, user: str, path: str) -> None:
        response.set_cookie(
            _cookie_name(),
            self._signer.dumps({"user": user, "id": secrets.token_urlsafe()}),
            max_age=3600 * SESSION_HOURS,
            path=path,
            # Behind a proxy, only the browser knows that it speaks TLS.
            secure=request.headers.get("Origin", "").startswith("https:"),
            httponly=True,
            samesite="Lax",
        )

    def user(self) -> str | None:
        """Of the request in hand. None without a session; the name may be blank."""
        session = self._session()
        return session["user"] if session else None

    def end(self, response: Response, path: str) -> None:
        if session := self._session():
            with self._lock:
                self._ended[session["id"]] = True
        response.delete_cookie(_cookie_name(), path=path)

    def _session(self) -> dict[str, str] | None:
        try:
            cookie = request.cookies.get(_cookie_name(), "")
            session: dict[str, str] = self._signer.loads(cookie, max_age=3600 * SESSION_HOURS)
        except BadData:
            return None
        with self._lock:
            return None if session["id"] in self._ended else session

    @cached_property
    def _signer(self) -> URLSafeTimedSerializer:
        # From the secret, so that sessions outlast a restart and end with a new secret. Slow, so
        # that a cookie is no quick way to test guesses.
        key = hashlib.pbkdf2_hmac("sha256", self._secret, b"mapcheck session", 600_000)
        return URLSafeTimedSerializer(key, signer_kwargs={"digest_method": hashlib.sha256})


def _cookie_name() -> str:
    """Browsers share cookies between the ports of one host."""
    return f"mapcheck-{request.environ['SERVER_PORT']}"
