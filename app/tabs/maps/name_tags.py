"""The names of the islands, on each map of the Maps tab."""

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest


def answer(request: PageRequest) -> Answer:
    return Answer()
