"""The Trajectory view, and the ways to choose its two ends."""

from typing import Any

import numpy as np

from mapcheck.app.state.lassos import lassos_in, stored_rows
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.common.shading import order_shading
from mapcheck.components.structure import trajectory_view
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.evidence.explain.outcomes import ends_in_time, times_of
from mapcheck.compute.studies import shape

TIME_WORDS = {"t", "time", "pseudotime", "timepoint", "stage", "date", "day", "hour", "week"}
TIME_WORDS |= {"month", "quarter"}
_SAVED, _ROW = "rows:", "row:"


def trajectory(page: StudyPage) -> list[Any]:
    reference, spec = page.reference, page.choose_map()
    timed = (n for n in reference.annotations if TIME_WORDS & {*phrase_of(n).split()})
    usual = next((name for name in timed if _is_a_time(reference, name)), None)
    time = page.column("time", "Time", usual, "(none)")
    layout = page.layout(spec)
    islands, places = page.islands(spec), dict[str, tuple[str, Ints | None]]()
    if time:
        first, last = ends_in_time(times_of(reference, time))
        places |= {"earliest": ("the earliest rows", first), "latest": ("the latest rows", last)}
    places["farthest"] = "the farthest place", None
    places |= _pinned(page)
    for name, saved in lassos_in(page.view.lassos).items():
        places[f"lasso {name}"] = (
            name,
            stored_rows(page.request.runtime, page.view.reference, saved),
        )
    for n, name in enumerate(islands.names if len(islands.names) > 1 else ()):
        places[f"island {name}"] = f"island {name}", islands.rows(n)
    labels = {key: label for key, (label, rows) in places.items() if rows is None or len(rows)}
    start, end = (
        places[page.choose(setting, label, labels, default if time else "farthest")][1]
        for setting, label, default in (("start", "From", "earliest"), ("end", "To", "latest"))
    )
    found = page.request.conclusion(
        "Ordering the rows", shape.trajectory, reference, start, end, time
    )
    shading = order_shading(page.theme)
    order = np.where(found.on_the_way, found.order, np.nan)
    path = trajectory_view.path_on(layout.coords, found, page.theme)
    page.mark({"paint": shading.paint(order), "marks": path}, shading.legend("off the way"))
    return trajectory_view.trajectory(found, reference, time, page.theme)


def _is_a_time(reference: Reference, name: str) -> bool:
    try:
        times_of(reference, name)
    except InputError:
        return False
    return True


def _pinned(page: StudyPage) -> dict[str, tuple[str, Ints | None]]:
    """Selections go by their ids, so that an end stays put while the other is being selected."""
    view, found = page.view, dict[str, tuple[str, Ints | None]]()
    now = f"{_SAVED}{view.selection}" if view.selection else f"{_ROW}{view.row or ''}"
    for key in (now, view.start, view.end):
        if key.startswith(_SAVED):
            rows = stored_rows(page.request.runtime, view.reference, key.removeprefix(_SAVED))
        elif (number := key.removeprefix(_ROW)) != key and number.isdecimal():
            rows = np.flatnonzero(page.reference.positions + 1 == int(number[:10]))
        else:
            continue
        when = "selected now" if key == now else "selected earlier"
        found[key] = f"{counted(len(rows), 'row')}, {when}", rows
    return found
