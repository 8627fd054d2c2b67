"""The maps of a report, and every way to colour them, for assets/report.js to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from mapcheck.components.common.colouring import Colouring, colour_by_name
from mapcheck.components.common.group_tags import middle_of
from mapcheck.components.common.paint import packed
from mapcheck.components.common.small_map import dots
from mapcheck.components.common.theme import LIGHT
from mapcheck.components.islands.island_figures import colour_of
from mapcheck.components.maps.error_overlay import Overlay, PenaltyScale
from mapcheck.compute.data.row_texts import excerpt
from mapcheck.compute.evidence.naming.caption import Caption
from mapcheck.compute.evidence.report_content import ReportContent

_LONGEST_TAG = 36


@dataclass(frozen=True, eq=False)
class LinkedMaps:
    payload: dict[str, Any]
    options: dict[str, str]
    """The ways to colour, by key. An overlay's paint and legend have its k added to that."""
    legends: dict[str, list[Any]]
    ks: list[int]

    @classmethod
    def of(cls, found: ReportContent, columns: Sequence[str], with_ids: bool) -> "LinkedMaps":
        reference, names = found.reference, found.grouping.names
        drawn = np.arange(len(reference))[reference.drawn]
        labels = np.where(found.grouping.labels < 0, len(names), found.grouping.labels)
        palette = [*(colour_of(n, LIGHT) for n in range(len(names))), LIGHT.other]
        called = [_with_label(name, found.grouping.caption_of(name)) for name in names]
        colourings = [
            Colouring("Islands", labels, palette, dict(enumerate([*called, "in none"])), []),
            *(colour_by_name(reference, n, LIGHT) for n in columns),
        ]
        options, legends, paints = {}, {}, {}
        for n, one in enumerate(colourings):
            options[f"colour {n}"], legends[f"colour {n}"] = one.name, one.legend()
            codes = dict.fromkeys(found.maps, packed(one.codes[drawn], "u1"))
            words = {"name": one.name, "labels": one.labels}
            paints[f"colour {n}"] = {"palette": one.palette, "codes": codes, **words}
        errors, ks = found.errors, list(found.errors)
        sample = min(
            (m.fidelity.rows_scored for m in found.maps.values() if m.fidelity.estimated),
            default=None,
        )
        counts = {}
        for overlay in get_args(Overlay)[1:]:
            options[overlay] = "both errors" if overlay == "both" else f"{overlay} neighbours"
            for k in ks:
                scale = PenaltyScale.fitting(overlay, errors[k].values(), LIGHT)
                painted = {name: scale.painted(one, drawn) for name, one in errors[k].items()}
                counts[k] = {name: one["count"] for name, one in painted.items()}
                legends[f"{overlay} {k}"] = scale.legend(k, sample)
                paints[f"{overlay} {k}"] = {
                    "palette": [*scale.palette, "transparent"],
                    "codes": {name: one["marker"]["color"] for name, one in painted.items()},
                    "worst": {name: one["worst"] for name, one in painted.items()},
                }
        # The first of its forms that finds room is drawn.
        maps, forms_of_tags = (
            {},
            [
                [
                    excerpt(full, _LONGEST_TAG),
                    excerpt(full, _LONGEST_TAG // 2),
                    excerpt(name, _LONGEST_TAG // 2),
                ]
                for full, name in zip(called, names, strict=True)
            ],
        )
        for name, scored in found.maps.items():
            coords = scored.layout.coords[drawn]
            members = (np.flatnonzero(labels[drawn] == n) for n in range(len(names)))
            tags = [
                (forms, int(rows[(coords[rows] == middle_of(coords[rows])).all(axis=1).argmax()]))
                for forms, rows in zip(forms_of_tags, members, strict=True)
                if len(rows)
            ]
            maps[name] = {**dots(coords)["props"]["payload"], "labels": tags}
        ids = [
            reference.ids[row] if with_ids else f"row {reference.positions[row] + 1}"
            for row in drawn
        ]
        return cls(
            {"ids": ids, "maps": maps, "paints": paints, "wrong": counts}, options, legends, ks
        )


def _with_label(name: str, caption: Caption) -> str:
    return f"{name}: {caption.beside_the_name}" if caption.beside_the_name else name
