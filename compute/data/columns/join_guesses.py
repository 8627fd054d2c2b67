"""Say what a key that we found rests on, and refuse one that could as well be another."""

from mapcheck.compute.data.columns import join_numbers as numbers
from mapcheck.compute.data.columns.join_ids import names_rows, rival_of
from mapcheck.compute.data.columns.join_matching import CHOOSE_A_KEY, OR_BY_POSITION, Key
from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError

_ID_WORDS = {"id", "no", "nr", "num", "number"}


def doubts_of_found(key: Key, dataset: Dataset, meta: Table) -> list[str]:
    if len(key.ours) > 1:
        return []
    _check_is_not_the_sequencers(key)
    if rival := rival_of(key, dataset, meta):
        return [
            f"Joined by {key.in_words}, but the annotations' {rival.their_name} fits too, and "
            f"pairs other rows. If that is the id, choose it as the key ({rival.flag})."
        ]
    if numbers.rests_on_numbers(key) and _is_a_guess(key):
        return [f"{_by_number(key)} If they are not the same, {CHOOSE_A_KEY}."]
    return doubts_of_named(key)


def doubts_of_named(key: Key) -> list[str]:
    """The columns are the user's choice, but how their ids are read is ours."""
    if len(key.ours) > 1 or not key.respelled:
        return []
    if numbers.rests_on_numbers(key) and not numbers.have_one_stem(key):
        return [_by_number(key)]
    if numbers.is_a_sequencers_number(key):
        ours, theirs = key.example()
        return [
            f"Joined by {key.in_words}, on a number that a sequencer may have added. So {ours} "
            f"goes with {theirs}."
        ]
    return []


def unused_numbers(key: Key) -> str:
    """For a key whose numbers match, though they are no evidence."""
    ours, theirs = key.example()
    return (
        f"Only the numbers in the data's {key.name} match the annotations' {key.their_name}. If "
        f"{ours} is {theirs}, choose that key ({key.flag})."
    )


def _by_number(key: Key) -> str:
    ours, theirs = key.example()
    return f"Joined by {key.in_words}, on their numbers alone. So {ours} goes with {theirs}."


def _is_a_guess(key: Key) -> bool:
    if key.respelled:
        is_an_id = key.has_one_name or names_rows(key.theirs[0])
        return numbers.are_serial(key) or not (is_an_id and numbers.has_a_bare_side(key))
    ours, theirs = ({*phrase_of(name).split()} - _ID_WORDS for name in key.ours + key.theirs)
    return ours != theirs and not key.is_in_step and numbers.are_serial(key)


def _check_is_not_the_sequencers(key: Key) -> None:
    """Lib2_S8 is the sample numbered 2, or the eighth on the sequencer's sheet."""
    if not (key.respelled and numbers.is_a_sequencers_number(key)):
        return
    other = numbers.as_numbers(Key.of(key.our_columns[0], key.their_columns[0]))
    if other.overlaps and other.is_unique and (differing := other.paired_otherwise(key)).any():
        row, here, there = int(differing.argmax()), key.places(), other.places()
        first, second = (key.their_id(int(places[row])) for places in (here, there))
        raise InputError(
            f"The data's {key.our_id(row)} could go with {first} or with {second} of the "
            f"annotations' {key.their_name}, as a sequencer adds its own number to each name. "
            f"Give both files the same ids. If it is {first}, choose that key ({key.flag}). "
            f"{OR_BY_POSITION if len(here) == len(key.their_values) else ''}".strip()
        )
