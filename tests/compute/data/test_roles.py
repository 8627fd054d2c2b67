import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

import mapcheck
from mapcheck.compute.evidence.explain.outcomes import Outcome

RANDOM = np.random.default_rng(3)
COUNTS = RANDOM.integers(0, 9, 120)


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("CustomerID", RANDOM.permutation(9000)[:120], "id"),
        ("n", np.arange(120) + 5, "id"),
        ("ref", 700_000 + np.cumsum(RANDOM.integers(1, 90, 120)), "id"),
        ("subject_id", np.arange(120) // 10, "annotation"),
        ("version", 3.5, "ignored"),
        ("nothing", np.nan, "ignored"),
        (
            "comment",
            [f"a long remark, number {n}, on how this tree looked" for n in range(120)],
            "annotation",
        ),
        ("Label", RANDOM.random(120), "annotation"),
        ("cluster", COUNTS, "annotation"),
        ("Topic", COUNTS - 1, "annotation"),
        ("UMAP_1", RANDOM.random(120), "annotation"),
        ("seen", pd.date_range("2024", periods=120), "annotation"),
        ("children", COUNTS, "feature"),
        ("visits per year", COUNTS, "feature"),
        ("acid", RANDOM.random(120), "feature"),
    ],
)
def test_a_column_gets_the_role_that_an_analyst_would_give(blobs, name, values, role):
    blobs.insert(0, name, values)
    roles = {column.name: column.role for column in mapcheck.load(blobs).columns}
    assert (roles[name], roles["mass"]) == (role, "feature")


WIDE = RANDOM.normal(size=(200, 20))
MIXED = WIDE * np.geomspace(1, 1000, 20)[RANDOM.permutation(20)]
COMPONENTS = PCA().fit_transform(MIXED)


@pytest.mark.parametrize(
    ("values", "names", "scale", "metric"),
    [
        (MIXED, "f{}", "standard", "euclidean"),
        (WIDE, "f{}", "none", "euclidean"),
        (WIDE[:, :5], "f{}", "standard", "euclidean"),
        (COMPONENTS, "f{}", "none", "euclidean"),
        (MIXED[:, :4], "PC_{}", "none", "euclidean"),
        (MIXED, "emb_{}", "none", "euclidean"),
        (MIXED / np.linalg.norm(MIXED, axis=1, keepdims=True), "f{}", "none", "cosine"),
    ],
)
def test_scaling_fits_the_data(values, names, scale, metric):
    data = mapcheck.load(pd.DataFrame(values).rename(columns=names.format))
    assert (data.scale, data.metric) == (scale, metric)


def test_numbers_beside_an_embedding_describe_it():
    data = mapcheck.load(pd.DataFrame(WIDE).add_prefix("emb_").assign(words=np.arange(200) ** 2))
    assert data.annotations == ["words"]
    assert np.array_equal(data.matrix, WIDE)


def test_categories_are_offered_when_they_outnumber_the_numbers(blobs):
    answers = {f"q{n}": RANDOM.choice(["yes", "no"], 120) for n in range(3)}
    survey = blobs[["tag", "mass"]].assign(**answers, Churn=RANDOM.choice(["yes", "no"], 120))
    assert "3 columns of categories outnumber" in mapcheck.load(survey).warnings[-1]
    assert mapcheck.load(survey, categories=True).features == ["mass", *answers]
    assert mapcheck.load(survey.drop(columns="mass")).features == list(answers)


@pytest.mark.parametrize(
    ("corner", "row", "column"),
    [("gene", "g{}", "{}x"), ("", "ENSG{:011}", "{}x"), ("", "r{}", "Sample_{}")],
)
def test_genes_by_samples_are_noticed_and_turned(corner, row, column):
    frame = pd.DataFrame(WIDE).rename(index=row.format, columns=column.format)
    frame.index.name = corner or None
    assert "transpose" in mapcheck.load(frame).warnings[-1]
    turned = mapcheck.load(frame.assign(Length=np.arange(200) ** 2), transpose=True, scale="none")
    assert np.array_equal(turned.matrix, WIDE.T)
    assert (turned.ids[1], turned.features[2]) == (column.format(1), row.format(2))
    assert "'Length'" in turned.warnings[0]


def test_an_ordinary_table_gets_no_warning(blobs):
    assert mapcheck.load(blobs).warnings == ()


def test_a_name_that_ends_in_quality_is_a_measurement_like_any_other(blobs):
    scores = np.random.default_rng(0).integers(1, 30, len(blobs))
    data = mapcheck.load(blobs.assign(sleep_quality=scores, quality=scores[::-1]))
    assert ("sleep_quality" in data.features, "quality" in data.annotations) == (True, True)
    assert not Outcome.of(data, "quality").is_class


def test_0_and_1_are_a_category_beside_yes_and_no(blobs):
    flagged = blobs.assign(senior=COUNTS % 2)
    mixed = flagged.assign(partner=np.where(COUNTS > 3, "Yes", "No"))
    assert "senior" in mapcheck.load(flagged).features
    assert {"senior", "partner"} <= set(mapcheck.load(mixed).annotations)
    assert {"senior", "partner"} <= set(mapcheck.load(mixed, categories=True).features)
    # As a stored card names it.
    chosen = {"features": ["mass", "senior"], "scale": "robust", "log": True, "coding": "frequency"}
    assert np.array_equal(*(mapcheck.load(table, **chosen).matrix for table in (flagged, mixed)))


def test_a_table_of_bits_keeps_them_beside_yes_and_no():
    bits = pd.DataFrame(WIDE > 0).astype(int).add_prefix("bit")
    data = mapcheck.load(bits.assign(active=np.where(WIDE[:, 0] > 1, "yes", "no")))
    assert data.features == list(bits)
