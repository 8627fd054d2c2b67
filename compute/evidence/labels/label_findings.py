"""What an audit of labels concludes, and its sentences."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.data.csv_export import rows_as_csv
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import listed, quoted
from mapcheck.compute.evidence.findings import Finding
from mapcheck.compute.evidence.labels.label_column import Labels
from mapcheck.compute.evidence.labels.label_mixing import (
    NearLabels,
    between_labels,
    most_mixed,
    shares_of,
)
from mapcheck.compute.evidence.labels.label_votes import SUSPECT_FROM, VOTERS, Votes
from mapcheck.compute.maps.limits import DEFAULT_K

# Of Cohen's kappa between the given labels and the predicted ones.
_PREDICTED, _WELL_PREDICTED = 0.2, 0.6
# A pair is named from this share of a label's neighbours, if that is also a row's worth of them.
_NOTABLE_SHARE = 0.03
# A map is faulted where it changes a pair's share by this factor too.
_NOTABLE_FACTOR = 1.25


@dataclass(frozen=True, eq=False)
class Audit(Finding):
    labels: Labels
    score: Floats = field(repr=False)
    likely: Ints = field(repr=False)
    """As `score`, for each row in use. It is a code of `labels`."""
    ranking: Ints = field(repr=False)
    """The labelled rows, most suspect first."""
    suspects: Ints = field(repr=False)
    """The first of those."""
    kappa: float
    recall: float | None
    warnings: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def is_predicted(self) -> bool:
        return self.kappa >= _PREDICTED

    @cached_property
    def columns(self) -> dict[str, Matrix]:
        """For a table, with a value for each row in use."""
        names = np.array([*self.labels.names, ""], object)
        return {
            "label": names[self.labels.codes],
            "likely": names[self.likely],
            "score": self.score,
            "suspect": self.score >= SUSPECT_FROM,
        }

    def as_csv(self, reference: Reference, rows: Ints) -> str:
        """With the ids and the other annotations, by which to judge each row."""
        theirs = [n for n in reference.having("id", "annotation") if n != self.labels.column]
        return rows_as_csv(reference, theirs, {}, 0, rows, results=self.columns)


def audit_of(reference: Reference, labels: Labels, votes: Votes) -> Audit:
    rows, column = labels.rows, quoted(labels.column)
    ranking = rows[np.argsort(-votes.score[rows], kind="stable")]
    suspects = ranking[votes.score[ranking] >= SUSPECT_FROM]
    agreed = float(np.mean(votes.predicted[rows] == labels.codes[rows]))
    by_chance = float(labels.sizes[votes.predicted[rows]].mean() / len(rows))
    kappa = (agreed - by_chance) / (1 - by_chance)
    agreement = f"neighbours agree with {agreed:.0%} of labels, and {by_chance:.0%} would by chance"
    share = f"{len(suspects):,} of {len(rows):,} rows ({percent(len(suspects) / len(rows))})"
    warnings = list(labels.warnings)
    if kappa < _PREDICTED:
        summary = (
            f"The features barely predict {column}, so the list of suspects, {share}, "
            f"means little: {agreement}."
        )
    elif len(suspects):
        verb = "lies" if len(suspects) == 1 else "lie"
        summary = (
            f"{share} {verb} among rows with another value of {column}, and may be mislabelled"
            f"{_commonest(labels, votes, suspects)}."
        )
    else:
        summary = f"None of the {len(rows):,} rows lies clearly among another value of {column}."
    if _PREDICTED <= kappa < _WELL_PREDICTED:
        warnings.append(
            f"The labels overlap, so many suspects will be rightly labelled: {agreement}."
        )
    if kappa >= _PREDICTED:
        warnings += _on_doubted_labels(labels, suspects)
    caveat = (
        f"A suspect is a row to look at, and may well be right. The score, from 0 to 1, is a vote "
        f"of its {VOTERS} nearest labelled rows in the data, not a probability; suspects start at "
        f"{SUSPECT_FROM}. A mistake that a row shares with its neighbours is not found."
    )
    notes = [*labels.notes, *_on_limits(reference, votes.recall)]
    if votes.contradicted:
        notes.append(
            f"{votes.contradicted:,} rows have a duplicate, in the features, with another label."
        )
    found = votes.score, votes.likely, ranking, suspects, kappa, votes.recall
    return Audit(summary, caveat, labels, *found, tuple(warnings), tuple(notes))


def _commonest(labels: Labels, votes: Votes, suspects: Ints) -> str:
    pairs = np.c_[labels.codes[suspects], votes.likely[suspects]]
    distinct, counts = np.unique(pairs, axis=0, return_counts=True)
    given, likely = (quoted(labels.names[code]) for code in distinct[counts.argmax()])
    if counts.max() < max(3, _NOTABLE_SHARE * len(suspects)):
        return ""
    return f"; most often it is {given} among {likely} ({counts.max():,})"


def _on_doubted_labels(labels: Labels, suspects: Ints) -> list[str]:
    doubted = np.bincount(labels.codes[suspects], minlength=len(labels.names))
    codes = np.flatnonzero((2 * doubted > labels.sizes) & (doubted > 2))
    if not len(codes):
        return []
    names = listed((labels.names[code] for code in codes[np.argsort(-doubted[codes])]), 3)
    return [
        f"Most rows of {names} are suspects ({doubted[codes].sum():,} of "
        f"{labels.sizes[codes].sum():,}). The features may not set such a label apart, or it may "
        "be a second name for another."
    ]


def _on_limits(reference: Reference, recall: float | None) -> list[str]:
    notes, total = [], len(reference.dataset.table)
    if len(reference) < total:
        which = "a sample of" if len(reference) == reference.choices.sample else "the rows in use:"
        notes.append(f"This covers only {which} {len(reference):,} of the file’s {total:,} rows.")
    if recall is not None:
        notes.append(f"The neighbours are approximate: about {recall:.0%} are the true ones.")
    if reference.is_only_a_map:
        notes.append("The file holds only a map, so these are the map’s neighbours.")
    return notes


@dataclass(frozen=True, eq=False)
class Mixing(Finding):
    labels: Labels
    near: dict[str, NearLabels] = field(repr=False)
    """Under "data", and "map" if there is one."""
    counts: dict[str, Matrix] = field(repr=False)
    named: Ints = field(repr=False)
    """The labels that the summary speaks of."""

    def table(self, most: int) -> tuple[Ints, dict[str, Floats]]:
        """The labels that mix most, and the share of each one's neighbours that carry each."""
        shown = most_mixed(list(self.counts.values()), self.named, most)
        shares = {where: shares_of(counts) for where, counts in self.counts.items()}
        return shown, {where: one[shown][:, shown].toarray() for where, one in shares.items()}

    def rows_of(self, where: str, label: int, other: int) -> tuple[Ints, dict[str, Ints]]:
        """The rows of one label with the other among their nearest, and how many, most first."""
        own = np.flatnonzero(self.labels.codes[self.labels.rows] == label)
        met = {name: (near.codes[own] == other).sum(axis=1) for name, near in self.near.items()}
        order = np.argsort(-met[where], kind="stable")[: np.count_nonzero(met[where])]
        return self.labels.rows[own[order]], {name: count[order] for name, count in met.items()}


def mixing_of(
    reference: Reference, labels: Labels, near: dict[str, NearLabels], called: str
) -> Mixing:
    """`called` is the map's name in a sentence."""
    counts = {where: one.counts(labels.codes[labels.rows]) for where, one in near.items()}
    mixed = {where: between_labels(one).sum() / max(one.sum(), 1) for where, one in counts.items()}
    summary = f"In the data, {percent(mixed['data'])} of neighbours carry another label"
    named: list[int] = []
    if "map" in counts:
        sentence, named = _on_map(labels, counts)
        summary += f", and on {called} {percent(mixed['map'])}. {sentence}"
    elif pair := _largest(between_labels(shares_of(counts["data"])), counts["data"]):
        share, named = percent(shares_of(counts["data"])[pair]), list(pair)
        label, other = (quoted(labels.names[code]) for code in pair)
        summary += f". At the most, {share} of the neighbours of {label} are {other}."
    else:
        summary += "."
    caveat = (
        f"Of each row’s {DEFAULT_K} nearest labelled rows, or fewer where its label has no "
        f"{DEFAULT_K} others. Labels that mix may be alike, and need not be wrong."
    )
    caveat = " ".join([caveat, *_on_limits(reference, near["data"].recall)])
    return Mixing(summary, caveat, labels, near, counts, np.array(named, np.int64))


def _on_map(labels: Labels, counts: dict[str, Matrix]) -> tuple[str, list[int]]:
    """And the labels that it names."""
    shares = {where: between_labels(shares_of(one)) for where, one in counts.items()}
    clauses, named = list[str](), list[int]()
    for verb, more, less in (("exaggerates", "map", "data"), ("hides", "data", "map")):
        # Both ways together must agree, lest one pair be called exaggerated and hidden at once.
        is_net = counts[more] + counts[more].T > counts[less] + counts[less].T
        is_notable = (shares[more] > _NOTABLE_FACTOR * shares[less]).multiply(is_net)
        if pair := _largest((shares[more] - shares[less]).multiply(is_notable), counts[more]):
            label, other = (quoted(labels.names[code]) for code in pair)
            named += pair
            clauses.append(
                f"{verb} how {label} mixes with {other} ({percent(shares['data'][pair])} in the "
                f"data, {percent(shares['map'][pair])} on the map)"
            )
    if not clauses:
        return "No one pair of labels is notably more or less mixed on the map.", named
    return f"The map {', and '.join(clauses)}.", named


def _largest(shares: Matrix, counts: Matrix) -> tuple[int, int] | None:
    cells = shares.tocoo()
    is_enough = cells.data * counts.sum(axis=1)[cells.row] >= DEFAULT_K
    notable = np.flatnonzero(is_enough & (cells.data >= _NOTABLE_SHARE))
    if not len(notable):
        return None
    best = notable[cells.data[notable].argmax()]
    return int(cells.row[best]), int(cells.col[best])


def percent(share: float) -> str:
    if 0 < share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"
