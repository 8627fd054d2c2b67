"""An order: connected, stable, with the stated branches, and running with time."""

from collections.abc import Iterator

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.claims.checks import (
    Check,
    Picture,
    bars,
    lacking,
    scattered,
    series,
    status_of,
)
from mapcheck.compute.claims.gates.context import ClaimContext, null_of, on_null
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.evidence.explain.confounds import Factor
from mapcheck.compute.evidence.explain.external_variables import share_explained
from mapcheck.compute.evidence.explain.outcomes import ends_in_time, times_of
from mapcheck.compute.evidence.findings import PERSISTS, Topology, Trajectory
from mapcheck.compute.evidence.ranks import percentiles, spearman
from mapcheck.compute.evidence.structure import ordering, topology
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.studies import shape
from mapcheck.compute.studies.variants import subsampled

_FEWEST_ROWS = 20
_BINS = 30


def gate(context: ClaimContext) -> Study[list[Check]]:
    if len(context.reference) < _FEWEST_ROWS:
        what = f"There are {len(context.reference)} rows, and an order needs {_FEWEST_ROWS}."
        return Study([], lambda _: [lacking("connection", "property", what)])
    return _Gate(context).study()


class _Gate:
    def __init__(self, context: ClaimContext) -> None:
        self._context, self._least, reference = context, context.claim.thresholds, context.reference
        self._time = next(filter(self._is_a_time, context.claim.external), None)
        self._times = times_of(reference, self._time) if self._time else None
        self._ends, self._between, self._is_by_time = self._chosen_ends()
        self._order = shape.trajectory(reference, *self._ends, None)
        part = subsampled(reference)
        self._rows = reference.rows_of(part)
        start, end = (
            found if len(found := np.flatnonzero(np.isin(self._rows, rows))) else None
            for rows in (() if rows is None else rows for rows in self._ends)
        )
        self._null = shape.trajectory(null_of(part, "shuffled"), start, end, None)
        has_rows = len(reference) >= topology.FEWEST_ROWS
        self._shape = shape.persistent_features(reference, "", None) if has_rows else None

    def study(self) -> Study[list[Check]]:
        tasks = [*self._order.tasks, *self._null.tasks, *(self._shape.tasks if self._shape else ())]
        return Study(tasks, lambda result: list(self._checks(result)))

    def _is_a_time(self, name: str) -> bool:
        try:
            times_of(self._context.reference, name)
        except InputError:
            return False
        return not self._context.refusal(name)

    def _chosen_ends(self) -> tuple[tuple[Ints | None, Ints | None], str, bool]:
        """A column's values have no order unless the claim gives one, so time then picks."""
        claim, members, times = self._context.claim, self._context.members, self._times
        names, is_ordered = list(members), bool(claim.values) or isinstance(claim.groups, dict)
        if not names and times is None:
            return (None, None), "the two farthest places", False
        if not names and times is not None:
            return ends_in_time(times), "the earliest and the latest rows", True
        if not is_ordered and times is not None:
            names.sort(key=lambda name: np.ma.masked_invalid(times[members[name]]).mean() or 0)
        if len(names) == 1:
            return (members[names[0]], None), f"{names[0]} and the farthest place", False
        ends = members[names[0]], members[names[-1]]
        return ends, f"{names[0]} and {names[-1]}", not is_ordered and times is not None

    def _checks(self, result: Results) -> Iterator[Check]:
        found = self._order.conclude(result)
        yield self._connection(found)
        yield self._stability(found, result(self._order.tasks[0]).reruns)
        yield from self._branches(self._shape.conclude(result) if self._shape else None)
        yield from self._context.outside(
            lambda name: self._with_time(found, name), "that is a time"
        )
        yield from self._on_either_side(found, result(self._order.tasks[0]).valley)
        yield self._on_null(self._null.conclude(result))
        order = percentiles(found.order[found.on_the_way])

        def explained(factor: Factor) -> tuple[float, str]:
            share = share_explained(order, factor.codes[found.on_the_way])
            return share, f"{factor.name} explains {share:.0%} of the order."

        yield from self._context.nuisances(explained, "share of the order that it explains")

    def _connection(self, found: Trajectory) -> Check:
        counts, edges = np.histogram(found.order[found.on_the_way], _BINS)
        way = f"{found.on_the_way.sum():,} of the {len(found.order):,} rows lie on the way"
        return Check(
            name="connection",
            part="property",
            status=status_of(found.is_connected),
            finding=f"A chain of neighbours joins {self._between}, and {way}."
            if found.is_connected
            else f"The data does not join {self._between}: the way jumps a gap.",
            value=found.is_connected,
            threshold=1,
            found="joined" if found.is_connected else "in pieces",
            needed=f"joined by each row’s {ordering.NEIGHBOURS} nearest, with no gap",
            picture=Picture(
                kind="stacks",
                series=(series("on the way", (edges[1:] + edges[:-1]) / 2, counts),),
                x="order: 0 is the start, 1 the end",
                y="rows, square root",
            ),
        )

    def _stability(self, found: Trajectory, reruns: Floats) -> Check:
        least, is_stable = self._least.order, found.stability >= self._least.order
        return Check(
            name="stable order",
            part="property",
            status=status_of(is_stable),
            finding=f"The order {'holds' if is_stable else 'changes'} in {len(reruns)} other "
            f"graphs: its lowest rank correlation with them is {found.stability:.2f}.",
            value=found.stability,
            threshold=least,
            tolerance=0.05,
            found=f"{found.stability:.2f}",
            needed=f"at least {least:g}",
            survives="one continuum, whose order depends on the neighbour graph",
            picture=bars(
                dict(zip(ordering.RERUNS, reruns, strict=True)), "rank correlation", least
            ),
        )

    def _branches(self, found: Topology | None) -> Iterator[Check]:
        stated = self._context.claim.branches
        if found is None:
            what = f"Counting branch points needs {topology.FEWEST_ROWS} rows."
            yield from ([lacking("branches", "property", what)] if stated is not None else [])
            return
        points = (*found.data.branch_points, *found.data.doubtful_branch_points)
        count = counted(len(found.data.branch_points), "branch point")
        # By number, as a card goes into reports that hold no ids.
        numbers = self._context.reference.positions + 1
        shares = {f"near row {numbers[p.row]}": p.recurrence for p in points}
        yield Check(
            name="branches",
            part="property",
            status="noted"
            if stated is None
            else status_of(stated == len(found.data.branch_points)),
            finding=f"The data has {count} that most scales and samples agree on.",
            value=len(found.data.branch_points),
            threshold=stated,
            tolerance=stated is None,
            found=count,
            needed="none stated" if stated is None else f"exactly {stated}",
            survives=f"a connected order, with {count}",
            picture=bars(shares or {"any branch point": 0}, "runs in which it recurs", PERSISTS),
        )

    def _on_either_side(self, found: Trajectory, valley: float) -> Iterator[Check]:
        """Two masses from two times agree with time too, with no order inside either."""
        if np.isnan(valley) or (times := self._times) is None:
            return
        sides = {"before the thin stretch": found.order < valley, "after it": found.order >= valley}
        sign = np.sign(spearman(found.order[found.on_the_way], times[found.on_the_way]))
        least = self._least.agreement / 2
        within = {
            name: float(np.nan_to_num(sign * spearman(found.order[rows], times[rows])))
            for name, side in sides.items()
            for rows in [side & self._compared(found, np.arange(len(side)), times)]
        }
        holds = max(within.values()) >= least
        how = "inside a group too" if holds else "only across it, and inside neither group"
        yield Check(
            name=f"{self._time} within the masses",
            part="outside",
            status=status_of(holds),
            finding=f"The way crosses a thin stretch. The order follows {self._time} {how}.",
            value=max(within.values()),
            threshold=least,
            tolerance=0.1,
            found=f"rank correlation {max(within.values()):.2f}",
            needed=f"at least {least:g}, on either side",
            survives=f"two dense regions that differ in {self._time}, with no order inside them",
            picture=bars(within, "rank correlation", least),
        )

    def _compared(self, found: Trajectory, rows: Ints, times: Floats) -> Mask:
        """Ends that were picked by their time would agree with it in any data."""
        ends = [end for end in self._ends if end is not None and self._is_by_time]
        inner = found.on_the_way & ~np.isin(rows, np.concatenate([[], *ends]))
        known = times[rows][inner & ~np.isnan(times[rows])]
        # With two or three times, too little lies between. The null then shows what chance gives.
        is_enough = len(known) >= _FEWEST_ROWS and np.ptp(known) > 0
        return inner if is_enough else found.on_the_way

    def _agreement(self, found: Trajectory, times: Floats, rows: Ints) -> float:
        compared = self._compared(found, rows, times)
        sign = 1 if self._context.claim.direction == "forward" else -1
        return sign * spearman(found.order[compared], times[rows][compared])

    def _with_time(self, found: Trajectory, name: str) -> Check:
        direction, least = self._context.claim.direction, self._least.agreement
        times, rows = times_of(self._context.reference, name), np.arange(len(found.order))
        if self._is_by_time and direction == "backward":
            raise InputError("To state a direction, name the groups at the start and at the end.")
        if np.isnan(agreement := self._agreement(found, times, rows)):
            raise InputError(f"{name} does not vary between the two ends, so it cannot order them.")
        how = "follows" if agreement >= least else "does not follow"
        if not self._is_by_time and abs(agreement) >= least:
            other = "backward" if direction == "forward" else "forward"
            how = f"runs {direction} in" if agreement > 0 else f"runs {other}, not {direction}, in"
        picked = f" The ends were picked by {self._time}, so the direction is not tested."
        return Check(
            name=name,
            part="outside",
            status=status_of(agreement >= least),
            finding=f"Between {self._between}, the order {how} {name}.{picked * self._is_by_time}",
            value=agreement,
            threshold=least,
            tolerance=0.05,
            found=f"rank correlation {agreement:.2f}",
            needed=f"at least {least:g}",
            picture=Picture(
                kind="dots",
                series=scattered(["on the way"], found.on_the_way - 1, found.order, times),
                x="order: 0 is the start, 1 the end",
                y=name,
            ),
        )

    def _on_null(self, null: Trajectory) -> Check:
        least, scores = self._least, {"stable order": null.stability}
        passes = null.is_connected and null.stability >= least.order
        if self._times is not None:
            agreement = float(np.nan_to_num(self._agreement(null, self._times, self._rows)))
            scores["agreement with time"] = agreement
            passes &= agreement >= least.agreement
        return on_null(
            passes,
            "Each column was shuffled, and the rows were ordered between the same ends.",
            value=list(scores.values())[-1],
            threshold=least.order if self._times is None else least.agreement,
            tolerance=0.15,
            found=", ".join(f"{name} {score:.2f}" for name, score in scores.items()),
            needed="that it falls short of the claim’s thresholds",
            picture=bars(scores, "rank correlation, on the null"),
        )
