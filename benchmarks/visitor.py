"""One person at the Maps tab, without a browser: the same requests, in the same order."""

import json
import uuid
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

_FITS = ("perplexity", "n_neighbors", "min_dist", "init", "seed", "gradient", "densmap")


class Visitor:
    def __init__(self, url: str, headers: dict[str, str] | None = None) -> None:
        parts = urlsplit(url)
        self._line, self._prefix = HTTPConnection(parts.netloc, timeout=300), parts.path
        self._headers = {"Content-Type": "application/json", **(headers or {})}
        self._viewer, self._turn = uuid.uuid4().hex, 0
        self._callbacks = self.request("GET", "_dash-dependencies")
        self.page: dict[str, Any] = {}
        """Each property that the page holds, by "id.property"."""

    def close(self) -> None:
        self._line.close()

    def request(self, method: str, path: str, body: bytes | None = None) -> Any:
        self._line.request(method, self._prefix + path, body, self._headers)
        answer = self._line.getresponse()
        text = answer.read()
        if answer.status not in (200, 204):
            raise RuntimeError(f"{method} {path} gave {answer.status}: {text[:200]!r}")
        return json.loads(text or "{}")

    def upload(self, name: str, content: bytes) -> Any:
        return self.request("PUT", f"_upload?name={name}", content)

    def open(self, query: str) -> None:
        """As a link does. `follow` then asks for its maps."""
        self.page = {"url.search": query, "theme.data": "light"}
        self.call("opened.data", "url.search")
        self._turn += 1
        fits = {name: self.page[f"{name}.value"] for name in _FITS}
        fits |= {"viewer": self._viewer, "turn": self._turn}
        self.page["fits.data"] = {**fits, "reference": self.page["opened.data"]["reference"]}

    def follow(self, retry: bool = False) -> bool:
        """Ask once after the maps. True if more is to come."""
        self.page["poll.data"] = {"retry": retry}
        self.call("pending.data", "poll.data")
        return bool(self.page.get("pending.data", {}).get("again"))

    def view(self, query: str) -> None:
        """From a link to three maps with their colours, overlay and curves."""
        self.open(query)
        self.call("colours.data", "opened.data")
        while self.follow():
            pass
        for output in ("scores-shown.data", "penalties.data"):
            self.call(output, "shown.data")

    def call(self, output: str, changed: str) -> None:
        callback = next(one for one in self._callbacks if f"..{output}." in one["output"])
        outputs = [name.split(".") for name in callback["output"].strip(".").split("...")]

        def filled(parts: list[dict[str, str]]) -> list[dict[str, Any]]:
            return [{**p, "value": self.page.get(f"{p['id']}.{p['property']}")} for p in parts]

        body = {
            "output": callback["output"],
            "outputs": [{"id": name, "property": part} for name, part in outputs],
            "inputs": filled(callback["inputs"]),
            "state": filled(callback["state"]),
            "changedPropIds": [changed],
        }
        answer = self.request("POST", "_dash-update-component", json.dumps(body).encode())
        for name, parts in {**answer.get("response", {}), **answer.get("sideUpdate", {})}.items():
            self.page |= {f"{name}.{part}": value for part, value in parts.items()}
