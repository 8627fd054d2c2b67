"""Of the choices that a link or an edit asks for, all that can be used."""

from collections.abc import Mapping
from typing import Any

from mapcheck.compute.data.choices import Choices
from mapcheck.compute.errors import InputError, as_input_error


def usable_choices(
    before: Choices, asked: Mapping[str, Any], labels: Mapping[str, str] | None = None
) -> tuple[Choices, list[str]]:
    """What cannot be used stays as it was before, and its cause is given, under its label."""
    choices, causes = before, []
    for name in (name for name in Choices.model_fields if name in asked):
        try:
            with as_input_error((labels or {}).get(name, "")):
                choices = Choices(**{**choices.model_dump(), name: asked[name]})
        except InputError as error:
            causes.append(str(error))
            if isinstance(asked[name], dict) and isinstance(getattr(before, name), dict):
                choices = choices.but(**{name: _usable_entries(before, name, asked[name])})
    return choices, causes


def _usable_entries(before: Choices, name: str, asked: dict[str, Any]) -> dict[str, Any]:
    """Of a choice that is made column by column, as weights are."""
    usable, held, blank = {}, getattr(before, name), Choices()
    for column, value in asked.items():
        try:
            blank.but(**{name: {column: value}})
            usable[column] = value
        except InputError:
            if column in held:
                usable[column] = held[column]
    return usable
