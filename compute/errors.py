"""The one error that users are meant to see."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError


class InputError(ValueError):
    """Bad input. The message names the value, the limit and the remedy."""


# What a value should be, by the type of pydantic's complaint.
_RULES = {
    "greater_than": "should be greater than {gt:,.10g}",
    "greater_than_equal": "should be greater than or equal to {ge:,.10g}",
    "less_than": "should be less than {lt:,.10g}",
    "less_than_equal": "should be less than or equal to {le:,.10g}",
    "multiple_of": "should be a multiple of {multiple_of:,.10g}",
    "finite_number": "should be a finite number",
    "string_too_short": "should not be empty",
    "string_too_long": "should have at most {max_length:,} characters",
    "too_short": "should have at least {min_length:,} items",
    "too_long": "should have at most {max_length:,} items",
    **dict.fromkeys(("literal_error", "enum"), "should be {expected}"),
    **dict.fromkeys(("string_type", "string_unicode"), "should be text"),
    **dict.fromkeys(
        ("dict_type", "mapping_type", "model_type"), "should be a table of names and values"
    ),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "should be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "should be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "should be true or false"),
    **dict.fromkeys(("tuple_type", "list_type", "set_type"), "should be a list"),
}
_NO_RULE = "cannot be used"
# In the place of an error, pydantic also names the member of a union that it was trying.
_TYPE_NAME = re.compile(
    r"str|int|float|bool|constrained-\w+|\[key\]"
    r"|(?:tuple|list|dict|literal|union|nullable|function-\w+)\[.*\]"
)
# A user's text is matched first, so that it is passed over. `quoted` may have cut its end off.
_QUOTED_OR_FLAG = re.compile(
    r"""(?<!\w)(['"])(?:(?:(?!\1).){56}\.\.\.|(?:\\.|(?!\1)[^\\])*\1)"""
    r"|(?P<flag> \((?:see |or )?--[a-z](?:[^()]|\([^()]*\))*\))(?=[.,;:]|$| or | and )"
)


class DamagedError(InputError):
    """Something stored is not as it was written. A good copy may take its place."""


@contextmanager
def as_input_error(label: str = "") -> Iterator[None]:
    """Turn a model's complaint into one plain sentence. `label` stands for the field's name."""
    try:
        yield
    except ValidationError as error:
        raise InputError(_in_our_words(error, label)) from None


def _in_our_words(error: ValidationError, label: str) -> str:
    complaints = error.errors()
    of_one_field = [one for one in complaints if one["loc"][:1] == complaints[0]["loc"][:1]]
    # Of a union's members, the one that got furthest into the value is the one that was meant.
    first = max(of_one_field, key=lambda one: len(_place(one)))
    name = next((part for part in reversed(_place(first)) if isinstance(part, str)), "value")
    if label:
        name = label if len(_place(first)) == 1 else f"{label} of {quoted(name)}"
    if first["type"] == "extra_forbidden":
        return f"{error.title} has no parameter {quoted(name)}."
    if first["type"] == "missing":
        return f"{name} is needed, but was not given."
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        return str(cause)
    rules = dict.fromkeys(_rule(one) for one in of_one_field if _place(one) == _place(first))
    rule, *others = [rule for rule in rules if rule != _NO_RULE] or [_NO_RULE]
    either = "".join(f", or {other.removeprefix('should ')}" for other in others)
    return f"{name} is {quoted(first['input'])}, but it {rule}{either}."


def _place(complaint: Mapping[str, Any]) -> list[str | int]:
    field, inside = complaint["loc"][:1], complaint["loc"][1:]
    return [*field, *(part for part in inside if not _TYPE_NAME.fullmatch(str(part)))]


def _rule(complaint: Mapping[str, Any]) -> str:
    """Our own validators say what a value "should" be. Any other words are a library's."""
    context = complaint.get("ctx", {})
    if complaint["type"] == "value_error" and str(context["error"]).startswith("should "):
        return str(context["error"])
    return _RULES.get(complaint["type"], _NO_RULE).format(**context)


def without_flags(message: object) -> str:
    """For the page, which has controls where a message ends in such as "(--transpose)"."""
    return _QUOTED_OR_FLAG.sub(lambda found: "" if found["flag"] else found[0], str(message))


def quoted(value: object) -> str:
    """A user's value for a message: on one line, and short."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:37]}...{text[-20:]}"


def listed(values: Iterable[object], most: int = 5) -> str:
    items = list(values)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(quoted, items[:most])) + rest


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
