"""The names of the islands, on each map of the Maps tab."""

from contextlib import suppress

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import NotYetError, PageRequest
from mapcheck.app.state.renaming import with_names
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.islands.island_evidence import groups_on_show, is_a_map
from mapcheck.components.common.group_tags import tags_of
from mapcheck.compute.errors import InputError


def answer(request: PageRequest) -> Answer:
    """The Islands tab's groups, so that each map shows where it puts the same rows."""
    tags = Json()
    # The Islands tab says what is wrong with a source of groups.
    with suppress(NotYetError, InputError):
        if request.view.tags != "off":
            _add_tags(request, tags)
    return Answer(props={"tags-data": {"data": tags}})


def _add_tags(request: PageRequest, tags: Json) -> None:
    source, reference = request.view.islands, request.reference
    is_of_that_tab = not is_a_map(source) or source in request.maps
    # No map is fitted for its names alone.
    grouping = groups_on_show(request, source if is_of_that_tab else [*request.maps][-1])
    grouping = with_names(request, grouping)
    # Letters would not be those of that tab, or would tell no islands apart.
    with_letters = is_of_that_tab and len(grouping.names) > 1
    for spec in request.maps.values():
        task = request.tasks_of(spec).layout
        if layout := request.peek(task):
            tags[task.key] = request.computed(
                tags_of, reference, grouping, layout.coords, with_letters
            )
