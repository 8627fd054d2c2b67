"""Serving inside a notebook, and behind a proxy that strips a prefix, as JupyterHub's does."""

import html
import json
import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from dash import Dash
from flask import request

# Those that JupyterHub may give a user's server.
_HUB_ADDRESSES = ("JUPYTERHUB_PUBLIC_URL", "JUPYTERHUB_PUBLIC_HUB_URL", "JUPYTERHUB_HOST")
_PATH = re.compile(r"(/[^/\\\s]+)+")
_OWN_PATH = re.compile(r'( (?:src|href)=")(?=/)')
_CONFIG = re.compile(r"(?<=>)\{.*\}(?=</script>)", re.DOTALL)
_HEIGHT = 780


@dataclass(frozen=True)
class Hub:
    prefix: str
    """Of this user's server, such as /user/ada@example.org/."""
    addresses: tuple[str, ...]

    @classmethod
    def found(cls) -> "Hub | None":
        if not (prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX", "").strip("/")):
            return None
        addresses = filter(None, (os.environ.get(name) for name in _HUB_ADDRESSES))
        return cls(f"/{_as_url(prefix)}/", tuple(addresses))

    def path_to(self, port: int) -> str:
        return f"{self.prefix}proxy/{port}/"

    def has_forwarded(self) -> bool:
        """Whether this request names the user's own proxy, whatever the hub is called."""
        own = self.path_to(int(request.environ["SERVER_PORT"]))
        return unquote(f"{stripped_prefix()}/") == unquote(own)


class ProxiedDash(Dash):
    """Its page asks for everything under the prefix that a proxy took off the request."""

    def interpolate_index(self, *given: Any, **parts: Any) -> str:
        parts["favicon"] = f'<link rel="icon" href="{self.get_asset_url("icon.svg")}">'
        if self.config.url_base_pathname == "/" and (prefix := stripped_prefix()):
            for name in ("css", "scripts", "favicon"):
                parts[name] = _OWN_PATH.sub(lambda found: found[1] + prefix, parts[name])
            parts["config"] = _CONFIG.sub(lambda found: _under(prefix, found[0]), parts["config"])
        return str(Dash.interpolate_index(self, *given, **parts))


def stripped_prefix() -> str:
    prefix = request.headers.get("X-Forwarded-Prefix", "").rstrip("/")
    return _as_url(prefix.encode("latin-1", "replace")) if _PATH.fullmatch(prefix) else ""


def framed(url: str, port: int, is_on_hub: bool) -> str:
    """For a notebook. Only the browser can tell whether Jupyter has a proxy, so it asks."""
    address, name = html.escape(url), f"mapcheck-{os.urandom(4).hex()}"
    lacking = (
        "This hub has no jupyter-server-proxy, which the dashboard needs." if is_on_hub else ""
    )
    return f"""<div id="{name}">
<a href="{address}" target="_blank" rel="noopener">Open mapcheck in a tab of its own</a>
<iframe src="{address}" title="mapcheck" allow="clipboard-write; fullscreen"
 style="display: block; width: 100%; height: {_HEIGHT}px; border: 1px solid #8884"></iframe>
</div>
<script>(async () => {{
  const box = document.getElementById("{name}");
  const settings = document.getElementById("jupyter-config-data");
  if (!box || !settings) return;
  const path = `${{JSON.parse(settings.textContent).baseUrl}}proxy/{port}/`;
  const [link, frame] = box.children;
  const answer = await fetch(`${{path}}healthz`);
  if (answer.ok && frame.getAttribute("src") !== path) link.href = frame.src = path;
  if (answer.status === 404 && "{lacking}") box.textContent = "{lacking}";
}})();</script>"""


def _as_url(path: str | bytes) -> str:
    return quote(path, safe="/@~%")


def _under(prefix: str, config: str) -> str:
    paths = dict.fromkeys(("url_base_pathname", "requests_pathname_prefix"), f"{prefix}/")
    return json.dumps(json.loads(config) | paths).replace("<", "\\u003c")
