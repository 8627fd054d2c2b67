"""A row's name, value, text and picture, which the page fetches for the rows that are looked at."""

from flask import Flask, Response, abort, jsonify, request
from pydantic import BaseModel, Field

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import rows_key
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.expression import genes_with
from mapcheck.compute.data.row_texts import excerpt, texts_at
from mapcheck.compute.errors import InputError, as_input_error

_LONGEST_TEXT = 280
_SIDES = {"small": 96, "large": 320}
# A dataset is named by its content, so its rows never change.
_SECONDS_CACHED = 600
_LONGEST_VALUE = 80
# As in assets/hover.js.
_ROWS_PER_BLOCK = 2000


class _BlockAsked(BaseModel):
    reference: ReferenceSpec
    column: str
    block: int = Field(ge=0, lt=2**31)


def register(server: Flask, runtime: Runtime, prefix: str) -> None:
    def dataset_with(name: str, position: int) -> Dataset:
        try:
            dataset = runtime.dataset(name)
        except InputError:
            abort(404)
        return dataset if position < len(dataset.table) else abort(404)

    @server.post(f"{prefix}_rows")
    def row_names() -> Response:
        try:
            with as_input_error():
                asked = _BlockAsked.model_validate(request.get_json(silent=True))
            reference = runtime.reference(asked.reference)
        except InputError:
            abort(400)
        positions = reference.positions[asked.block * _ROWS_PER_BLOCK :][:_ROWS_PER_BLOCK]
        return jsonify(
            key=rows_key(asked.reference, reference),
            positions=positions.tolist(),
            ids=[reference.row_names[position] for position in positions],
            values=_values_in_words(reference.dataset, asked.column, positions),
        )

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


def _values_in_words(dataset: Dataset, name: str, positions: Ints) -> list[str] | None:
    if name in dataset.table:
        return as_text(dataset.table[name].iloc[positions]).str.slice(0, _LONGEST_VALUE).tolist()
    genes = genes_with(dataset, name) if name else None
    return [f"{level:.3g}" for level in genes.of_one(name)[positions]] if genes else None


def _cached(response: Response) -> Response:
    response.cache_control.private, response.cache_control.max_age = True, _SECONDS_CACHED
    return response
