"""Flow and mass cytometry: FCS 2.0, 3.0 and 3.1."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.sheets import named_sheet
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError

_SHEETS = ["compensated", "uncompensated"]


def read_fcs(path: Path, sheet: str | None) -> Table:
    with refusing_damage("FCS"):
        about = _opened(path, only_text=True)
        check_size(about.event_count, about.channel_count)
        data = _opened(path, only_text=False)
        if data.events is None:
            raise InputError("Its integers are not of 8, 16 or 32 bits. Export it as FCS 3 or CSV.")
        # On a linear scale, with any gain undone.
        events = data.as_array()
        if len(events) < data.event_count:
            raise ValueError(f"it has {len(events):,} of its {data.event_count:,} events")
        if len(data.pnn_labels) != data.channel_count:
            raise ValueError("some of its channels have no name")
        events = events[: data.event_count]
    notes, sheets = [], []
    if int(data.text.get("nextdata", 0)):
        notes.append("The file holds several data sets, and only the first was read.")
    if spillover := _spillover(data, notes):
        channels, unmixing = spillover
        sheets = _SHEETS if named_sheet(sheet or "1", _SHEETS) == _SHEETS[0] else _SHEETS[::-1]
        if sheets == _SHEETS:
            events[:, channels] = events[:, channels] @ unmixing
            notes.append(
                f"Compensated {len(channels)} channels with the file's spillover matrix. "
                "The sheet 'uncompensated' has them as recorded (--sheet)."
            )
        else:
            notes.append("Not compensated, though the file has a spillover matrix.")
    elif sheet is not None:
        raise InputError("The file has no spillover matrix to apply, and so no sheets.")
    table = Table.from_array(events, _names(data.pnn_labels, data.pns_labels))
    return replace(table, sheets=tuple(sheets)).noting(*notes)


def _opened(path: Path, only_text: bool) -> Any:
    from flowio import FlowData

    with path.open("rb") as stream:
        # Many instruments put the end of the data one byte off.
        return FlowData(
            stream,
            ignore_offset_error=True,
            ignore_offset_discrepancy=True,
            only_text=only_text,
            nextdata_offset=0,
        )


def _names(channels: list[str], markers: list[str]) -> list[str]:
    """The marker where there is one, with its channel where that is needed to tell two apart."""
    names = [marker.strip() or channel for channel, marker in zip(channels, markers, strict=True)]
    uses = Counter(names)
    return [
        channel
        if channel.lower().startswith(("fsc", "ssc", "time"))
        else f"{name} ({channel})"
        if uses[name] > 1 and name != channel
        else name
        for name, channel in zip(names, channels, strict=True)
    ]


def _spillover(data: Any, notes: list[str]) -> tuple[list[int], Floats] | None:
    """The channels that spill into each other, and the matrix that undoes it."""
    cells = (data.text.get("spillover") or data.text.get("spill") or "0").split(",")
    try:
        count = int(cells[0])
        matrix = np.array(cells[1 + count :], float).reshape(count, count)
        if np.array_equal(matrix, np.eye(count)):
            notes.append("Not compensated: the file records no spillover between its channels.")
            return None
        channels = [data.pnn_labels.index(name) for name in cells[1 : 1 + count]]
        return channels, np.linalg.inv(matrix)
    except ValueError:
        notes.append(
            "Not compensated: the file's spillover matrix does not fit its channels, which may "
            "have been compensated already."
        )
        return None
