"""Components that were saved as columns, beside what else is known of each cell."""

import numpy as np
import pandas as pd
import pytest

import mapcheck

RANDOM = np.random.default_rng(0)


def block(stem, width=10):
    names = [f"{stem}{n}" for n in range(1, width + 1)]
    return pd.DataFrame(RANDOM.normal(size=(60, width)) * np.arange(1, width + 1), columns=names)


def export(*blocks, umap="UMAP_"):
    about = {name: RANDOM.random(60) for name in ("percent.mt", "S.Score", "G2M.Score", "doublet")}
    about |= {"nCount_RNA": RANDOM.integers(500, 9000, 60)}
    return pd.concat([pd.DataFrame(about), block(umap, 2), *blocks], axis=1)


@pytest.mark.parametrize("stem", ["PC_", "harmony_", "LSI_", "scVI_", "integratedcca_"])
def test_a_reduction_is_the_features_unscaled(stem):
    reduction = block(stem)
    data = mapcheck.load(export(reduction))
    assert (data.features, data.doubts) == (list(reduction), ())
    assert data.matrix == pytest.approx(reduction.to_numpy())
    ranged = mapcheck.load(export(reduction), components="2:5")
    assert ranged.matrix == pytest.approx(reduction.to_numpy()[:, 1:5])


def test_principal_components_come_first_and_their_correction_is_offered():
    harmony, components = block("harmony_", 12), block("PC_")
    frame = export(harmony, components)
    assert mapcheck.load(frame).features == list(components)
    assert mapcheck.load(frame, recipe="harmony").matrix == pytest.approx(harmony.to_numpy())


@pytest.mark.parametrize("stem", ["PCAT", "integrated density ", "sulphate "])
def test_measurements_are_no_reduction_and_no_map(stem):
    frame = block(stem, 2 if stem == "sulphate " else 10).assign(mass=RANDOM.random(60))
    assert mapcheck.load(frame).features == list(frame)


@pytest.mark.parametrize("umap", ["umapharmony_", "umap.rpca_", "tsneintegrated_"])
def test_a_map_of_a_correction_without_it_cannot_be_checked(umap):
    data = mapcheck.load(export(umap=umap))
    assert (data.is_only_a_map, data.choices.map) == (True, (f"{umap}1", f"{umap}2"))
