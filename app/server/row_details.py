"""A row's text and its picture, which the page fetches for the rows that are looked at."""

from flask import Flask, Response, abort, jsonify, request

from mapcheck.app.runtime import Runtime
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.row_texts import excerpt, texts_at
from mapcheck.compute.errors import InputError

_LONGEST_TEXT = 280
_SIDES = {"small": 96, "large": 320}
# A dataset is named by its content, so its rows never change.
_SECONDS_CACHED = 600


def register(server: Flask, runtime: Runtime, prefix: str) -> None:
    def dataset_with(name: str, position: int) -> Dataset:
        try:
            dataset = runtime.dataset(name)
        except InputError:
            abort(404)
        return dataset if position < len(dataset.table) else abort(404)

    @server.get(f"{prefix}_rows/<name>/<int:position>")
    def row_texts(name: str, position: int) -> Response:
        texts = texts_at(dataset_with(name, position), position)
        return _cached(jsonify([excerpt(text, _LONGEST_TEXT) for text in texts.values()]))

    @server.get(f"{prefix}_rows/<name>/<int:position>/picture")
    def row_picture(name: str, position: int) -> Response:
        side = _SIDES.get(request.args.get("size", ""), _SIDES["small"])
        pictures = dataset_with(name, position).pictures_on_show
        if not pictures or not (found := pictures.thumbnail(position, side)):
            return Response(status=204)
        return _cached(Response(found.content, mimetype=found.media_type))


def _cached(response: Response) -> Response:
    response.cache_control.private, response.cache_control.max_age = True, _SECONDS_CACHED
    return response
