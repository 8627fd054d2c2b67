"""What is said of the reference on every tab: its outline, its doubts, and what we offer to do."""

import json
from typing import Any

from dash import html

from mapcheck.components.common.legend import data
from mapcheck.components.data.embedding_card import PLAIN_LABELS, asking
from mapcheck.components.data.recipe_card import recipe_card
from mapcheck.compute.data.embedding.embeddable import embeddable
from mapcheck.compute.data.preprocess import first_warnings
from mapcheck.compute.data.recipes.recipe import Recipe, undoing
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, without_flags
from mapcheck.compute.neighbours.metrics import PRECOMPUTED

_MOST_RECIPES_OFFERED = 3


def summary(reference: Reference) -> list[Any]:
    """A short phrase. Its tooltip has the whole, and so do screen readers."""
    whole = reference.summary
    brief: dict[str, Any] = {"aria-hidden": "true"}
    title = f"The reference space: {', '.join(whole)}. Click to change it."
    parts = [html.Span(part) for part in _in_brief(reference)]
    return [
        html.Span(parts, className="phrase", title=title, **brief),
        html.Span([html.Span(part) for part in whole], className="spoken"),
    ]


def notes_sign(reference: Reference) -> list[Any]:
    if not reference.warnings:
        return []
    label = counted(len(reference.warnings), "note")
    title = "\n".join(map(without_flags, reference.warnings))
    return [html.Button(label, className="notes", title=title, **data(tab="data"))]


def _in_brief(reference: Reference) -> list[str]:
    """The parts that a narrow header drops come last."""
    rows, features, *steps = reference.summary
    rows = rows.removeprefix("all ").partition(" (")[0]
    if reference.metric == PRECOMPUTED:
        return [rows, features]
    if " as " in features and not reference.embedded:
        features = counted(reference.matrix.shape[1], "dimension")
    return [rows, features, *reversed(steps)]


def offers(reference: Reference) -> list[Any]:
    """Above every tab: each doubt with its remedy, and a recipe that we were not sure of."""
    about, remedies = reference.dataset.about, _remedies(reference)
    found = [_banner(doubt, remedies.get(doubt, []), "offer doubt") for doubt in reference.doubts]
    recipes = [recipe for recipe in about.recipes if recipe.name != "mixed"]
    if recipes and not reference.recipe and reference.choices == about.choices:
        buttons = [_following(reference, one) for one in recipes[:_MOST_RECIPES_OFFERED]]
        found.append(_banner(recipes[0].why, buttons, "offer"))
    return found


def notes(reference: Reference) -> list[Any]:
    items = [html.Li(without_flags(note)) for note in reference.warnings[len(reference.doubts) :]]
    whole = html.P(
        [html.B("The reference: "), f"{', '.join(reference.summary)}."], className="whole"
    )
    return [whole, recipe_card(reference), html.Ul(items, className="warnings")]


def _remedies(reference: Reference) -> dict[str, list[html.Button]]:
    """By the doubt that each answers."""
    dataset, about = reference.dataset, reference.dataset.about
    spare = [column for column in reference.columns if column.kind == "category"]
    in_order = {"coding": "ordinal"} if all(column.order for column in spare) else {}
    use_them = _button("Use them", **data(set=json.dumps({"categories": True} | in_order)))
    mixed = [
        _following(reference, one, "With Gower’s distance")
        for one in about.recipes
        if one.name == "mixed"
    ]
    found = {first_warnings.on_unused_categories(reference.columns): [use_them, *mixed]}
    if reference.doubts and (content := next(iter(embeddable(dataset).items()), None)):
        embed = [_button(PLAIN_LABELS[content[1]], **data(embed=asking(content[0])))]
        found[first_warnings.on_unused_content(dataset, reference.columns)] = embed
        found[first_warnings.ONLY_A_MAP] = embed
    if dataset.files:
        pivot = _button("Pivot", value=json.dumps(about.long_table), **data(reading="pivot"))
        found[first_warnings.on_long_table(dataset)] = [pivot]
        found[first_warnings.LOOKS_TRANSPOSED] = [
            _button("Transpose", value="true", **data(reading="transpose"))
        ]
    return found


def _following(reference: Reference, recipe: Recipe, label: str = "") -> html.Button:
    changes = undoing(reference.dataset.about.recipes) | recipe.on
    steps = ". ".join(step.text for step in recipe.steps)
    return _button(label or recipe.title, title=steps, **data(set=json.dumps(changes)))


def _button(label: str, **attributes: Any) -> html.Button:
    return html.Button(label, className="button", **attributes)


def _banner(text: str, buttons: list[html.Button], look: str) -> html.Div:
    return html.Div([html.Span(without_flags(text)), *buttons], className=look)
