"""What a released version has stored must open whole. The numbered folders are never edited."""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.opening import open_view
from mapcheck.cli import main
from mapcheck.components.claims.card_view import card_view
from mapcheck.components.common.theme import LIGHT
from mapcheck.components.report.markup import markup
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.data_sources import hash_of
from mapcheck.compute.storage.view_sets import view_sets

FIRST = Path(__file__).with_name("1")


@pytest.fixture
def runtime(tmp_path):
    shutil.copytree(FIRST / "workspace", tmp_path / "workspace")
    return Runtime(tmp_path)


def test_a_link_of_format_1_opens_its_data_selection_and_saved_views(runtime):
    link = dict(parse_qsl((FIRST / "link.txt").read_text().strip()))
    opened = open_view(runtime, link)
    view, reference = opened.view, opened.reference
    assert (opened.problems, opened.selected.tolist()) == ([], [*range(0, 80, 2)])
    assert (view.perplexity, view.k, view.overlay, view.tab) == (12, 7, "both", "islands")
    assert (reference.scale, reference.metric, reference.ids[3]) == (
        "robust",
        "manhattan",
        "c0-003",
    )
    table = reference.dataset.table
    assert (table["spend"].isna().sum(), str(table["opened"][1].date())) == (1, "2026-01-02")
    assert reference.dataset.files[0].path.read_text().startswith("case_id,f0,")
    assert [saved["note"] for saved in runtime.workspace.deck(view.deck)] == ["The north"]


def test_a_stored_card_of_format_1_is_drawn_and_finds_its_data(runtime):
    cards = Cards(runtime.workspace)
    [heading] = cards.headings()
    card = cards.card(heading.name)
    assert hash_of(runtime.dataset(card.data.dataset)) == card.data.hash
    text = markup(card_view(card, LIGHT))
    assert all(part in text for part in ("supported", "Price the regions apart", "north (40 rows)"))
    assert text.count("<svg") == 1 + len(card.checks)


@pytest.mark.parametrize("folder", ["1", "2", "3", "4", "5", "6"])
def test_an_exported_card_imports_and_replays_alike(folder, capsys):
    card = str(FIRST.with_name(folder) / "card.json")
    assert main(["cards", "import", card]) == 0
    assert main(["replay", card]) == 0
    assert ("The method has changed" in capsys.readouterr().out) == (folder == "1")


def test_a_workspace_of_format_2_keeps_its_recipe_and_its_join(tmp_path):
    shutil.copytree(FIRST.with_name("4") / "workspace", tmp_path / "workspace")
    runtime = Runtime(tmp_path)
    [entry] = runtime.workspace.datasets()
    reference = open_view(runtime, {"data": entry.id}).reference
    assert (reference.recipe.name, reference.matrix.shape) == ("counts", (60, 24))
    assert reference.annotations == ["row total", "kind"]
    assert reference.dataset.about.joinings[0].on == ("cell=barcode",)


def test_a_workspace_of_format_3_keeps_its_pictures(tmp_path):
    shutil.copytree(FIRST.with_name("5") / "workspace", tmp_path / "workspace")
    runtime = Runtime(tmp_path)
    [entry] = runtime.workspace.datasets()
    dataset = open_view(runtime, {"data": entry.id}).reference.dataset
    shown = {name: one.image(4, 32) for name, one in dataset.pictures.items()}
    assert {name: (image.size, image.getpixel((1, 0))) for name, image in shown.items()} == {
        "photo": ((12, 9), 4),
        "scan": ((5, 4), 81),
    }
    assert dataset.vectors["scan"].values.dtype == float


def test_a_workspace_keeps_its_withdrawals_and_its_sets_of_views(tmp_path):
    shutil.copytree(FIRST.with_name("6") / "workspace", tmp_path / "workspace")
    workspace = Runtime(tmp_path).workspace
    [heading], [views] = Cards(workspace).headings(), view_sets(workspace)
    assert (heading.problem, heading.withdrawn.reason) == ("", "The wrong column")
    assert (views.title, workspace.deck(views.deck)[0]["note"]) == ("Monday", "Close")


@pytest.mark.slow
def test_a_program_for_the_first_release_still_runs(tmp_path):
    script = Path(__file__).with_name("released_script.py")
    out = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    assert out.splitlines()[-1] == "passed"
