"""The routes by which a browser signs in with the shared secret, and out."""

from flask import Flask, g, redirect, request
from werkzeug import Response

from mapcheck.app.server.access import LONGEST_USER_NAME, same_query
from mapcheck.app.server.jupyter import stripped_prefix
from mapcheck.app.server.sessions import SESSION_HOURS, Sessions
from mapcheck.components.page.sign_in_page import sign_in_page


def register(server: Flask, sessions: Sessions, prefix: str) -> None:
    def home() -> str:
        return stripped_prefix() + prefix

    @server.route(f"{prefix}sign-in", methods=["GET", "POST"])
    def sign_in() -> Response:
        """Its query is that of the link which was asked for, and which opens next."""
        name = " ".join(request.form.get("name", "").split())[:LONGEST_USER_NAME]
        if request.method != "POST":
            return Response(sign_in_page(SESSION_HOURS), mimetype="text/html")
        if not sessions.is_the_secret(request.form.get("password", "")):
            g.refusal = "That is not the team’s password."
            page = sign_in_page(SESSION_HOURS, name, g.refusal)
            return Response(page, 401, mimetype="text/html")
        response = redirect(same_query(home()), 303)
        sessions.begin(response, name, home())
        return response

    @server.post(f"{prefix}sign-out")
    def sign_out() -> Response:
        response = redirect(f"{home()}sign-in", 303)
        sessions.end(response, home())
        return response
