"""A claim on its data, and what the gates of all kinds ask of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mapcheck.compute.claims.checks import Check, bars, lacking, status_of
from mapcheck.compute.claims.claim import Claim
from mapcheck.compute.claims.gates.derived_columns import feature_behind
from mapcheck.compute.claims.group_rules import columns_in
from mapcheck.compute.claims.membership import Members, members_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.explain.confounds import Factor, factors_named
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.stability.null_models import Null, draw_null
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.studies.map_tasks import MapTasks, plan_map

SHUFFLES = 20


@dataclass(frozen=True, eq=False)
class ClaimContext:
    reference: Reference
    claim: Claim
    spec: MapSpec
    """The map that the claim is about."""
    method: NeighbourEmbedding
    """For the reruns and the nulls."""

    @cached_property
    def members(self) -> Members:
        return members_of(self.reference, self.claim)

    @property
    def map(self) -> MapTasks:
        method = self.spec.method
        return plan_map(self.reference, method.within(len(self.reference)) if method else self.spec)

    @cached_property
    def defining(self) -> list[str]:
        """The columns that say which rows the groups hold."""
        groups = self.claim.groups
        if isinstance(groups, str):
            return [groups]
        rules = [given for given in (groups or {}).values() if isinstance(given, str)]
        return [name for rule in rules for name in columns_in(self.reference, rule)]

    def outside(self, judge: Callable[[str], Check], wanted: str) -> Iterator[Check]:
        """One check for each external variable. `wanted` says what one would have to do."""
        if not self.claim.external:
            what = f"No outside variable is named. Name one that was not a feature, and {wanted}."
            yield lacking("outside variable", "outside", what)
        for name in self.claim.external:
            try:
                if why := self.refusal(name):
                    raise InputError(f"{name} is refused as outside evidence: {why}")
                yield judge(name)
            except InputError as error:
                yield lacking(name, "outside", str(error))

    def refusal(self, name: str) -> str:
        reference = self.reference
        if name in reference.shares:
            return (
                "it was a feature, so the map has seen it. Name another, or exclude it from the "
                "features: in the Data tab, or with the key exclude."
            )
        is_of_a_map = any(c.name == name and c.is_of_a_map for c in reference.columns)
        if is_of_a_map or name in reference.choices.map_columns:
            return "it comes from a map."
        if name in self.defining and self.claim.kind == "clusters":
            return "it defines the groups, so it cannot but differ between them."
        if self.claim.kind == "clusters" and self._relabels_groups(name):
            return "it only gives the groups other names."
        if self.claim.kind == "clusters" and (group := self._picked_by(name)):
            return f"{group} is just the rows with some of its values, as if picked by it."
        if feature := feature_behind(reference, name):
            return f"it repeats the feature {feature}."
        return ""

    def nuisances(self, judge: Callable[[Factor], tuple[float, str]], x: str) -> Iterator[Check]:
        """`judge` gives the share of the result that a factor explains, and says what that is."""
        most = self.claim.thresholds.nuisance
        if not self.claim.nuisance:
            finding = "No other cause is named to rule out, so a batch could be behind this."
            yield Check(name="nuisance", part="control", status="noted", finding=finding)
        for name in self.claim.nuisance:
            found = map(judge, factors_named(self.reference, name))
            share, finding = max(found, default=(0.0, f"{name} does not sort the rows into kinds."))
            yield Check(
                name=f"nuisance {name}",
                part="control",
                status=status_of(share < most),
                finding=finding,
                value=share,
                threshold=most,
                tolerance=0.05,
                found=f"{share:.0%}",
                needed=f"under {most:.0%}",
                picture=bars({name: share}, x, most),
            )

    def _picked_by(self, name: str) -> str | None:
        """A group that was given by its rows, if they are all the rows of some values."""
        groups = self.claim.groups
        if not isinstance(groups, dict) or self.claim.found_as_islands:
            return None
        codes = pd.factorize(column_of(self.reference, name))[0]
        for group, rows in self.members.items():
            values = np.unique(codes[rows])
            is_whole = values[0] >= 0 and np.isin(codes, values).sum() == len(rows)
            # Where each row has a value of its own, any rows are all the rows of theirs.
            if is_whole and len(values) <= len(rows) / 2 and not isinstance(groups[group], str):
                return group
        return None

    def _relabels_groups(self, name: str) -> bool:
        """Only groups that were given by annotations can have been given by it."""
        if not set(self.defining) - set(self.reference.shares):
            return False
        column, sides = column_of(self.reference, name), [*self.members.values()]
        if len(sides) == 1:
            sides.append(np.setdiff1d(np.arange(len(column)), sides[0]))
        values = [column.iloc[rows].dropna().unique() for rows in sides]
        return all(len(one) == 1 for one in values) and len({one[0] for one in values}) > 1


def null_of(reference: Reference, kind: Null) -> Reference:
    like = reference.with_coordinates
    return replace(like, matrix=draw_null(kind, like.matrix, 0))


def on_null(passes: bool, how: str, **shown: object) -> Check:
    """A test that a null passes too has told nothing, for or against."""
    verdict = "The same test does not pass there, so passing here means something."
    if passes:
        verdict = "The test passes there too, so it cannot tell this data from a null."
    return Check.model_validate(
        {
            "name": "null",
            "part": "control",
            "status": "unknown" if passes else "passed",
            "finding": f"{how} {verdict}",
            **shown,
        }
    )
