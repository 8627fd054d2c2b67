"""How real some groups are, as a whole. It only reads the verdicts of their report."""

from dataclasses import dataclass
from typing import Literal

from mapcheck.compute.data.columns.names import is_named_as_a_batch
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.boundary.pairs import PARTED
from mapcheck.compute.evidence.islands.island_report import Report

Verdict = Literal["all", "fewer", "some", "partly", "none", "unknown", "single", "unchecked"]
"""With "fewer", all merge into real groups. With "partly", none is real but some two are apart."""


@dataclass(frozen=True)
class Standing:
    verdict: Verdict
    real: list[list[str]]
    """Each real group, as the names that make it up."""
    is_open: bool
    """Whether the test could not tell for some."""
    batch: str | None
    """A column on how the rows were gathered that goes with a split."""
    follows_batch: bool
    """Whether that column explains the groups of most rows."""

    @classmethod
    def of(cls, reference: Reference, report: Report) -> "Standing":
        merged = {name for one in report.continua for name in one.groups}
        alone = [island for island in report.islands if island.name not in merged]
        real = [[island.name] for island in alone if island.boundary in PARTED]
        real += [c.groups for c in report.continua if c.weakest and c.weakest.boundary in PARTED]
        wholes = len(alone) + len(report.continua)
        cases: dict[Verdict, bool] = {
            "unchecked": reference.is_only_a_map,
            "single": not report.pairs,
            "none": wholes == 1,
            "all": len(real) == len(report.islands),
            "fewer": len(real) == wholes,
            "some": bool(real),
            "partly": any(pair.boundary in PARTED for pair in report.pairs),
            "unknown": True,
        }
        verdict = next(verdict for verdict, holds in cases.items() if holds)
        is_open = any(island.boundary == "unknown" for island in report.islands)
        return cls(verdict, real, is_open, *_batch_behind(reference, report))

    @property
    def has_real(self) -> bool:
        return self.verdict in ("all", "fewer", "some")


def _batch_behind(reference: Reference, report: Report) -> tuple[str | None, bool]:
    if not report.pairs:
        return None, False
    nearest = {frozenset((island.name, island.nearest)) for island in report.islands}
    named = [column for island in report.islands for column in island.explained_by]
    named += [c for p in report.pairs if frozenset((p.a, p.b)) in nearest for c in p.explained_by]
    rows = {
        column: sum(island.size for island in report.islands if column in island.explained_by)
        for column in named
        if column in reference.annotations and is_named_as_a_batch(column)
    }
    if not rows:
        return None, False
    batch = max(rows, key=rows.__getitem__)
    return batch, 2 * rows[batch] > sum(island.size for island in report.islands)
