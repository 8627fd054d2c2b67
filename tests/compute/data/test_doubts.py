"""What is said before any map: a long table, a map with no data, and content that is set aside."""

import json

import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck.cli import main

RANDOM = np.random.default_rng(0)
WIDE = pd.DataFrame(RANDOM.normal(size=(30, 8)).round(3), columns=list("abcdefgh"))
KIND = np.arange(90) % 3
COORDS = RANDOM.normal(size=(90, 2)) + 20 * np.eye(3)[KIND, :2]


@pytest.mark.parametrize("ids", [[f"s{n}" for n in range(30)], range(100, 130)])
@pytest.mark.parametrize(
    "order", [["patient", "arm", "assay", "level"], ["assay", "level", "patient", "arm"]]
)
def test_a_long_table_is_said_to_be_one_and_can_be_pivoted(ids, order):
    wide = WIDE.assign(patient=ids, arm=["drug", "placebo"] * 15)
    long = wide.melt(["patient", "arm"], var_name="assay", value_name="level")[order]
    assert "(--pivot patient,assay,level)" in mapcheck.load(long).warnings[0]
    data = mapcheck.load(long, pivot="Patient, assay, level", scale="none")
    assert (data.features, data.annotations, data.doubts) == (list(WIDE), ["arm"], ())
    assert (data.matrix == WIDE.to_numpy()).all()
    assert data.ids == list(map(str, ids))


def test_a_row_may_be_named_by_two_columns_and_a_feature_may_have_numbers_of_its_own():
    wide = WIDE.assign(patient=np.repeat(list("ABCDEFGHIJ"), 3), visit=["v1", "v2", "v3"] * 10)
    long = wide.melt(["patient", "visit"], var_name="analyte", value_name="NPX")
    long["LOD"] = long["analyte"].map(ord) / 7
    assert "(--pivot patient,visit,analyte,NPX)" in mapcheck.load(long).warnings[0]
    data = mapcheck.load(long, pivot="patient,visit,analyte,NPX", scale="none")
    assert (data.matrix == WIDE.to_numpy()).all()
    assert data.annotations == ["patient", "visit"]


def test_pairs_that_a_table_of_counts_leaves_out_are_zero_and_repeats_are_averaged():
    long = pd.DataFrame(
        {"cell": list("aabbccddeea"), "gene": list("xyxzyzxyxzx"), "n": range(1, 12)}
    )
    data = mapcheck.load(long, pivot=["cell", "gene", "n"], scale="none")
    assert data.matrix[:2].tolist() == [[6, 2, 0], [3, 0, 4]]
    with pytest.raises(mapcheck.InputError, match="must hold numbers"):
        mapcheck.load(long, pivot="n,cell,gene")


def test_ordinary_tables_raise_no_doubt(blobs):
    panel = pd.MultiIndex.from_product([range(2000, 2010), list("abc")], names=["year", "firm"])
    for frame in (blobs, blobs[["kind", "mass"]], WIDE.set_axis(panel).reset_index()):
        assert mapcheck.load(frame).doubts == ()


@pytest.mark.parametrize(
    ("axes", "beside", "flags"),
    [
        (["UMAP_1", "UMAP_2"], {}, []),
        (["tsne x", "tsne y"], {"sex": ["f", "m"] * 45}, ["--map", "tsne x,tsne y"]),
        (["across", "up"], {}, ["--map", "across,up"]),
        (
            ["umap_1", "umap_2"],
            {"nCount_RNA": COORDS[::-1, 0], "age": COORDS[::-1, 1], "RNA_snn_res.0.5": KIND},
            [],
        ),
    ],
)
def test_a_map_with_no_data_opens_and_gets_no_verdict(axes, beside, flags, tmp_path, capsys):
    frame = pd.DataFrame(COORDS, columns=axes).assign(cluster=KIND, **beside)
    frame.to_csv(path := tmp_path / "map.csv", index=False)
    main(["islands", str(path), *flags, "--groups", "cluster", "--no-stability", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert found["summary"].startswith("This map cannot be checked.")
    assert "Bring the features" in found["warnings"][0]
    assert {one["boundary"] for one in (*found["islands"], *found["pairs"])} == {"unknown"}
    assert found["reference"]["map"] == axes


def test_a_map_with_nothing_beside_it_is_shown():
    data = mapcheck.load(pd.DataFrame(COORDS, columns=["UMAP_1", "UMAP_2"]))
    assert (data.own_map == COORDS).all()
    assert "cannot be checked" in data.warnings[0]


def test_no_claim_is_tested_on_a_map_alone(tmp_path, capsys):
    frame = pd.DataFrame(COORDS, columns=["UMAP1", "UMAP2"]).assign(cluster=KIND)
    assert mapcheck.boundary(mapcheck.load(frame), KIND == 0, KIND == 1).kind == "unknown"
    frame.to_csv(tmp_path / "map.csv", index=False)
    claim = 'statement = "Real"\nkind = "clusters"\ndata = "map.csv"\ngroups = "cluster"'
    (tmp_path / "claim.toml").write_text(claim)
    assert main(["check", str(tmp_path / "claim.toml")]) == 2
    assert "cannot be checked" in capsys.readouterr().err


def test_a_map_beside_other_numbers_is_judged_but_doubted_if_they_are_few():
    frame = pd.DataFrame(COORDS, columns=["UMAP_1", "UMAP_2"])
    few = mapcheck.load(frame.assign(age=COORDS[::-1, 0]))
    assert few.warnings[0].startswith("Your map is checked against only 'age'.")
    shares = pd.DataFrame(RANDOM.random((90, 4))).add_prefix("pct change ")
    assert mapcheck.load(frame.join(shares)).doubts == ()


def test_data_in_two_dimensions_is_still_judged():
    data = mapcheck.load(pd.DataFrame(COORDS, columns=["x", "y"]))
    assert mapcheck.boundary(data, KIND == 0, KIND == 1).kind == "gap"


def test_text_that_outweighs_the_numbers_is_said_first(blobs_csv, blobs, capsys):
    prose = [f"Review {n}. " + "It does what it says. " * 9 for n in range(120)]
    blobs[["length", "width"]].assign(review=prose).to_csv(blobs_csv, index=False)
    main(["score", str(blobs_csv), "--method", "pca"])
    assert "warning: Most of this file is text" in capsys.readouterr().out.splitlines()[1]


def test_losing_most_rows_is_said_first(blobs):
    blobs.loc[30:, "mass"] = np.nan
    assert mapcheck.load(blobs, missing="drop").warnings[0].startswith("Most rows are left out: 90")


def test_groups_that_leave_most_rows_out_say_so_first(blobs):
    labels = blobs["kind"].where(np.arange(120) % 3 == 0)
    summary = mapcheck.islands(mapcheck.load(blobs), labels, stability=False).summary
    assert summary.startswith("Most rows are in no group: this is about only 40 of the 120.")


@pytest.mark.parametrize("replicates", [1, 3])
def test_replicates_and_a_deviation_do_not_hide_a_long_table(replicates):
    long = WIDE.assign(Sample=range(100, 130)).melt("Sample", var_name="Target", value_name="Cq")
    long = pd.concat([long] * replicates, ignore_index=True)
    long = long.assign(Cq=long["Cq"] + RANDOM.random(len(long)), Cq_SD=RANDOM.random(len(long)))
    assert "(--pivot Sample,Target,Cq)" in mapcheck.load(long).doubts[0]


@pytest.mark.parametrize("axes", [("x", "y"), ("X Coordinate", "Y Coordinate")])
def test_x_and_y_alone_may_be_a_map(axes):
    frame = pd.DataFrame(COORDS, columns=axes)
    assert "checked here against itself" in mapcheck.load(frame).doubts[0]
    assert mapcheck.load(frame, features=axes).doubts == ()
    assert mapcheck.load(frame.assign(z=RANDOM.random(90))).doubts == ()
