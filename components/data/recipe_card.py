"""The recipe on the Data tab: its steps, each of which can be undone, and the other recipes."""

import json
from typing import Any

from mapcheck.components.common.elements import Element, element
from mapcheck.compute.data.choices import Choices
from mapcheck.compute.data.recipes.recipe import Step, undoing
from mapcheck.compute.data.reference import Reference


def recipe_card(reference: Reference) -> Element | None:
    recipes, choices = reference.dataset.about.recipes, reference.choices
    if not recipes:
        return None
    shown, plain = reference.recipe or recipes[0], undoing(recipes)
    is_followed = reference.recipe is not None
    buttons = [
        _button("Undo all", plain) if is_followed else _button("Apply all", plain | shown.on),
        *(_button(f"{one.title} instead", plain | one.on) for one in recipes if one != shown),
    ]
    return element(
        "section",
        element("h3", f"{'Recipe' if is_followed else 'Suggested recipe'}: {shown.title}"),
        element("p", shown.why),
        element("ol", *(_line(step, choices) for step in shown.steps)),
        element("div", *buttons, className="ways"),
        className="recipe",
    )


def _line(step: Step, choices: Choices) -> Element:
    is_taken = step.is_taken(choices)
    label, changes = ("Undo", step.off) if is_taken else ("Apply", step.on)
    button = element(
        "button",
        label,
        className="link",
        aria_label=f"{label}: {step.text}",
        data_set=json.dumps(changes),
        data_key=f"step {step.text}",
    )
    return element(
        "li", element("span", step.text), button, className=None if is_taken else "undone"
    )


def _button(label: str, changes: dict[str, Any]) -> Element:
    return element("button", label, className="button", data_set=json.dumps(changes))
