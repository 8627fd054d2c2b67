"""Which columns of a table of genes by samples become rows."""

import numpy as np
import pandas as pd
import pytest

import mapcheck
from tests.counting import counts

SAMPLES = [f"S{n}" for n in range(12)]
GENES = pd.Index([f"ENSG{n:011}" for n in range(80)], name="gene")
COUNTS = pd.DataFrame(counts(rows=12, width=80)[0].T + 1, GENES, SAMPLES)
NOISE = np.random.default_rng(0).random(80)


@pytest.mark.parametrize(
    "beside",
    [
        {"baseMean": COUNTS.mean(axis=1), "log2FoldChange": NOISE - 0.5, "padj": NOISE},
        {"logFC": NOISE - 0.5, "P.Value": NOISE, "adj.P.Val": NOISE},
        {"Total": COUNTS.sum(axis=1)},
    ],
)
def test_what_is_said_of_each_gene_is_no_sample(beside):
    data = mapcheck.load(COUNTS.assign(**beside), transpose=True)
    assert (data.ids, data.doubts) == (SAMPLES, ())
    assert data.matrix == pytest.approx(mapcheck.load(COUNTS, transpose=True).matrix)
    assert repr(next(iter(beside))) in data.warnings[0]


@pytest.mark.parametrize(("kept", "other"), [("{}_num", "{}_frac"), ("count.{}", "FPKM.{}")])
def test_a_sample_in_two_units_is_one_row(kept, other):
    shares = (COUNTS / COUNTS.sum()).rename(columns=other.format)
    both = pd.concat([shares, COUNTS.rename(columns=kept.format)], axis=1)
    assert mapcheck.load(both, transpose=True).ids == list(map(kept.format, SAMPLES))


def test_paired_samples_are_two_rows():
    paired = COUNTS.set_axis([f"P{n // 2}_{'TN'[n % 2]}" for n in range(12)], axis=1)
    assert mapcheck.load(paired, transpose=True).ids == list(paired)


def test_an_unknown_column_of_fractions_beside_counts_is_doubted():
    [doubt] = mapcheck.load(COUNTS.assign(gc=NOISE), transpose=True).doubts
    assert "12 of the 13 columns" in doubt
    assert "'gc'" in doubt
    assert mapcheck.load(COUNTS * NOISE[:, None], transpose=True).doubts == ()


def test_a_sample_may_be_called_sd():
    states = COUNTS.rename(columns={"S0": "SD", "S1": "ND"})
    assert mapcheck.load(states, transpose=True).ids == list(states)
