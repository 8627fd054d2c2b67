"""How far the open tab's evidence has come, with a way to stop it."""

from typing import Any

from dash import html

from mapcheck.components.common.legend import data
from mapcheck.compute.jobs.status import Status


def status_bar(name: str) -> html.Div:
    # Apart, as a button that is replaced between press and release is not clicked.
    parts = [html.Div(id=f"{name}-progress"), html.Div(id=f"{name}-action")]
    return html.Div(parts, id=f"{name}-status", className="status-bar", role="status")


def status_trees(name: str, status: Status, is_study: bool) -> dict[str, list[Any]]:
    """A study that is done without having come to its end was cancelled."""
    words: list[Any] = []
    action = None
    if status.state == "failed":
        words, action = [f"That failed. {status.message}"], ("Try again", "retry")
    elif status.ended and is_study:
        words, action = ["Cancelled. What was done is kept."], ("Go on", "run")
    elif not status.ended:
        doing = "Compiling, on first use only" if status.state == "compiling" else status.message
        share = "…" if status.share is None else f" {status.share:.0%}"
        bar = html.Div(html.Div(style={"width": f"{status.share or 0:.0%}"}), className="progress")
        words, action = [doing + share, bar], ("Cancel", "cancel") if is_study else None
    button = [html.Button(action[0], className="button", **data(run=action[1]))] if action else []
    return {f"{name}-progress": words, f"{name}-action": button}
