"""Stored reductions: the one that an AnnData's neighbours came from, and the rivals of any."""

from collections.abc import Iterator, Mapping, Sequence

from mapcheck.compute.data.choices import MAP_DIMENSIONS
from mapcheck.compute.data.columns.names import common_prefix, names_a_batch_correction
from mapcheck.compute.data.columns.numbered_blocks import numbered_blocks
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.recipes.recipe import UNSCALED, Recipe, Step
from mapcheck.compute.data.recorded import Recorded


def recipes_for_reductions(dataset: Dataset, columns: Sequence[Column]) -> Iterator[Recipe]:
    recorded, features = dataset.about.recorded, [c.name for c in columns if c.role == "feature"]
    if not recorded:
        found = numbered_blocks(column.name for column in columns if column.kind == "number")
        blocks = {common_prefix(block).rstrip(" _.-[0"): block for block in found.values()}
        for stem in (stem for stem, block in blocks.items() if block == features):
            yield from _offers_beside(stem, blocks)
        return
    if len(features) != 1 or (name := features[0]) not in dataset.vectors:
        return
    if name == (recorded.matrix or recorded.usual) and (
        steps := _recorded_steps(dataset, recorded, name)
    ):
        why = "The file records how its neighbours were found, and so what its map was made from."
        yield Recipe(name="recorded", title="As recorded", why=why, steps=steps, is_sure=True)
    if not recorded.matrix:
        wide = (n for n, vectors in dataset.vectors.items() if vectors.width > max(MAP_DIMENSIONS))
        yield from _offers_beside(name, {other: [other] for other in wide})


def _offers_beside(name: str, reductions: Mapping[str, list[str]]) -> Iterator[Recipe]:
    """`name` is the one in use. Each is given with its columns."""
    if "lsi" in name.lower():
        step = Step(text="Leave out the first component", on={"first_component": 2})
        why = "The first component of LSI often follows sequencing depth."
        yield Recipe(name="lsi", title="Without the first", why=why, steps=(step,))
    elif not names_a_batch_correction(name):
        for other in filter(names_a_batch_correction, reductions):
            step = Step(text=f"Use {other}", on={"features": tuple(reductions[other])})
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
