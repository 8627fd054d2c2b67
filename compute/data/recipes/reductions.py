"""The stored reductions of an AnnData: the one that its neighbours came from, and its rivals."""

import re
from collections.abc import Iterator, Sequence

from mapcheck.compute.data.choices import MAP_DIMENSIONS
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.recipes.recipe import UNSCALED, Recipe, Step
from mapcheck.compute.data.recorded import Recorded

_INTEGRATED = re.compile(r"harmony|scvi|scanvi|scanorama|mnn|integrated|corrected", re.IGNORECASE)


def recipes_for_reductions(dataset: Dataset, columns: Sequence[Column]) -> Iterator[Recipe]:
    recorded, features = dataset.about.recorded, [c.name for c in columns if c.role == "feature"]
    if not recorded or len(features) != 1 or (name := features[0]) not in dataset.vectors:
        return
    if name == (recorded.matrix or recorded.usual) and (
        steps := _recorded_steps(dataset, recorded, name)
    ):
        why = "The file records how its neighbours were found, and so what its map was made from."
        yield Recipe(name="recorded", title="As recorded", why=why, steps=steps, is_sure=True)
    if recorded.matrix:
        return
    if "lsi" in name.lower():
        step = Step(text="Leave out the first component", on={"first_component": 2})
        why = "The first component of LSI often follows sequencing depth."
        yield Recipe(name="lsi", title="Without the first", why=why, steps=(step,))
    elif not _INTEGRATED.search(name):
        for other in filter(_INTEGRATED.search, dataset.vectors):
            if dataset.vectors[other].width > max(MAP_DIMENSIONS):
                step = Step(text=f"Use {other}", on={"features": (other,)})
                why = f"The file does not say whether its map is of {name}, or of {other}."
                yield Recipe(name=other, title=other, why=why, steps=(step,))


def _recorded_steps(dataset: Dataset, recorded: Recorded, name: str) -> tuple[Step, ...]:
    steps = []
    if name != recorded.usual and recorded.usual in dataset.vectors:
        off = {"features": (recorded.usual,)}
        steps.append(Step(text=f"Use {name}, not {recorded.usual}", on={"features": ()}, off=off))
    if (count := recorded.n_pcs) and count < dataset.vectors[name].width:
        steps.append(Step(text=f"Keep its first {count} components", on={"last_component": count}))
    if metric := recorded.metric:
        steps.append(Step(text=f"Use the {metric} distance", on={"metric": metric}))
    return (*steps, UNSCALED) if steps or recorded.matrix else ()
