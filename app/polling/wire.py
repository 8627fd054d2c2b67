"""A reply as bytes, for assets/poll_replies.js.

It is JSON, in which each array stands as its type and digest. Those that the page does not hold
follow in binary, after a zero byte, and their entries say where.
"""

from collections.abc import Collection
from typing import Any

from flask import Response

from mapcheck.components.common.packing import Packed, as_json


def as_response(reply: dict[str, Any], held: Collection[str] | None) -> Response:
    """A caller that does not say what it holds gets plain JSON, with the arrays in base64."""
    if held is None:
        return Response(as_json(reply, Packed.in_full), mimetype="application/json")
    starts, contents = dict[str, int](), list[bytes]()

    def entry(array: Packed) -> dict[str, Any]:
        if array.digest in held:
            return array.by_name()
        if array.digest not in starts:
            starts[array.digest] = sum(map(len, contents))
            contents.append(array.content)
        place = {"start": starts[array.digest], "bytes": len(array.content)}
        return array.by_name() | place | {"isKept": array.is_kept}

    text = as_json(reply, entry)
    if not contents:
        return Response(text, mimetype="application/json")
    return Response(
        b"".join([text.encode(), b"\0", *contents]), mimetype="application/octet-stream"
    )
