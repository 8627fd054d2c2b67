"""The names of the islands, on each map of the Maps tab."""

from contextlib import suppress

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.state.renaming import with_names
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.islands.island_evidence import groups_on_show, source_on_the_maps
from mapcheck.components.common.group_tags import tags_of, tags_switch
from mapcheck.compute.errors import InputError


def answer(request: PageRequest) -> Answer:
    """The Islands tab's groups, so that each map shows where it puts the same rows."""
    tags = Json()
    # The Islands tab says what is wrong with a source of groups.
    with suppress(NotYetError, InputError):
        if request.view.tags != "off":
            _add_tags(request, tags)
    switch = {"names-switch": [tags_switch(request.view.tags != "off")]}
    return Answer(switch, props={"tags-data": {"data": tags}})


def _add_tags(request: PageRequest, tags: Json) -> None:
    source, reference = source_on_the_maps(request), request.reference
    grouping = with_names(request, groups_on_show(request, source))
    # One letter would tell no islands apart.
    with_letters = len(grouping.names) > 1
    for spec in request.maps.values():
        task = request.tasks_of(spec).layout
        if layout := request.peek(task):
            tags[task.key] = request.computed(
                tags_of, reference, grouping, layout.coords, with_letters
            )
