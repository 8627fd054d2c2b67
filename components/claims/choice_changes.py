"""How one reference's choices differ from another's, in words."""

from typing import Any

from mapcheck.compute.data.choices import Choices

_MOST_NAMED = 6
_OF_A_COLUMN = {"roles": "role", "weights": "weight"}


def changes_in_words(then: Choices, now: Choices) -> str:
    changes = []
    for (name, old), (_, new) in zip(then, now, strict=True):
        if isinstance(old, dict):
            changes += [
                _change(f"the {_OF_A_COLUMN.get(name, name)} of {n}", old.get(n), new.get(n))
                for n in old | new
                if old.get(n) != new.get(n)
            ]
        elif old != new:
            changes.append(_change(name.replace("_", " "), old, new))
    more = len(changes) - _MOST_NAMED
    return "; ".join([*changes[:_MOST_NAMED], *([f"and {more:,} more"] if more > 0 else [])])


def _change(what: str, old: Any, new: Any) -> str:
    return f"{what} is {_in_words(new)}, and was {_in_words(old)}"


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        is_long = len(value) > _MOST_NAMED
        return f"{len(value):,} columns" if is_long else ", ".join(map(str, value)) or "not set"
    return "not set" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
