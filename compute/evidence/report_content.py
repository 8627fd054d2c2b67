"""All that a report shows of one reference."""

from dataclasses import dataclass

from mapcheck.compute.data.pictures.picture_source import Thumbnail
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.contrast import Contrast
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.summary.summary_content import Summary
from mapcheck.compute.maps.fidelity.curves import Fidelity, RowErrors
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.map_spec import MapSpec

THUMBNAIL_SIDE, THUMBNAIL_BYTES = 96, 1 << 20


@dataclass(frozen=True, eq=False)
class ScoredMap:
    spec: MapSpec
    layout: Layout
    fidelity: Fidelity


@dataclass(frozen=True, eq=False)
class ReportContent:
    reference: Reference
    k: int
    maps: dict[str, ScoredMap]
    errors: dict[int, dict[str, RowErrors]]
    """For each k that the reader can choose, in rising order, and each map."""
    source: str
    """Where the islands come from, in words."""
    grouping: Grouping
    verdicts: Report
    contrasts: list[Contrast]
    thumbnails: dict[int, Thumbnail]
    """Of the groups' typical rows."""
    summary: Summary
    """Its first page."""
    summary_map: MapSpec
