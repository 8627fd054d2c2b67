import numpy as np
import pandas as pd
import pytest

import mapcheck

PANELS = {
    "tags": (["Er170Di", "Nd145Di", "Nd146Di", "Y89Di"], ["Time", "Event_length", "Center"], 5),
    "markers": (
        ["170Er_CD3", "145Nd_CD4", "CD8a(Nd146)Dd", "89Y_CD45"],
        ["191Ir_DNA1", "Width"],
        5,
    ),
    "flow": (
        ["CD3 FITC-A", "PE-A", "Comp-APC-A", "BV421-A"],
        ["FSC-A", "FSC-H", "SSC-A", "Time", "APC-Cy7-A :: Zombie NIR", "OmiqFileIndex"],
        150,
    ),
}


def events(markers, instrument, cofactor):
    random = np.random.default_rng(0)
    kind = random.permutation(np.arange(450) % 3)
    levels = np.array([[4, 4, 0.3, 4], [4, 0.3, 4, 4], [0.3, 0.3, 0.3, 4]])[kind]
    values = cofactor * np.sinh(levels + random.normal(0, 0.5, levels.shape))
    others = random.uniform(0, 5000, (450, len(instrument)))
    return pd.DataFrame(np.hstack([others, values]), columns=[*instrument, *markers]), kind


@pytest.mark.parametrize("panel", PANELS)
def test_markers_are_on_an_arcsinh_scale_without_the_instruments_channels(panel):
    markers, instrument, cofactor = PANELS[panel]
    frame, kind = events(*PANELS[panel])
    data = mapcheck.load(frame)
    assert (data.features, data.annotations) == (markers, instrument)
    assert data.matrix == pytest.approx(np.arcsinh(frame[markers].to_numpy() / cofactor))
    report = mapcheck.islands(data, kind, stability=False)
    assert {pair.boundary for pair in report.pairs} == {"gap"}
    plain = mapcheck.load(frame, recipe="none")
    assert (plain.features, plain.scale) == (list(frame.columns), "standard")


def test_a_cofactor_can_be_given_and_transformed_values_are_not_transformed_again():
    frame, _ = events(*PANELS["tags"])
    markers = PANELS["tags"][0]
    given = mapcheck.load(frame, arcsinh=20)
    assert given.matrix == pytest.approx(np.arcsinh(frame[markers].to_numpy() / 20))
    frame[markers] = given.matrix
    assert mapcheck.load(frame).matrix == pytest.approx(given.matrix)


def test_a_time_a_width_and_some_isotopes_are_no_cytometry():
    frame, _ = events(["Nd143", "Sm147", "Pb206", "Pb207"], ["Time", "Width"], 5)
    assert mapcheck.load(frame).features == list(frame.columns)


def test_heavy_skew_is_noted_in_any_table(blobs):
    random = np.random.default_rng(0)
    blobs["income"], blobs["wait"] = random.lognormal(8, 2, 120), random.gamma(3, size=120)
    [note] = [note for note in mapcheck.load(blobs).warnings if "skew" in note]
    assert note.startswith("Heavy skew in 'income':")
    assert not any("skew" in note for note in mapcheck.load(blobs, log="income").warnings)
