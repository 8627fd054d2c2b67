"""Cards: their versions, how they travel, and replay."""

import json
import shutil

import pytest

from tests.claiming import ON_REGIONS, populations, write_claim

# The quickest claim that is supported.
QUICK = {"kind": "neighbours", "method": "pca", "external": "spend", "nuisance": "site"}


@pytest.fixture
def claim(tmp_path):
    frame = populations()
    frame[["f2", "f3", "f4"]] /= 50
    frame["f2"] += frame["f1"]
    return write_claim(tmp_path, frame, **QUICK)


@pytest.fixture
def card(command, claim, tmp_path):
    assert command("check", claim, "--out", tmp_path / "card.json")[0] == 0
    return tmp_path / "card.json"


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """Moves to a colleague's machine."""

    def elsewhere():
        monkeypatch.setenv("MAPCHECK_HOME", str(tmp_path / "their home"))
        (tmp_path / "theirs").mkdir()
        return tmp_path / "theirs"

    return elsewhere


def test_a_card_holds_what_a_replay_needs(card):
    text = card.read_text()
    record = json.loads(text)
    assert (record["format"], record["data"]["files"][0]["path"]) == (6, "cases.csv")
    assert len(record["maps"]["pca"]["x"]) == record["data"]["rows"] == 160
    assert {"numpy", "umap-learn"} <= record["libraries"].keys()
    assert all(c["picture"] and c["threshold"] is not None for c in record["checks"])
    assert "No projection can show" in record["cannot_show"]
    assert "proven" not in text.lower()
    assert str(card.parent) not in text


def test_a_change_makes_a_version_and_earlier_attempts_stay(command, claim):
    first = command("check", claim)[1]["card"]
    assert command("check", claim)[1]["card"] == first
    claim.write_text(claim.read_text() + "[thresholds]\nsharing = 0.99\n")
    assert command("check", claim)[1]["card"] == first[:-1] + "2"
    listed = [(one["card"][-1], one["outcome"]) for one in command("cards")[1]["cards"]]
    assert listed == [("2", "narrowed"), ("1", "supported")]


def test_a_replay_is_alike_and_says_what_differs(command, card):
    status, found = command("replay", card)
    assert (status, found["alike"], found["differences"]) == (0, True, [])
    record = json.loads(card.read_text())
    record["checks"][0]["value"] -= 0.005
    card.write_text(json.dumps(record))
    assert command("replay", card)[0] == 0
    record["checks"][0]["value"] -= 0.1
    card.write_text(json.dumps({**record, "outcome": "rejected"}))
    assert "has been altered" in command("replay", card)[1]
    record["checks"][0]["status"] = "failed"
    card.write_text(json.dumps({**record, "outcome": "rejected"}))
    status, found = command("replay", card)
    assert status == 1
    assert [line.split()[0] for line in found["differences"]] == ["The", "trustworthiness:"]


def test_a_replay_notices_that_the_file_has_changed(command, card):
    data = card.with_name("cases.csv")
    data.write_text("".join(data.read_text().splitlines(keepends=True)[:-1]))
    status, found = command("replay", card)
    assert (status, found["differences"][0]) == (1, "The data has changed: 159 rows, from 160.")


def test_a_card_travels_with_its_data_or_asks_for_it(command, card, elsewhere):
    name, whole = command("cards")[1]["cards"][0]["card"], card.with_name("whole.json")
    assert command("cards", "export", name, "--with-data", "--out", whole)[0] == 0
    theirs = elsewhere()
    for file in (card, whole):
        shutil.copy(file, theirs)
    for words in (["replay"], ["cards", "import"]):
        status, complaint = command(*words, theirs / "card.json")
        assert (status, "cases.csv" in complaint) == (2, True)
    for _ in range(2):
        assert command("cards", "import", theirs / "whole.json")[1]["cards"][0]["card"] == name
    assert len(command("cards")[1]["cards"]) == 1
    assert command("replay", name)[1]["alike"]


def test_new_data_is_grouped_by_a_rule_where_the_groups_were_rows(command, tmp_path):
    frame = populations()
    ids = {name: rows["case_id"].tolist() for name, rows in frame.groupby("region")}
    table = "[groups]\n" + "\n".join(f"{name} = {json.dumps(rows)}" for name, rows in ids.items())
    claim = write_claim(tmp_path, frame, table, **{**ON_REGIONS, "groups": None})
    assert command("check", claim, "--out", tmp_path / "card.json")[0] == 0
    populations(seed=1, step=0).drop(columns="region").to_csv(tmp_path / "new.csv", index=False)
    status, found = command("replay", tmp_path / "card.json", "--data", tmp_path / "new.csv")
    assert (status, found["outcome"]) == (1, "narrowed")
    assert [c["name"] for c in found["checks"] if c["status"] == "failed"] == ["spend"]


def test_a_test_on_new_data_follows_its_card_in_any_workspace(command, card, elsewhere):
    populations(seed=1).to_csv(new := elsewhere() / "new.csv", index=False)
    assert command("replay", card, "--data", new)[1]["card"].endswith(".2")
    assert command("cards", "import", card)[1]["cards"][0]["card"].endswith(".1")


def test_new_data_must_have_the_features(command, card):
    populations(seed=1).drop(columns="f3").to_csv(card.with_name("new.csv"), index=False)
    status, complaint = command("replay", card, "--data", card.with_name("new.csv"))
    assert (status, "f3" in complaint) == (2, True)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text.replace("external", "externl"), "Did you mean external?"),
        (lambda text: text.replace('"spend"', '"spent"'), "spent"),
        (lambda text: text.replace("neighbours", "islands"), "kind"),
        (lambda text: text.replace('"', "“"), "straight quotes"),
        (lambda text: text.replace("cases.csv", "gone.csv"), "gone.csv"),
        (lambda text: text + "k = 500", "500"),
        (lambda text: text + "effect = 1", "under [thresholds]"),
        (lambda text: text.partition("\n")[2], "lacks statement"),
    ],
)
def test_a_faulty_claim_names_its_fault_and_keeps_no_card(command, claim, edit, cause):
    claim.write_text(edit(claim.read_text()))
    status, complaint = command("check", claim)
    assert (status, cause in complaint, complaint.count("\n")) == (2, True, 1)
    assert command("cards")[1] == {"cards": []}


def test_a_claim_as_people_type_it(command, claim):
    text = claim.read_text().replace("neighbours", "Neighbors").replace("spend", "SPEND")
    claim.write_text(text.replace("\n", "\r\n"), "utf-8-sig", newline="")
    assert command("check", claim)[0] == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[1]", "is no card"), ('{"format": 7}', "newer"), ('{"format": 1}', "damaged")],
)
def test_what_is_no_card_is_refused(command, tmp_path, text, cause):
    (tmp_path / "card.json").write_text(text)
    status, complaint = command("replay", tmp_path / "card.json")
    assert (status, cause in complaint) == (2, True)
