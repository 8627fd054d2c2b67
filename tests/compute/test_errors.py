from typing import Literal

import pytest
from pydantic import BaseModel, Field

from mapcheck import InputError
from mapcheck.compute.claims.claim import Claim
from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.errors import as_input_error, quoted, without_flags


class Odd(BaseModel):
    code: str = Field("a", pattern="^a$")
    size: int | Literal["auto"] = 1


@pytest.mark.parametrize(
    ("model", "given", "said"),
    [
        (Claim, {"statement": " "}, "statement is '', but it should not be empty."),
        (Claim, {"groups": {"a": 1}}, "a is 1, but it should be text, or be a list."),
        (Claim, {"groups": 5}, "groups is 5, but it should be text, or be a table of names and"),
        (Claim, {"thresholds": 3}, "thresholds is 3, but it should be a table of names and"),
        (Claim, {"method": "x"}, "method is 'x', but it should be one of: own, "),
        (LoadOptions, {"weights": "abc"}, "weights is 'abc', but it "),
        (Odd, {"code": "b"}, "code is 'b', but it cannot be used."),
        (Odd, {"size": "big"}, "size is 'big', but it should be a whole number, or be 'auto'."),
    ],
)
def test_a_validators_complaint_is_said_in_our_words(model, given, said):
    needed = {"statement": "It holds", "kind": "clusters"} if model is Claim else {}
    with pytest.raises(InputError) as raised, as_input_error():
        model(**needed | given)
    assert str(raised.value).startswith(said)
    assert "sequence" not in str(raised.value)


@pytest.mark.parametrize(
    ("message", "on_the_page"),
    [
        ("Transpose the data's rows (--transpose).", "Transpose the data's rows."),
        ("It has 'a', 'b' (--sheet). Say so (--header yes)", "It has 'a', 'b'. Say so"),
        ("Choose a key (--join-on A=B), or none (see --header).", "Choose a key, or none."),
        (
            f"{quoted('x' * 80)} is long (--sheet). See 'b'.",
            f"{quoted('x' * 80)} is long. See 'b'.",
        ),
    ],
)
def test_the_page_names_no_flag(message, on_the_page):
    assert without_flags(message) == on_the_page


@pytest.mark.parametrize("name", ["cost (--net).", "it's (--net).", "a (--b). " * 9, "--sheet"])
def test_a_users_text_that_looks_like_a_flag_stays(name):
    said = f"The data's {quoted(name)} is empty"
    assert without_flags(f"{said} (--exclude).") == f"{said}."
