"""The few columns that stand beside a wide block of counts or bits, and are no part of it."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mapcheck.compute.data.columns.biology_names import is_spelt_like_one
from mapcheck.compute.data.columns.names import stem_of
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.recipes.feature_sample import FeatureSample
from mapcheck.compute.errors import listed

_FEWEST_IN_A_BLOCK, _LEAST_SHARE = 20, 0.8
# What HTSeq and STAR write under the genes, and what people add.
_TALLY = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|(?i:(total|sum)([\W_]?(reads|counts))?)"
)
_LAST_RANK = re.compile(r"[|;][^|;]*$")


def with_other_columns_aside(dataset: Dataset) -> Dataset:
    about = dataset.about
    names = [c.name for c in about.columns if c.role == "feature" and c.kind == "number"]
    if len(names) < _FEWEST_IN_A_BLOCK or not (sample := FeatureSample.of(dataset, about.columns)):
        return dataset
    block = about.measures or "bits"
    others = _not_counted(names, sample) if about.measures else _beside_bits(names, sample)
    if not others or len(others) == len(names):
        return dataset
    change, aside = {"role": "annotation", "reason": f"beside the {block}"}, {*others}
    columns = tuple(c.model_copy(update=change) if c.name in aside else c for c in about.columns)
    note = f"Taken as annotations, as they are not among the {block}: {listed(others)}."
    if block == "taxa" and aside & _higher_ranks(names):
        note += " A rank that has others below it would count their reads twice."
    return dataset.described(columns=columns, notes=(*about.notes, note))


def _not_counted(names: Sequence[str], sample: FeatureSample) -> list[str]:
    is_usual = np.ones(len(names), bool)
    are_whole = (sample.values == np.rint(sample.values)).all(axis=0)
    are_spelt_alike = np.array(list(map(is_spelt_like_one, names)))
    # Rare genes are whole even among fractions, so nearly all must be.
    for mark, least in ((are_spelt_alike, _LEAST_SHARE), (are_whole, 0.95)):
        is_usual &= mark if mark.mean() >= least else True
    sums = _higher_ranks(names)
    return [
        name
        for name, fits in zip(names, is_usual, strict=True)
        if not fits or name in sums or _TALLY.fullmatch(name)
    ]


def _higher_ranks(names: Sequence[str]) -> set[str]:
    """MetaPhlAn lists a phylum, and then its species again."""
    parents = (_LAST_RANK.sub("", name) for name in names if _LAST_RANK.search(name))
    return {*parents} & {*names}


def _beside_bits(names: Sequence[str], sample: FeatureSample) -> list[str]:
    """Only where the bits are numbered, as a fingerprint's are. Dummy columns are not."""
    stems = np.array(list(map(stem_of, names)))
    in_block = stems == Counter(stems.tolist()).most_common(1)[0][0]
    block = sample.values[:, in_block]
    is_fingerprint = in_block.mean() >= 0.95 and ((block == 0) | (block == 1)).all()
    return [
        name for name, is_bit in zip(names, in_block, strict=True) if is_fingerprint and not is_bit
    ]
