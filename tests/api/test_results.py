"""What every result can do: print, show in a notebook, become a table, and be drawn."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import mapcheck
from mapcheck import stability, structure

NAME = r"<b>$\oak$ & co"
RESULTS = {
    "load": lambda data: data,
    "project": lambda data: mapcheck.project(data, "pca"),
    "fidelity": lambda data: mapcheck.fidelity(data, mapcheck.project(data, "pca")),
    "boundary": lambda data: mapcheck.boundary(data, range(40), range(40, 80)),
    "islands": lambda data: mapcheck.islands(data, "kind", stability=False),
    "audit": lambda data: mapcheck.audit(data, "pca", "kind", stability=False),
    "check": lambda data: mapcheck.check(data, NAME, groups="kind", map="pca"),
    "labels": lambda data: mapcheck.labels(data, "kind"),
    "dimension": mapcheck.intrinsic_dimension,
    "atlas": lambda data: stability.atlas(data, "tsne", "seed"),
    "surface": lambda data: stability.surface(data, "tsne"),
    "instability": lambda data: stability.instability(data, "tsne"),
    "nulls": lambda data: stability.nulls(data, "tsne"),
    "line_up": lambda data: stability.line_up(data, "tsne"),
    "reduction": lambda data: stability.reduction(data, "kind", "tsne"),
    "distances": lambda data: structure.distances(data, "pca", "tsne"),
    "density": lambda data: structure.density(data, "pca", "tsne"),
    "components": structure.components,
    "affinities": lambda data: structure.affinities(data, "pca"),
    "topology": lambda data: structure.topology(data, "pca"),
    "trajectory": lambda data: structure.trajectory(data, 0, 20),
}


@pytest.fixture
def data(blobs):
    return mapcheck.load(blobs.replace("ash", NAME).rename(columns={"mass": NAME}))


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_prints_shows_tabulates_and_draws(data, name, tmp_path):
    result = RESULTS[name](data)
    assert 20 < len(repr(result)) < 330
    assert str(result) == repr(result)

    page = ElementTree.fromstring(result._repr_html_())
    assert len(page.findall(".//b")) == 1
    table = result.to_frame()
    assert isinstance(table, pd.DataFrame)
    assert len(table)

    figure = Figure(layout="constrained")
    left, right = figure.subplots(1, 2)
    assert result.plot(ax=right) is right
    assert not left.has_data()
    assert any(ax.has_data() for ax in (right, *right.child_axes))
    for kind in ("pdf", "svg"):
        figure.savefig(tmp_path / f"figure.{kind}")


def test_names_stay_as_they_are_in_a_figure_and_in_a_notebook(data):
    found = RESULTS["audit"](data)
    assert NAME in "".join(ElementTree.fromstring(found._repr_html_()).itertext())
    figure = Figure()
    found.plot(figure.subplots())
    named = [text for text in figure.findobj(Text) if NAME in text.get_text()]
    assert named
    assert not any(text.get_parse_math() for text in named)


def test_errors_are_drawn_on_the_rows_that_have_them(data):
    found = RESULTS["audit"](data)
    for overlay in ("false", "missing"):
        [dots] = found.plot(Figure().subplots(), overlay).collections
        worst = found.coords[found.to_frame("rows")[f"{overlay}_penalty"].argmax()]
        assert np.asarray(dots.get_offsets())[dots.get_array().argmax()] == pytest.approx(worst)
