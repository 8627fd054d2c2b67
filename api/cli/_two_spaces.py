"""The two spaces that `mapcheck compare` is asked about."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from mapcheck._progress import running_clock
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.load_options import OPTIONS, LoadOptions, Reading
from mapcheck.compute.data.loading import load_dataset, opening_with
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.spaces import space_names
from mapcheck.compute.data.spaces.matched_spaces import Matched, match_rows
from mapcheck.compute.data.spaces.space_names import PRESENT
from mapcheck.compute.errors import InputError, quoted

# With any of these in a space's spelling, the file is read again.
_READING = {*Reading.model_fields, "meta", "meta_sheet", "join_on", "images"}


def matched_from(options: Namespace) -> Matched:
    # Here --batch names the batches, and centres nothing.
    given = {name: getattr(options, name) for name in OPTIONS if name != "batch"}
    files = [options.file, options.other or options.file]
    first = load_dataset(files[0], LoadOptions.of(**given), running_clock)
    second = first
    if options.other:
        # The annotations are joined to the first file alone.
        of_second = {**given, "meta": None, "meta_sheet": None, "join_on": None}
        second = load_dataset(files[1], LoadOptions.of(**of_second), running_clock)
    spellings = names = _spellings(options, first, second)
    if options.other and spellings[0] == spellings[1]:
        names = _file_names(*files)
    elif spellings[0] == spellings[1]:
        names = names[0], f"{names[1]} (2)"
    aside = [name for name in (options.groups, options.batch) if name]
    a = _reference(files[0], first, spellings[0], given, aside, bool(options.other))
    b = _reference(
        files[1], second, spellings[1], of_second if options.other else given, aside,
        bool(options.other),
    )  # fmt: skip
    return match_rows(a, b, names)


def _spellings(options: Namespace, first: Dataset, second: Dataset) -> tuple[str, str]:
    if options.spaces is None and options.other:
        return PRESENT, PRESENT
    if options.spaces is None:
        spaces = space_names.spaces_in(first)
        if pair := space_names.obvious_pair(spaces):
            return pair
        if sum(not space.is_a_map for space in spaces.values()) > 2:
            raise InputError(f"Name two spaces with --spaces A,B. {space_names.on_offer(spaces)}")
        raise InputError(
            f"There is only one space to compare. {space_names.on_offer(spaces)} Name a second "
            "file, or other choices, such as --spaces features,features+scale=robust or "
            "--spaces features,features+batch=COLUMN."
        )
    parts = options.spaces.split(",")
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
        f"--spaces is {quoted(options.spaces)}, but it should name two, as A,B. "
        f"{space_names.on_offer(space_names.spaces_in(first))}"
    )


def _file_names(first: str, second: str) -> tuple[str, str]:
    """The shortest that tell them apart."""
    a, b = Path(first), Path(second)
    rivals = (a.stem, b.stem), (a.name, b.name), (first, second)
    return next((pair for pair in rivals if pair[0] != pair[1]), ("a", "b"))


def _reference(
    file: str,
    dataset: Dataset,
    spelling: str,
    given: dict[str, Any],
    aside: list[str],
    is_of_two_files: bool,
) -> Reference:
    name, own = space_names.parts_of_spelling(spelling)
    given = given | {option: value or None for option, value in own.items()}
    given["log"] = True if given["log"] == "*" else given["log"]
    if _READING & own.keys():
        dataset = load_dataset(file, LoadOptions.of(**given), running_clock)
    space = space_names.space_named(dataset, name)
    if space and not space.is_read:
        given["layer"] = space.columns[0]
        dataset = load_dataset(file, LoadOptions.of(**given), running_clock)
    if space:
        dataset = space_names.opening_on(dataset, space, LoadOptions.of(**given))
    else:
        options = LoadOptions.of(**given)
        excluded = (*options.exclude, *space_names.features_among(dataset, aside))
        dataset = opening_with(dataset, options.model_copy(update={"exclude": excluded}))
        dataset = (
            space_names.unscaled(dataset) if is_of_two_files and not options.scale else dataset
        )
    return build_reference(dataset, stage=running_clock)
