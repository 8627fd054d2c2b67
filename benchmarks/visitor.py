"""One person at the Maps tab, without a browser: the same requests, in the same order."""

import json
import uuid
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit


class Visitor:
    def __init__(self, url: str, headers: dict[str, str] | None = None) -> None:
        parts = urlsplit(url)
        self._line, self._prefix = HTTPConnection(parts.netloc, timeout=300), parts.path
        self._headers = {"Content-Type": "application/json", **(headers or {})}
        self._viewer, self._turn, self._seen = uuid.uuid4().hex, 0, dict[str, str]()
        self._callbacks = self.request("GET", "_dash-dependencies")
        self.view_asked: dict[str, Any] = {}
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

    @property
    def maps_scored(self) -> int:
        return list(self.page.values()).count("card panel done current")

    def open(self, query: str) -> None:
        """As a link does. `follow` then asks for its maps."""
        self.page, self._seen = {"edited.data": {"link": query}}, {}
        self.call("opened.data", "edited.data")
        self._turn += 1
        values = {n.removesuffix(".value"): v for n, v in self.page.items() if n.endswith(".value")}
        self.view_asked = {**values, "reference": self.page["opened.data"]["reference"]}

    def follow(self, retry: bool = False) -> bool:
        """Poll once. True if more is to come."""
        poll = {"viewer": self._viewer, "turn": self._turn, "view": self.view_asked}
        poll |= {"seen": self._seen, "is_follow_up": bool(self._seen), "retry": retry}
        reply = self.request("POST", "_poll", json.dumps(poll).encode())
        for address, stamp, piece in reply.get("pieces", ()):
            kind, name = address.split()
            props = piece if kind == "props" else {"children" if kind == "trees" else kind: piece}
            self.page |= {f"{name}.{prop}": value for prop, value in props.items()}
            self._seen[address] = stamp
        if reply.get("problem"):
            self.page["notice.children"] = reply["problem"]
        return bool(reply.get("again"))

    def view(self, query: str) -> None:
        """From a link to its maps with their colours, overlay and curves."""
        self.open(query)
        while self.follow():
            pass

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
