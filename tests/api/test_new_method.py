"""A method that is only written and registered reaches the commands, the page and cards."""

import subprocess
import sys

import pytest

from tests.claiming import populations, write_claim

PROGRAM = """
import json, sys
from typing import Annotated, ClassVar

from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.parameters import Slider
from mapcheck.compute.maps.registry import METHODS

class Columns(Method):
    name: ClassVar[str] = "columns"
    label: ClassVar[str] = "Two columns"
    second: Annotated[int, Slider("Which goes up", stops=(1, 2, 3))] = 1

    def fit(self, given):
        return given.matrix[:, [0, self.second]]

METHODS["columns"] = Columns

import mapcheck
from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.opening import open_view
from mapcheck.cli import main

data = mapcheck.load("cases.csv", scale="none", exclude="spend")
expected = mapcheck.fidelity(data, data.matrix[:, [0, 3]]).overlap[14]
main(["score", "cases.csv", "--scale", "none", "--exclude", "spend", "--method", "columns",
      "--second", "3", "--out", "rows.csv"])
print("expected", f"{expected:.4f}")
main(["check", "claim.toml", "--out", "card.json"])
assert json.load(open("card.json"))["map"]["method"] == {"name": "columns", "second": 2}
assert main(["replay", "card.json"]) == 0
opened = open_view(Runtime(), {"data": "wine", "panels": "columns pca", "second": "3"})
assert opened.view.shown_maps(opened.reference)["columns"].method.second == 3
assert opened.ranges["second"] == (1, 3)
assert {"second", "map-columns"} <= set(create_app().layout)
"""


@pytest.mark.slow
def test_a_toy_method_needs_no_other_change(tmp_path):
    write_claim(tmp_path, populations(), kind="neighbours", method="columns", second=2)
    out = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, text=True)
    lines = {line.split()[0]: line.split() for line in out.splitlines() if line.strip()}
    assert lines["columns"][4] == lines["expected"][1]
