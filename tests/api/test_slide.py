import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pptx import Presentation
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

import mapcheck
from mapcheck import InputError
from mapcheck.cli import main


@pytest.fixture
def customers():
    """One cloud, cut in three. Exactly 40%, 20% and 6% of the parts churn."""
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 3)), columns=[*"uvw"])
    table = table.sort_values("u", ignore_index=True).assign(segment=np.arange(900) // 300)
    leaves = np.arange(900) % 50 < np.repeat([20, 10, 3], 300)
    ids = [f"c{n:03}" for n in range(900)]
    return table.assign(customerID=ids, Churn=np.where(leaves, "Yes", "No"))


def audited(table, groups, **options):
    return mapcheck.audit(table, "pca", groups, stability=False, **options)


def test_cuts_through_a_cloud_are_no_clusters_but_their_rates_are_given(customers, tmp_path):
    said = audited(customers, "segment").slide(tmp_path / "a.pptx", names={0: "Newcomers"})
    title = "These 3 segments are not natural clusters, but they churn at 40%, 20% and 6%"
    assert said["title"] == title and "Look first at Newcomers" in said["advice"]

    deck = Presentation(tmp_path / "a.pptx")
    [slide] = deck.slides
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    assert slide.shapes.title.text == title
    [table] = [shape.table for shape in slide.shapes if shape.has_table]
    first = [cell.text.split("\n")[0] for cell in table.rows[1].cells]
    assert {"Newcomers", "300", "40%"} <= {*first} and len(table.rows) == 5
    names = [shape.name for shape in slide.shapes]
    assert "Name: Newcomers" in names and "No boundary: Newcomers | Segment 1" in names
    for shape in slide.shapes:
        assert 0 <= shape.left <= shape.left + shape.width <= deck.slide_width
        assert 0 <= shape.top <= shape.top + shape.height <= deck.slide_height


def test_real_groups_are_called_so_and_a_chance_difference_is_not_one(blobs, tmp_path):
    blobs["churned"] = np.random.default_rng(1).random(120) < 0.3
    said = audited(blobs, "kind", exclude=["churned"]).slide(tmp_path / "a.png")
    assert said["title"].startswith("All 3 groups are natural clusters, but they show no clear")
    assert "does not show that there is none" in said["caveat"]
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (1920, 1080)


def test_one_cloud_has_no_groups_to_act_on(customers, tmp_path):
    said = audited(customers.drop(columns="segment"), None).slide(tmp_path / "a.svg")
    assert (
        said["title"] == "The map shows one group, with no separate clusters; churn is 22% overall"
    )


@pytest.mark.parametrize(
    "spelling", [("Yes", "No"), (1, 0), (True, False), ("Churned", "Stayed"), ("y", "NO")]
)
def test_the_event_is_found_however_it_is_spelt(customers, tmp_path, spelling):
    customers["Churn"] = np.where(customers["Churn"] == "Yes", *spelling)
    said = audited(customers, "segment", features=[*"uvw"]).slide(tmp_path / "a.svg", "churn")
    assert [line["outcome"] for line in said["table"]] == pytest.approx([0.4, 0.2, 0.06, 0.22])


def test_an_amount_is_averaged_without_its_blanks_and_a_feature_is_said_to_be_one(
    customers, tmp_path
):
    customers["spend"] = (100 * customers["segment"] + customers["v"]).mask(customers["w"] > 1)
    result = audited(customers, "segment", features=[*"uvw"])
    said = result.slide(tmp_path / "a.svg", "spend")
    means = customers.groupby("segment")["spend"].mean()
    assert [line["outcome"] for line in said["table"][:3]] == pytest.approx([*means[::-1]])
    assert "spend is unknown for" in said["caveat"]
    assert "one of the measurements" in result.slide(tmp_path / "a.svg", "u")["caveat"]


def test_many_groups_are_gathered_and_every_row_is_counted_once(customers, tmp_path):
    customers["segment"] = np.arange(900) // 75
    table = audited(customers, "segment").slide(tmp_path / "a.pptx")["table"]
    assert len(table) == 9 and sum(line["size"] for line in table[:-1]) == table[-1]["size"] == 900
    assert sorted(int(name) for line in table for name in line["groups"]) == [*range(12)]


def test_names_stay_text_in_every_format(blobs, tmp_path):
    names = {"ash": "<b>&amp;", "birch": "$1 to $\\x", "cedar": "bell\x07 rung"}
    result = audited(blobs, "kind")
    for ending in ("pptx", "svg", "png"):
        result.slide(tmp_path / f"a.{ending}", names=names)
    wanted = {"<b>&amp;", "$1 to $\\x", "bell rung"}
    assert wanted <= {*ET.parse(tmp_path / "a.svg").getroot().itertext()}
    shapes = Presentation(tmp_path / "a.pptx").slides[0].shapes
    assert wanted <= {s.text_frame.paragraphs[0].text for s in shapes if s.has_text_frame}


@pytest.mark.parametrize(
    ("name", "given", "words"),
    [
        ("a.key", {}, "End it in .pptx"),
        ("nowhere/a.png", {}, "Cannot write"),
        ("a.png", {"outcome": "profit"}, "no column 'profit'"),
        ("a.png", {"outcome": "customerID"}, "900 values"),
        ("a.png", {"event": "Maybe"}, "is never 'Maybe'"),
        ("a.png", {"names": {7: "Seven"}}, "No group is called '7'"),
    ],
)
def test_bad_input_is_refused(customers, tmp_path, name, given, words):
    with pytest.raises(InputError, match=words):
        audited(customers, "segment").slide(tmp_path / name, **given)
    assert not (tmp_path / name).exists()


def test_the_command_and_the_report_say_the_same(customers, tmp_path, command):
    customers.to_csv(path := tmp_path / "customers.csv", index=False)
    given = path, "--groups", "segment", "--method", "pca"
    status, said = command("summary", *given, "--out", tmp_path / "a.svg")
    assert status == 0 and said["title"].endswith("40%, 20% and 6%")

    def report(*flags):
        words = "report", *given, "--no-stability", "--out", tmp_path / "a.html", *flags
        assert main([*map(str, words)]) == 0
        return (tmp_path / "a.html").read_text().partition("<body")[2]

    page = report()
    assert page.index(said["title"]) < page.index("<h1")
    assert "Churn" not in report("--columns", "").partition("<h1")[0]


@pytest.mark.slow
def test_telcos_segments_are_no_clusters_but_they_churn_differently(shared, tmp_path):
    table = pd.read_csv(shared / "real/Telco-Customer-Churn.csv")
    numbers = scale(mapcheck.load(table).matrix)
    table["segment"] = KMeans(3, n_init=10, random_state=0).fit_predict(numbers)
    rates = (table["Churn"] == "Yes").groupby(table["segment"]).mean().sort_values()
    title = audited(table, "segment").slide(tmp_path / "a.pptx")["title"]
    assert title.endswith(
        "not natural clusters, but they churn at {:.0%}, {:.0%} and {:.0%}".format(*rates[::-1])
    )


def test_groups_that_are_a_feature_are_not_called_natural_clusters(customers, tmp_path):
    customers["band"] = 1.0 * (customers["u"] > 0)
    result = audited(customers, "band", features=["v", "w", "band"])
    said = result.slide(tmp_path / "a.svg")
    assert said["title"].startswith("These 2 groups look distinct, but band itself went into")
    assert "tested again without band" in said["advice"]


def test_a_difference_that_the_usual_figure_would_hide_is_told(customers, tmp_path):
    turn, segment = np.arange(900) % 20, customers["segment"]
    customers["plan"] = np.select([turn < 11, turn < 11 + 3 * segment], ["Basic", "Max"], "Plus")
    customers["refund"] = np.where(turn <= 3 * segment, 10.0, 0) + 1e4 * (np.arange(900) % 150 == 0)
    result = audited(customers, "segment", features=[*"uvw"])
    assert result.slide(tmp_path / "a.svg", "plan")["title"].endswith("“Max” is 30%, 15% and 0%")
    said = result.slide(tmp_path / "a.svg", "refund")
    assert "average refund" in said["title"] and "do differ in refund" in said["caveat"]


def test_long_names_that_differ_in_the_middle_are_told_apart(customers, tmp_path):
    names = {n: f"Enterprise customers of the {n}0th region and beyond" for n in range(3)}
    said = audited(customers, "segment").slide(tmp_path / "a.pptx", names=names)
    assert f"Look first at {names[0]}:" in said["advice"]
