"""The one error that users are meant to see."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from pydantic import ValidationError


class InputError(ValueError):
    """Bad input. The message names the value, the limit and the remedy."""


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
        rule = first["msg"].removeprefix("Input ").partition(", unable to")[0]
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
