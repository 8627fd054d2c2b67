"""The Data tab's form: the steps from the file to the reference, in order."""

import json
from collections.abc import Mapping
from typing import Any

from dash import html

from mapcheck.components.common.elements import Element, element, number, select, tick
from mapcheck.components.data.annotation_lines import annotation_lines
from mapcheck.components.data.reading_form import form_line, reading_lines
from mapcheck.compute.data.choices import EVERY_FEATURE, MAP_DIMENSIONS, MOST_COMPONENTS
from mapcheck.compute.data.preprocess.row_totals import NORMALISING_LABELS
from mapcheck.compute.data.preprocess.scaling import SCALE_LABELS
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.neighbours.metrics import METRICS

# Of the choices that are typed, for their boxes and for a message about what was typed.
TYPED_LABELS = {
    "sample": "Random sample",
    "variable_features": "Most variable",
    "components": "Components",
    "first_component": "First one kept",
    "last_component": "Last one kept",
    "arcsinh": "arcsinh cofactor",
    "weights": "Weight",
}
_MISSING = {
    "median": "fill with the median",
    "mean": "fill with the mean",
    "zero": "fill with zero",
    "drop": "drop the rows",
}
_CODINGS = {"onehot": "one-hot", "ordinal": "numbered in order", "frequency": "by frequency"}
_MOST_OPTIONS = 200


def reference_form(reference: Reference, on_scaling: str) -> list[Any]:
    choices, dataset = reference.choices, reference.dataset

    def pick(label: str, name: str, options: Mapping[Any, str], hint: str = "") -> Element:
        control = select(options.items(), getattr(choices, name), data_choice=name, data_key=name)
        return form_line(label, control, hint)

    def count(name: str, least: int, most: int | None, empty: str) -> Element:
        value = getattr(choices, name)
        box = number(value, least, max=most, placeholder=empty, data_choice=name, data_key=name)
        return form_line(TYPED_LABELS[name], box)

    ticked = choices.log if EVERY_FEATURE not in choices.log else ()
    logs = {(): "no column", ticked: "the ticked columns" if ticked else "no column"}
    spare = sum(column.kind == "category" for column in reference.columns)
    use = tick(
        choices.categories, data_choice="categories", data_key="categories", disabled=not spare
    )
    usual = json.dumps(dataset.about.choices.model_dump())
    return [
        html.H2("The file"),
        html.P(dataset.about.title, className="file-name"),
        *reading_lines(dataset),
        *annotation_lines(dataset),
        element("button", "Add a file of annotations…", className="button add-annotations"),
        html.H2("The reference space"),
        count("sample", FEWEST_ROWS, len(dataset.table), "all rows"),
        *(
            [pick("Even it out by", "even_by", {None: "no column", **_batches(reference)})]
            if reference.choices.sample
            else []
        ),
        form_line(
            "Categories",
            element("span", use, f"use them as features ({spare})" if spare else "none"),
        ),
        pick("Encode them", "coding", _CODINGS),
        pick("Missing values", "missing", _MISSING),
        count("variable_features", 2, None, "all features"),
        pick("Normalise rows", "normalise", NORMALISING_LABELS),
        form_line(
            TYPED_LABELS["arcsinh"],
            number(
                choices.arcsinh,
                0,
                step="any",
                placeholder="no arcsinh",
                data_choice="arcsinh",
                data_key="arcsinh",
            ),
        ),
        pick("log(1 + x) of", "log", {**logs, (EVERY_FEATURE,): "every feature"}),
        pick("Centre within", "batch", {None: "no batches", **_batches(reference)}),
        *(
            [pick("And within", "more_batches", _more_batches(reference))]
            if choices.batches
            else []
        ),
        pick("Scaling", "scale", SCALE_LABELS, on_scaling),
        count("components", 2, MOST_COMPONENTS, "not reduced"),
        count("first_component", 1, None, "1"),
        count("last_component", 1, None, "the last"),
        pick("Metric", "metric", {metric: metric for metric in METRICS}),
        html.H2("Your own map"),
        *_own_map(reference),
        element(
            "button",
            "Back to the opening choices",
            className="button",
            data_set=usual,
            disabled=choices == dataset.about.choices,
        ),
    ]


def _batches(reference: Reference) -> dict[str, str]:
    table = reference.dataset.table
    names = reference.having("annotation")[:_MOST_OPTIONS]
    repeating = [name for name in names if 1 < table[name].nunique() <= len(table) / 2]
    return {name: name for name in (*repeating, *reference.choices.batches)}


def _more_batches(reference: Reference) -> dict[tuple[str, ...], str]:
    """Those in use, with any one more."""
    choices = reference.choices
    unused = [name for name in _batches(reference) if name not in choices.batches]
    options = [(), choices.more_batches, *((*choices.more_batches, name) for name in unused)]
    return {names: ", ".join(names) or "no other column" for names in options}


def _own_map(reference: Reference) -> list[Element]:
    """The first list offers whole maps, then X columns; the second appears with an X column."""
    axes, vectors = reference.choices.map, reference.dataset.vectors
    numbers = [column for column in reference.columns if column.kind == "number"]
    if len(numbers) > _MOST_OPTIONS:
        numbers = [column for column in numbers if column.role != "feature"][:_MOST_OPTIONS]
    names = list(
        dict.fromkeys([*(c.name for c in numbers), *(n for n in axes if n not in vectors)])
    )
    first: dict[tuple[str, ...], str] = {(): "none"}
    first |= {spec.columns: ", ".join(spec.columns) for spec in reference.own_maps.values()}
    first |= {(name,): name for name, one in vectors.items() if one.width in MAP_DIMENSIONS}
    for x, following in zip(names, [*names[1:], *names[-2:-1]], strict=False):
        # The column after X is nearly always Y.
        first.setdefault(axes if axes[:1] == (x,) else (x, following), x)
    lines = [form_line("X", select(first.items(), axes, data_choice="map", data_key="map"))]
    if len(axes) == 2:
        second = (((axes[0], y), y) for y in names if y != axes[0])
        lines.append(form_line("Y", select(second, axes, data_choice="map", data_key="map-y")))
    return lines
