"""The maps of a report, and every way to colour them, for assets/report.js to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from mapcheck.components.common.colouring import Colouring, colour_by_name
from mapcheck.components.common.group_tags import middle_of
from mapcheck.components.common.packing import packed, packed_coarsely
from mapcheck.components.common.theme import LIGHT
from mapcheck.components.islands.island_figures import colour_of
from mapcheck.components.maps.error_overlay import Overlay, PenaltyScale
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.row_texts import excerpt
from mapcheck.compute.evidence.naming.caption import Caption
from mapcheck.compute.evidence.report_content import ReportContent
from mapcheck.compute.maps.fidelity.local_errors import MapCells

_LONGEST_TAG = 36


@dataclass(frozen=True, eq=False)
class LinkedMaps:
    payload: dict[str, Any]
    options: dict[str, str]
    """The ways to colour, by key. An overlay's paint and legend have its k added to that."""
    legends: dict[str, list[Any]]
    ks: list[int]
    with_ids: bool

    @classmethod
    def of(cls, found: ReportContent, columns: Sequence[str], with_ids: bool) -> "LinkedMaps":
        reference, names = found.reference, found.grouping.names
        labels = np.where(found.grouping.labels < 0, len(names), found.grouping.labels)
        palette = [*(colour_of(n, LIGHT) for n in range(len(names))), LIGHT.other]
        called = [_with_label(name, found.grouping.caption_of(name)) for name in names]
        colourings = [
            Colouring("Islands", labels, palette, dict(enumerate([*called, "in none"])), []),
            *(colour_by_name(reference, n, LIGHT) for n in columns),
        ]
        options, legends, paints = {}, {}, dict[str, Any]()
        for n, one in enumerate(colourings):
            options[f"colour {n}"], legends[f"colour {n}"] = one.name, one.legend()
            paints[f"colour {n}"] = {**one.paint(), "name": one.name, "labels": one.labels}
        errors, ks = found.errors, list(found.errors)
        sample = min(
            (m.fidelity.rows_scored for m in found.maps.values() if m.fidelity.estimated),
            default=None,
        )
        cells = {
            name: MapCells.of(one.layout.coords, errors[ks[0]][name].rows)
            for name, one in found.maps.items()
            if one.fidelity.estimated
        }
        counts = {}
        for overlay in get_args(Overlay)[1:]:
            options[overlay] = "both errors" if overlay == "both" else f"{overlay} neighbours"
            for k in ks:
                scale = PenaltyScale.fitting(overlay, errors[k].values(), LIGHT)
                painted = {n: scale.painted(one, cells.get(n)) for n, one in errors[k].items()}
                counts[k] = _only(painted, "count", "cells")
                legends[f"{overlay} {k}"] = scale.legend(k, sample)
                paints[f"{overlay} {k}"] = {
                    "maps": _only(painted, "codes", "cells", "palette", "layers")
                }
        maps = {
            name: {
                "xy": packed_coarsely(one.layout.coords),
                "labels": _tags(one.layout.coords, labels, names, called),
            }
            for name, one in found.maps.items()
        }
        payload: dict[str, Any] = {"maps": maps, "paints": paints, "errors": counts}
        if with_ids and reference.having("id"):
            payload["ids"] = reference.ids
        elif len(reference) < len(reference.dataset.table):
            payload["positions"] = packed(reference.positions, "u4")
        return cls(payload, options, legends, ks, with_ids)


def _only(paints: dict[str, dict[str, Any]], *parts: str) -> dict[str, dict[str, Any]]:
    return {name: {p: one[p] for p in parts if p in one} for name, one in paints.items()}


def _tags(
    coords: Floats, labels: Ints, names: Sequence[str], called: Sequence[str]
) -> list[tuple[list[str], int]]:
    """Each with the row that it points to. The first of its forms that finds room is drawn."""
    tags = []
    for n, (name, full) in enumerate(zip(names, called, strict=True)):
        if len(rows := np.flatnonzero(labels == n)):
            forms = [
                excerpt(full, _LONGEST_TAG),
                *(excerpt(t, _LONGEST_TAG // 2) for t in (full, name)),
            ]
            is_middle = (coords[rows] == middle_of(coords[rows])).all(axis=1)
            tags.append((forms, int(rows[is_middle.argmax()])))
    return tags


def _with_label(name: str, caption: Caption) -> str:
    return f"{name}: {caption.beside_the_name}" if caption.beside_the_name else name
