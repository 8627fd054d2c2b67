"""Installs from the checkout, as users make them. They need the package index."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.notebooks import run_example
from tests.serving import serving

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
NOTEBOOKS = "nbclient", "ipykernel"


def run(*words, cwd=None):
    done = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
    return done.stdout


@pytest.fixture
def source(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    return shutil.copytree(ROOT, tmp_path / "source", ignore=unwanted)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_installs_and_runs_outside_the_checkout(tmp_path, source, route):
    if route == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, source, cwd=tmp_path)
        [package] = tmp_path.glob("*.whl")
    else:
        run("git", "init", cwd=source)
        run("git", "add", ".", cwd=source)
        run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "test", cwd=source)
        package = f"git+{source.as_uri()}"
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, package)

    def files(folder):
        return {
            p.relative_to(folder) for p in folder.rglob("*") if p.is_file() and p.suffix != ".pyc"
        }

    for folder in ("app", "assets", "components", "compute"):
        assert files(site / "mapcheck" / folder) == files(source / folder)
    # Run from `site`, which so comes ahead of the development install.
    with serving(tmp_path, cwd=site) as (_, url), urlopen(f"{url}assets/base.css") as answer:
        assert b"--accent" in answer.read()


WRITE_AN_H5AD = """
import mapcheck, scanpy
cells = scanpy.datasets.pbmc68k_reduced()
before = mapcheck.fidelity(mapcheck.load(cells), cells.obsm["X_umap"]).trustworthiness[14]
cells.obs["donor"] = [f"donor {row % 3}" for row in range(len(cells))]
cells.write("cells.h5ad")
print(before)
"""


def test_a_plain_install_beside_scanpy_changes_nothing_of_its_and_works(tmp_path, source):
    """With the oldest pandas that we support, where Python is old enough to have wheels for it."""
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"

    def install(*packages):
        run(python, "-m", "pip", "install", "--no-compile", *packages)
        listed = json.loads(run(python, "-m", "pip", "list", "--format", "json"))
        return {package["name"]: package["version"] for package in listed}

    before = install("scanpy", *["pandas==2.2.*"] * (sys.version_info < (3, 12)))
    after = install(source, "pytest", "hypothesis", "xlsxwriter", "pytest-xdist", *NOTEBOOKS)
    theirs = "anndata", "pandas", "scanpy"
    assert [after[name] for name in theirs] == [before[name] for name in theirs]
    assert "pacmap" not in after

    in_memory = float(run(python, "-c", WRITE_AN_H5AD, cwd=tmp_path))
    score = python, "-m", "mapcheck", "score", tmp_path / "cells.h5ad", "--map", "obsm/X_umap"
    [own] = json.loads(run(*score, "--json"))["maps"]
    assert own["trustworthiness"] == pytest.approx(in_memory, abs=1e-6)

    refused = subprocess.run([*score, "--method", "pacmap"], capture_output=True, text=True)
    assert (refused.returncode, "mapcheck[pacmap]" in refused.stderr) == (2, True)

    shown, figures = run_example("single_cell", python, tmp_path)
    assert figures == 5 and (tmp_path / "pbmc_checked.h5ad").exists()
    for words in ("of 15 neighbours", "mapcheck_verdict", "cannot be told apart", "Rejected"):
        assert words in shown

    on_tables = "compute/data", "compute/storage", "components", "api/cli/test_own_maps.py"
    tests = [ROOT / "tests" / name for name in on_tables]
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "not rerun", *tests, cwd=ROOT)
