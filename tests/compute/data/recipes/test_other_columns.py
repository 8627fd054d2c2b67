"""Columns that stand beside counts, bits or markers, and must not be taken for them."""

import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck.compute.evidence.explain.contrast import contrast
from tests.counting import cells, counts

RANDOM = np.random.default_rng(0)
VALUES = counts(rows=40, width=60)[0] + RANDOM.integers(0, 2, (40, 60))


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("ENSG{:011}", {"age": RANDOM.integers(20, 80, 40), "RIN": RANDOM.random(40)}),
        ("d__Bacteria;g__G{}", {"bmi": RANDOM.normal(25, 3, 40)}),
        ("gene_{}", {"__no_feature": RANDOM.integers(10**5, 10**6, 40), "Total": VALUES.sum(1)}),
    ],
)
def test_what_is_no_count_is_an_annotation_and_no_part_of_the_total(name, others):
    genes = list(map(name.format, range(60)))
    data = mapcheck.load(pd.DataFrame(VALUES, columns=genes).assign(**others))
    assert (data.features, data.annotations) == (genes, [*others, "row total"])
    assert data.dataset.table["row total"].tolist() == VALUES.sum(axis=1).tolist()
    assert repr(next(iter(others))) in data.warnings[0]


def test_only_the_lowest_rank_of_a_lineage_counts():
    species = [f"k__Bacteria|p__P{n % 2}|s__S{n}" for n in range(60)]
    frame = pd.DataFrame(100 * VALUES / VALUES.sum(axis=1, keepdims=True), columns=species)
    phyla = {f"k__Bacteria|p__P{n}": frame[species[n::2]].sum(axis=1) for n in range(2)}
    data = mapcheck.load(frame.assign(**phyla))
    assert (data.features, data.metric) == (species, "braycurtis")


def test_an_activity_beside_a_fingerprint_is_an_annotation_but_an_age_beside_dummies_is_not():
    bits = pd.DataFrame(1 * (RANDOM.random((90, 64)) < 0.2))
    others = {"pIC50": RANDOM.normal(6, 1, 90), "active": RANDOM.integers(0, 2, 90)}
    data = mapcheck.load(bits.add_prefix("bit_").assign(**others))
    assert (data.metric, data.annotations) == ("jaccard", list(others))
    dummies = bits.set_axis([f"town_{chr(1072 + n % 32)}{'ab'[n // 32]}" for n in bits], axis=1)
    assert "age" in mapcheck.load(dummies.assign(age=RANDOM.normal(40, 9, 90))).features


def test_many_columns_of_products_are_no_ids():
    assert len(mapcheck.load(pd.DataFrame(VALUES).add_prefix("sku_")).features) == 60


def test_barcodes_background_and_empty_channels_are_the_instruments():
    markers = ["170Er_CD3", "145Nd_CD4", "115In_CD57", "142Nd_CD19"]
    others = ["102Pd", "104Pd_BC2", "190BCKG", "131Xe", "127I", "156Gd", "FlowSOM"]
    frame = pd.DataFrame(RANDOM.gamma(1, 90, (60, 11)), columns=markers + others)
    assert mapcheck.load(frame).features == markers


def test_what_sets_counts_apart_is_not_their_depth():
    rates = np.tile(np.r_[np.full(5, 2.0), np.full(55, 30.0)], (120, 1))
    rates[:60, :5] *= 8
    data = mapcheck.load(cells(RANDOM.poisson(rates * np.repeat([1, 5], 60)[:, None])))
    found = contrast(data, np.arange(60))
    genes = [one.column for one in found.differences if one.is_feature]
    assert sorted(genes) == ["G0", "G1", "G2", "G3", "G4"]
    assert "per 10,000" in found.on_units
