"""A recipe is a few changes to the choices, each of which can be undone."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

from mapcheck.compute.data.choices import Choices


class Step(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str
    on: dict[str, Any]
    """The choices that take it."""
    off: dict[str, Any] = {}
    """Those that undo it. Any that are left out go back to the plain default."""

    def is_taken(self, choices: Choices) -> bool:
        return choices.but(**self.on) == choices


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    title: str
    why: str
    """What was seen in the data, as a sentence."""
    steps: tuple[Step, ...]
    is_sure: bool = False
    """Whether it is followed unasked. If not, it is offered."""

    @property
    def on(self) -> dict[str, Any]:
        return {name: value for step in self.steps for name, value in step.on.items()}

    def steps_taken(self, choices: Choices) -> list[Step]:
        return [step for step in self.steps if step.is_taken(choices)]

    def undone_by(self, plain: Choices) -> "Recipe":
        """With every `off` filled in, and without the steps that would change nothing."""
        steps = [
            Step(text=step.text, on=step.on, off=plain.model_dump(include={*step.on}) | step.off)
            for step in self.steps
        ]
        return self.model_copy(update={"steps": tuple(s for s in steps if s.on != s.off)})


def undoing(recipes: Sequence[Recipe]) -> dict[str, Any]:
    """The choices that take no step of any of them."""
    return {
        n: value for recipe in recipes for step in recipe.steps for n, value in step.off.items()
    }


def followed(recipes: Sequence[Recipe], choices: Choices) -> Recipe | None:
    """The one that these choices follow most nearly, if they take more than a shared step of it."""

    def nearness(recipe: Recipe) -> float:
        taken = [step for step in recipe.steps_taken(choices) if {*step.on} != {"scale"}]
        return len(taken) and len(recipe.steps_taken(choices)) / len(recipe.steps)

    return max(filter(nearness, recipes), key=nearness, default=None)


UNSCALED = Step(text="Leave the features unscaled", on={"scale": "none"})
