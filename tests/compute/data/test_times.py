import anndata
import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import mapcheck
from mapcheck import InputError
from mapcheck.components.common.colouring import colour_by, colour_by_name
from mapcheck.components.common.theme import LIGHT
from mapcheck.compute.claims.claim import Claim
from mapcheck.compute.claims.group_rules import meeting
from mapcheck.compute.claims.membership import members_of
from mapcheck.compute.data.columns.times import times_in
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.evidence.explain.outcomes import times_of
from mapcheck.compute.storage.workspace import Workspace

IN_ORDER = """
2023-11 | 2023-12 | 2024-01 | 2024-10
11/2023 | 1/2024 | 02/2024
2023M12 | 2024M01 | 2024M2
Nov 2023 | December 2023 | Jan. 2024 | Sept 2024
Nov-23 | Dec-23 | Jan-24 | Feb-24
Dec '23 | Jan '25
Jan 5 | Jan 20 | Feb 3
Feb | Apr | September | Dec
Mon | Tues | Friday
Q3 2023 | Q4 2023 | Q1 2024
2023Q4 | 2024-Q1 | 2024 q2
4Q23 | 1Q24 | 2Q2024
Q4'23 | Q1-24 | FY24 Q3
4th quarter 2023 | Quarter 1 2024
H2 2023 | H1 2024
Fall 2023 | Spring 2024 | Summer 2024
Spring 2023 | Winter 2024
Winter 2023 | Winter 2024
Fall 2023 | Winter 2023-24 | Spring 2024 | Winter 2024/2025
2023-W52 | 2023-W53 | 2024-W01 | 2024W10
Week 52, 2023 | Week 1, 2024
30.12.2023 | 02.01.2024 | 2024-02-01 | 3 Mar 2024
01/02/2023 | 01/02/2024
0 | 45s | 30min | 6h | 1d | 36 hours | 3d | 2w | 1mo | 1y
baseline | Day 3 | week 1 | day 10 | Month 2
Screening | Day 1 | Week 2 | Month 3
Screening | Day -1 | Baseline | Week 12 | Follow-up week 16 | End of study
screening | day-1 | day-7
Screening | Baseline | End of treatment | Follow-up | EOS
day -7 | day -1 | day 0 | day 2
day-1 | day-2 | day-10
-1h30min | -1h | 0.5h | 1h15min | 2h
2h pre | 1h pre | 1h post
30m | 1h | 2d
2w | 3m | 1y
6hpf | 24hpf | 2dpf
LPS_6h_rep2 | ctrl_1d_rep1
0-6h | 6-12h | 1-2d
C1D8 | C1D15 | C2D1
Week 1 Day 5 | Week 2 Day 1
Day 1 20:00 | Day 2 08:00
E9.5 | E18.5 | P0 | P7 | adult
12:30 AM | 9:53 AM | 12:20 PM | 1 pm
08:00 | 9:30 | 13:05:10
T1 | T2 | T10
2 | 16 | 32 ICM | 64 PE
run 5 step 2 | run 5 step 10
Stage II | Stage IV | Stage IX
"""


@pytest.mark.parametrize("line", IN_ORDER.strip().splitlines())
def test_labels_are_read_in_their_true_order(line):
    assert (np.diff(times_in(line.split(" | ")[::-1])) < 0).all()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("01/02/2024 | 02/01/2024", "could be before or after"),
        ("3m | 7d", "could be before or after"),
        ("Jan-24 | Feb-12", "could be before or after"),
        ("Nov | Dec | Jan | Feb", "from 'Nov' over the end of a year to 'Jan'"),
        ("22:00 | 23:30 | 01:00", "over the end of a day"),
        ("control | 6h", "'control' holds no number"),
        ("6 Std | 3 Tage", "count different things"),
        ("pre 2 | post 1", "count different things"),
        ("Fall 2023 | Winter 2024 | Spring 2024", "'Winter 2024' could be .* Winter 2023-24"),
        ("Day 1 | Month 6 | EOT", "'Month 6' could be before or after 'EOT'. Add the visit's"),
        ("Baseline | Week 4 | Follow-up", "before or after 'Follow-up'"),
        ("plate 1 well 2 | plate 2 well 1", "several numbers"),
    ],
)
def test_labels_whose_order_is_in_doubt_are_refused(blobs, line, cause):
    data = mapcheck.load(blobs.assign(when=np.resize(line.split(" | "), 120)))
    with pytest.raises(InputError, match=f"'when' gives no order in time: .*{cause}"):
        times_of(data, "when")


STAGES = ["seed", "sprout", "bloom"]


@pytest.fixture
def staged(blobs):
    stage = pd.Categorical(np.repeat(STAGES, 40), STAGES, ordered=True)
    return blobs.assign(stage=stage)


def trajectory(**fields):
    return Claim(statement="It grows", kind="trajectory", **fields)


@pytest.mark.parametrize("route", ["frame", "join", "parquet", "h5ad", "workspace"])
def test_an_ordered_category_keeps_its_order(staged, tmp_path, route):
    source, meta = staged, None
    if route == "join":
        source, meta = staged.drop(columns="stage"), staged[["tag", "stage"]][::-1]
    elif route == "parquet":
        staged.to_parquet(source := tmp_path / "plants.parquet")
    elif route == "h5ad":
        stage = staged["stage"].cat.rename_categories(pd.Index(STAGES, dtype=object))
        obs = pd.DataFrame({"stage": stage}).set_axis(pd.Index(staged["tag"], dtype=object))
        var = pd.DataFrame(index=pd.Index([*"abcd"], dtype=object))
        cells = anndata.AnnData(staged.select_dtypes("number").to_numpy(), obs, var)
        cells.write_h5ad(source := tmp_path / "plants.h5ad")
    data = mapcheck.load(source, meta=meta)
    if route == "workspace":
        workspace = Workspace(tmp_path)
        data = build_reference(workspace.dataset(workspace.save_dataset(data.dataset)))
    assert times_of(data, "stage").tolist() == np.repeat([0, 1, 2], 40).tolist()
    assert list(colour_by_name(data, "stage", LIGHT).labels.values())[:3] == STAGES
    assert list(members_of(data, trajectory(groups="stage"))) == STAGES
    assert meeting(data, "stage < Bloom").tolist() == [True] * 80 + [False] * 40


def test_an_ordered_category_is_numbered_in_its_order(staged):
    data = mapcheck.load(staged, features=["stage", "mass"], coding="ordinal", scale="none")
    assert data.matrix[::40, data.features.index("stage")].tolist() == [0, 1, 2]


def test_times_are_in_order_in_legends_claims_and_rules(blobs):
    times = ["30min", "6h", "1d"]
    data = mapcheck.load(blobs.assign(when=np.repeat(times, 40)))
    assert list(colour_by_name(data, "when", LIGHT).labels.values())[:3] == times
    assert list(members_of(data, trajectory(groups="when"))) == times
    assert meeting(data, "when > 2h").sum() == 80
    months = pd.Series(pd.date_range("2020-01", periods=61, freq="MS").strftime("%b %Y"))
    many = colour_by(months, LIGHT)
    assert many.ticks == ["Jan 2020", "Jul 2022", "Jan 2025"]
    assert (np.diff(many.codes) > 0).all()
    assert not colour_by(pd.Series([f"D{n}" for n in range(61)]), LIGHT).ticks


@pytest.mark.parametrize("values", [("ash", "ash"), ("ash", "birch", "ASH")])
def test_a_trajectory_from_a_value_to_itself_is_refused(blobs, values):
    with pytest.raises(InputError, match="from 'ash' to 'ash' goes nowhere"):
        members_of(mapcheck.load(blobs), trajectory(groups="kind", values=values))


@pytest.mark.parametrize("name", ["month", "quarter", "ym", "timepoint", "eu_date", "long_date"])
def test_every_spelling_in_an_outside_file_agrees_with_its_dates(shared, name):
    data = mapcheck.load(shared / "inputs/line_dates.csv")
    assert spearmanr(times_of(data, name), times_of(data, "date")).statistic > 0.975
