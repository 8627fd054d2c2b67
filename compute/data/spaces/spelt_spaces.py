"""The references that a source gives under a space's spelling, such as X_pca+batch=donor."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.load_options import LoadOptions, Reading
from mapcheck.compute.data.loading import load_dataset, opening_with
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.sources import Source
from mapcheck.compute.data.spaces import space_names
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.progress import Stage

# With any of these in a space's spelling, the source is read again.
_READING = {*Reading.model_fields, "meta", "meta_sheet", "join_on", "images"}


@dataclass(frozen=True, eq=False)
class SpaceSource:
    source: Source
    options: Mapping[str, Any]
    """Of `LoadOptions`, for every space in it."""
    stage: Stage

    @cached_property
    def dataset(self) -> Dataset:
        return load_dataset(self.source, LoadOptions.of(**self.options), self.stage)

    def reference(self, spelling: str, aside: Sequence[str], as_it_stands: bool) -> Reference:
        """`aside` are no features. `as_it_stands` keeps the features from a guessed scaling."""
        name, own = space_names.parts_of_spelling(spelling)
        given: dict[str, Any] = {**self.options, **{o: value or None for o, value in own.items()}}
        if given.get("log") == "*":
            given["log"] = True
        dataset = (replace(self, options=given) if _READING & own.keys() else self).dataset
        space, options = space_names.space_named(dataset, name), LoadOptions.of(**given)
        if space and not space.is_read:
            dataset = replace(self, options=given | {"layer": space.columns[0]}).dataset
        if space:
            dataset = space_names.opening_on(dataset, space, options)
        else:
            excluded = space_names.features_among(dataset, aside)
            if own or excluded:
                every = {"exclude": (*options.exclude, *excluded)}
                dataset = opening_with(dataset, options.model_copy(update=every))
            if as_it_stands and not options.scale:
                dataset = space_names.unscaled(dataset)
        return build_reference(dataset, stage=self.stage)


def two_spellings(written: str | None, first: Dataset, second: Dataset) -> tuple[str, str]:
    """From "A,B"; or, with none, the two that the first dataset obviously holds."""
    spaces = space_names.spaces_in(first)
    if written is None:
        if pair := space_names.obvious_pair(spaces):
            return pair
        if sum(not space.is_a_map for space in spaces.values()) > 2:
            raise InputError(f"Name two spaces with --spaces A,B. {space_names.on_offer(spaces)}")
        raise InputError(
            f"There is only one space to compare. {space_names.on_offer(spaces)} Name a second "
            "file, or other choices, such as --spaces features,features+scale=robust or "
            "--spaces features,features+batch=COLUMN."
        )
    parts = written.split(",")
    splits = [
        (",".join(parts[:n]).strip(), ",".join(parts[n:]).strip()) for n in range(1, len(parts))
    ]
    splits = [split for split in splits if all(split)]
    if len(parts) == 2 and splits:
        return splits[0]
    # A name, or an option's value, may hold a comma itself.
    for split in splits:
        with suppress(InputError):
            for dataset, spelling in zip((first, second), split, strict=True):
                space_names.space_named(dataset, space_names.parts_of_spelling(spelling)[0])
            return split
    raise InputError(
        f"--spaces is {quoted(written)}, but it should name two, as A,B. "
        f"{space_names.on_offer(spaces)}"
    )
