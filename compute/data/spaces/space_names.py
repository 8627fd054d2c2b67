"""The spaces that a dataset holds, and how one is spelt: a name, then any +option=value."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mapcheck.compute.data.choices import MAP_DIMENSIONS
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.load_options import OPTIONS, LoadOptions
from mapcheck.compute.data.loading import opening_with
from mapcheck.compute.data.recipes.recipe import followed
from mapcheck.compute.errors import InputError, listed, quoted

PRESENT = "features"
"""The features that the dataset opens with, or those that the user has chosen."""
_OPTION = re.compile(rf"(?:^|\+)({'|'.join(name.replace('_', '[_-]') for name in OPTIONS)})=")


@dataclass(frozen=True)
class Stored:
    columns: tuple[str, ...]
    is_a_map: bool = False
    is_read: bool = True
    """An AnnData's large entries are read only when they are asked for."""


def spaces_in(dataset: Dataset) -> dict[str, Stored]:
    """Columns of vectors, the entries of an AnnData, and blocks of numbered columns."""
    found, recorded = dict[str, Stored](), dataset.about.recorded
    for name, vectors in dataset.vectors.items():
        short = name if name.removeprefix("obsm/") in dataset.vectors else name[len("obsm/") :]
        found[short if name.startswith("obsm/") else name] = Stored(
            (name,), vectors.width <= max(MAP_DIMENSIONS)
        )
    for name in recorded.others if recorded else ():
        if name not in dataset.vectors:
            found[name.removeprefix("obsm/")] = Stored((name,), is_read=False)
    blocks: dict[str, list[str]] = {}
    for column in dataset.about.columns:
        stem = names.stem_of(column.name)
        if column.kind == "number" and stem not in ("", "column", column.name.lower()):
            blocks.setdefault(stem, []).append(column.name)
    for stem, block in blocks.items():
        if len(block) >= min(MAP_DIMENSIONS) and not recorded:
            is_a_map = len(block) <= max(MAP_DIMENSIONS)
            found.setdefault(block[0][: len(stem)], Stored(tuple(block), is_a_map))
    return found


def obvious_pair(spaces: Mapping[str, Stored]) -> tuple[str, str] | None:
    """The only two that are not maps; or a reduction, and the one correction of it."""
    wide = [name for name, space in spaces.items() if not space.is_a_map]
    reductions = [name for name in wide if spaces[name].columns[0].startswith("obsm/")]
    corrected = [name for name in wide if names.names_a_batch_correction(name)]
    components = [name for name in wide if names.names_components(name.lower())]
    for rivals in (reductions, wide, [*components[:1], *corrected] if components else []):
        if len(rivals) == 2:
            first, second = sorted(rivals, key=names.names_a_batch_correction)
            return first, second
    return None


def parts_of_spelling(spelling: str) -> tuple[str, dict[str, str]]:
    """ "X_pca+metric=cosine" is X_pca with that option. With no name, it is of the features."""
    name, *rest = _OPTION.split(spelling.strip())
    options = {o.replace("-", "_"): v for o, v in zip(rest[::2], rest[1::2], strict=True)}
    return name.strip() or PRESENT, options


def space_named(dataset: Dataset, name: str) -> Stored | None:
    """None stands for the present features."""
    spaces = spaces_in(dataset)
    if name in spaces:
        return spaces[name]
    wanted = name.casefold().rstrip("*_ .-")
    for known, space in spaces.items():
        spellings = known, space.columns[0], known.removeprefix("layers/")
        if wanted in (one.casefold() for one in spellings[:: 1 + (len(space.columns) > 1)]):
            return space
    if wanted == PRESENT:
        return None
    raise InputError(f"There is no space {quoted(name)}. {on_offer(spaces)}")


def on_offer(spaces: Mapping[str, Stored]) -> str:
    ordered = sorted(spaces, key=lambda name: spaces[name].is_a_map)
    return f"The data has {listed([*ordered, PRESENT], 16)}."


def opening_on(dataset: Dataset, space: Stored, options: LoadOptions) -> Dataset:
    """With the choices that suit this space, whatever suits the dataset's own features."""
    if dataset.about.recorded:
        are_genes = not space.columns[0].startswith("obsm/")
        dataset = dataset.described(measures="genes" if are_genes else "")
    opened = opening_with(dataset, options.model_copy(update={"features": space.columns}))
    return opened if options.scale else unscaled(opened)


def unscaled(dataset: Dataset) -> Dataset:
    """Standardising by a mere guess would make a space differ from its own rotation."""
    choices = dataset.about.choices
    if choices.scale != "standard" or followed(dataset.about.recipes, choices):
        return dataset
    return dataset.described(choices=choices.but(scale="none"))


def features_among(dataset: Dataset, aside: Iterable[str]) -> list[str]:
    """Those of these columns that it would take for features, if others would be left."""
    wanted = {name.strip().casefold() for name in aside}
    features = [c for c in dataset.columns(dataset.about.choices) if c.role == "feature"]
    found = [c.name for c in features if c.name.casefold() in wanted and c.kind != "vector"]
    return found if len(found) < len(features) else []
