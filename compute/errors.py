"""The one error that users are meant to see."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from pydantic import ValidationError


class InputError(ValueError):
    """Bad input. The message names the value, the limit and the remedy."""


# What a value should be, by the type of pydantic's complaint.
_RULES = {
    "greater_than": "should be greater than {gt:,.10g}",
    "greater_than_equal": "should be greater than or equal to {ge:,.10g}",
    "less_than": "should be less than {lt:,.10g}",
    "less_than_equal": "should be less than or equal to {le:,.10g}",
    "literal_error": "should be {expected}",
    "finite_number": "should be a finite number",
    "string_too_short": "should not be empty",
    "string_too_long": "should have at most {max_length:,} characters",
    "too_long": "should have at most {max_length:,} items",
    "string_type": "should be text",
    "dict_type": "should be a table of names and values",
    "value_error": "{error}",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "should be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "should be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "should be true or false"),
    **dict.fromkeys(("tuple_type", "list_type"), "should be a list"),
}


@contextmanager
def as_input_error() -> Iterator[None]:
    """Turn a model's complaint into one plain sentence."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        name = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "value")
        if first["type"] == "extra_forbidden":
            raise InputError(f"{error.title} has no parameter {quoted(name)}.") from None
        if first["type"] == "missing":
            raise InputError(f"{name} is needed, but was not given.") from None
        rule = _RULES.get(first["type"], "cannot be used").format(**first.get("ctx", {}))
        raise InputError(f"{name} is {quoted(first['input'])}, but it {rule}.") from None


def quoted(value: object) -> str:
    """A user's value for a message: on one line, and short."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def listed(values: Iterable[object], most: int = 5) -> str:
    items = list(values)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(quoted, items[:most])) + rest


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
