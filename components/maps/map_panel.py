"""One map's card: picture, progress, scores and its own controls.

Every method has a panel, and there are some for the user's maps. Those not on show are hidden.
"""

from collections.abc import Mapping
from typing import Any

from dash import html

from mapcheck.components.common import study_parts
from mapcheck.components.common.controls import field, slider, switch
from mapcheck.components.common.elements import Element, element, select
from mapcheck.components.common.legend import data
from mapcheck.components.common.map_figure import about_map, map_holder
from mapcheck.components.common.theme import in_either_theme
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.map_spec import OWN, MapSpec
from mapcheck.compute.maps.parameters import Parameter, Slider, Switch
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.maps.registry import DEFAULT_METHODS, METHODS, settings_of
from mapcheck.compute.neighbours.metrics import MetricName, metric_named

# More would be too small to read.
MOST_PANELS = 6
OWN_PANELS = (OWN, *(f"{OWN}-{number}" for number in range(2, MOST_PANELS + 1)))
_AXES = {"": "x and y", "xz": "x and z", "yz": "y and z"}


def all_panels() -> list[str]:
    return [*OWN_PANELS, *METHODS]


def map_panel(panel: str) -> html.Div:
    """Empty but for a method's controls, which Dash's callbacks need from the start."""
    own = settings_of(panel)
    retry = html.Button("Try again", className="button retry", **data(run="retry"))
    status = html.Div([html.Div(id=f"status-{panel}"), retry], className="status", role="status")
    layers = [map_holder(panel), html.Div(className="frames")]
    is_usual = panel in DEFAULT_METHODS
    card = html.Section(
        [
            html.Div(
                [html.Div(id=f"heading-{panel}"), *_switches(panel, own)], className="heading"
            ),
            html.Div([*layers, status], className="map", **data(map=panel)),
            html.Div(id=f"scores-{panel}", className="scores"),
            html.Div(_settings(panel, own), className="settings"),
        ],
        id=f"panel-{panel}",
        className=panel_class(Status("waiting") if is_usual else None, False),
    )
    return html.Div(card, id=f"place-{panel}", className="place" if is_usual else "place absent")


def _settings(panel: str, own: Mapping[str, Parameter]) -> list[Any]:
    if panel == PCA.name:
        return [html.Div(id="variance")]
    if panel in OWN_PANELS:
        return [html.Div(id=f"source-{panel}", className="source")]
    sliders = [
        slider(name, one.control.help, one.control.step, label=one.name)
        for name, one in own.items()
        if isinstance(one.control, Slider)
    ]
    caution = html.P("Sizes and gaps are not measurements.", className="hint")
    return sliders if sliders[1:] else [*sliders, caution]


def _switches(panel: str, own: Mapping[str, Parameter]) -> list[html.Details]:
    """One step away, under the name of the variant that they make."""
    switches = [
        field(one.name, switch(name, one.control.labels), one.control.help)
        for name, one in own.items()
        if isinstance(one.control, Switch)
    ]
    summary = html.Summary(id=f"variant-{panel}", title="How this map is fitted")
    return (
        [html.Details([summary, html.Div(switches)], className="variant fold")] if switches else []
    )


def place(spec: MapSpec | None, enlarged: str, only: str) -> dict[str, Any]:
    """The properties of a panel's place. `only` counts only during a presentation."""
    if spec is None:
        return {"className": "place absent"}
    looks = {
        "place": True,
        "set-aside": enlarged not in ("", spec.name),
        "not-presented": only not in ("", spec.name),
        "presented": only == spec.name,
    }
    style = {"--method": in_either_theme(spec)}
    return {"className": " ".join(filter(looks.get, looks)), "style": style}


def trees(panel: str, spec: MapSpec, rows: int, is_enlarged: bool, axes: str) -> dict[str, Any]:
    keeps = spec.method.keeps if spec.method else "as you gave it"
    does = "Back to all the maps" if is_enlarged else f"Enlarge {spec.label_in_sentence}"
    resize = study_parts.button(
        "✕" if is_enlarged else "⤢",
        {"enlarged": "" if is_enlarged else spec.name},
        className="enlarge",
        title=does,
        aria_label=does,
    )
    name = element("span", spec.label, className="name")
    heading = element(
        "h2", name, element("span", keeps, className="hint"), title=f"{spec.label}: {keeps}"
    )
    found = {f"heading-{panel}": [heading, resize, about_map(spec, rows)]}
    if spec.method is None:
        found[f"source-{panel}"] = _source(spec, axes)
    elif any(isinstance(one.control, Switch) for one in spec.method.parameters()):
        found[f"variant-{panel}"] = [element("span", spec.method.variant(rows) or "options")]
    return found


def _source(spec: MapSpec, axes: str) -> list[Element]:
    columns = ", ".join(spec.columns)
    if spec.dimensions == 2:
        return [element("p", columns, title=columns), study_parts.hint("Not turned to match.")]
    drawn = select(_AXES.items(), axes, name="axes", data_setting=True, aria_label="Axes drawn")
    return [element("label", "Drawn by", drawn), study_parts.hint("Scored on all three axes.")]


def variance_shown(pca: Layout | None, metric: MetricName) -> list[Any]:
    how = "PCA ignores the metric."
    if metric_named(metric).norm is None:
        how = "Classical scaling of the distances."
    share = f"Shows {pca.explained_variance:.0%} of the variance." if pca else ""
    return [html.P(share), html.P(how, className="hint")]


def panel_class(status: Status | None, is_current: bool) -> str:
    """`is_current` says that the picture answers the present settings. No status is no map."""
    state = status.state if status else "absent"
    return f"card panel {state} {'current' if is_current else 'stale'}"


def status_tree(
    spec: MapSpec, status: Status, is_estimated: bool, sample: int | None = None
) -> list[Element]:
    """`sample` is how many rows the map that stands in for this one has."""
    if status.state == "done":
        return []
    if status.state == "failed":
        return [f"{spec.label} failed. {status.message}"]
    doing = "Refining these estimates" if is_estimated else status.message or "Waiting its turn"
    words = f"{doing} {status.share:.0%}" if status.share else f"{doing}…"
    if status.state == "compiling":
        is_slow = spec.method is not None and spec.method.compiles_slowly
        words = (
            f"Compiling: {status.compiled:,} functions so far. This happens only on first use and "
            f"takes {'about a minute' if is_slow else 'a few seconds'}; the rest of the page works "
            "meanwhile."
        )
    if sample:
        words = f"A map of {sample:,} random rows, until that of all is ready. {words}"
    bar = element("div", style={"width": f"{status.share or 0:.0%}"})
    return [words, element("div", bar, className="progress")]
