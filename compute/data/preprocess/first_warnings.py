"""What must be heard before any map: that it may be a map of the wrong thing."""

import re
import shlex
from collections.abc import Sequence

from mapcheck.compute.data.choices import MAP_DIMENSIONS, Choices
from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.embedding.embeddable import (
    embeddable,
    embedded_among,
    flag_for,
    main_content,
)
from mapcheck.compute.data.own_maps import is_only_a_map
from mapcheck.compute.data.pandas_versions import is_text
from mapcheck.compute.data.preprocess.diagnostics import unused_categories
from mapcheck.compute.data.preprocess.pivot import lines_of
from mapcheck.compute.errors import counted, joined, listed, quoted

WHAT_TO_BRING = "Bring the features, components or distances that it was made from."
ONLY_A_MAP = (
    "This file holds a map but not the data behind it, so the map cannot be checked, and no score "
    f"here says that it is true. {WHAT_TO_BRING}"
)
LOOKS_TRANSPOSED = (
    "This looks like genes or taxa by samples, so the maps show those. To map the samples, "
    "transpose it (--transpose)."
)
_AXIS = re.compile(r"(?:(?:coord|coordinate|projection|map|pos) )?([xyz])(?: coord| coordinate)?")
_MOST_FEATURES_WITH_A_MAP = 4
# About as many characters hold one number.
_CHARACTERS_OF_A_NUMBER = 10
_TIMES_THE_FEATURES = 3
_ROWS_LOOKED_AT = 500


def doubts_on(
    dataset: Dataset, choices: Choices, columns: Sequence[Column], left_out: int
) -> tuple[str, ...]:
    about, rows = dataset.about, len(dataset.table)
    if is_only_a_map(dataset, choices, columns):
        return (ONLY_A_MAP, *about.doubts)
    found = [
        *about.doubts,
        *filter(None, [on_long_table(dataset) or on_unused_categories(columns)]),
    ]
    if about.looks_transposed:
        found.append(LOOKS_TRANSPOSED)
    if 2 * left_out > rows:
        found.append(f"Most rows are left out: {left_out:,} of {rows:,}. The notes say why.")
    if not (choices.features or about.doubts):
        found += filter(None, [on_unused_content(dataset, columns)])
    if choices.map:
        found += _on_too_few_for_a_map(columns)
    elif not choices.features:
        found += _on_x_and_y(columns)
    return tuple(dict.fromkeys(found))


def on_long_table(dataset: Dataset) -> str:
    if not (names := dataset.about.long_table):
        return ""
    *row, feature, value = names
    lines = lines_of(dataset.table, names)
    rows, features = (~lines.duplicated(row)).sum(), lines[feature].nunique()
    flag = shlex.quote(",".join(names)) if "".join(names).isprintable() else "ROW,FEATURE,VALUE"
    return (
        f"This looks like a long table, so the maps show single values of {quoted(value)}. Pivot "
        f"it, for {rows:,} rows of {joined(list(map(quoted, row)))} by {features:,} features from "
        f"{quoted(feature)} "
        f"(--pivot {flag})."
    )


def on_unused_categories(columns: Sequence[Column]) -> str:
    if not (spare := unused_categories(columns)):
        return ""
    are_ordered = all(column.order for column in columns if column.kind == "category")
    flags = "--categories --coding ordinal" if are_ordered else "--categories"
    return (
        f"{counted(spare, 'column')} of categories outnumber the numeric features, and are not in "
        f"the maps. You can make them features ({flags})."
    )


def _on_too_few_for_a_map(columns: Sequence[Column]) -> list[str]:
    features = [column for column in columns if column.role == "feature"]
    if len(features) > min(MAP_DIMENSIONS) or any(column.kind != "number" for column in features):
        return []
    return [
        f"Your map is checked against only {listed(column.name for column in features)}. If it was "
        "made from other data, its scores and verdicts mean nothing until you bring that."
    ]


def _on_x_and_y(columns: Sequence[Column]) -> list[str]:
    """They may be a map, or true places."""
    features = [column.name for column in columns if column.role == "feature"]
    if len(features) > _MOST_FEATURES_WITH_A_MAP:
        return []
    axes = {axis[1]: name for name in features if (axis := _AXIS.fullmatch(phrase_of(name)))}
    if axes.keys() != {"x", "y"}:
        return []
    return [
        f"If {quoted(axes['x'])} and {quoted(axes['y'])} are a map of other data, it is checked "
        f"here against itself, and no score or verdict says that it is true. {WHAT_TO_BRING}"
    ]


def on_unused_content(dataset: Dataset, columns: Sequence[Column]) -> str:
    """Text or pictures beside a few numbers."""
    features = [column.name for column in columns if column.role == "feature"]
    if embedded_among(dataset, columns):
        return ""
    content, unused = main_content(dataset), _unused_text(dataset, columns, features)
    if content is None and not unused:
        return ""
    name, medium = content or (
        next((n for n in embeddable(dataset) if n in unused), unused[0]),
        "text",
    )
    shown = [name] if content else unused
    what = "pictures that are" if medium == "pictures" else "text that is"
    return (
        f"Most of this file is {what} not in the maps ({listed(shown, 3)}). "
        f"They show only {listed(features, 3)}. To map the {medium}, embed "
        f"{'them' if medium == 'pictures' else 'it'} ({flag_for(name)})."
    )


def _unused_text(dataset: Dataset, columns: Sequence[Column], features: list[str]) -> list[str]:
    """Prose, or numbers in a form that we did not read, if it outweighs the features."""
    used = sum(dataset.vectors[name].width if name in dataset.vectors else 1 for name in features)
    sample = dataset.table.iloc[:: max(1, len(dataset.table) // _ROWS_LOOKED_AT)]
    lengths = {
        column.name: sample[column.name].str.len().fillna(0).mean()
        for column in columns
        if column.kind == "text" and column.role != "feature" and is_text(sample[column.name].dtype)
    }
    # A short id or a name is no content.
    sizes = {
        column.name: max(1, lengths[column.name] / _CHARACTERS_OF_A_NUMBER)
        for column in columns
        if lengths.get(column.name, 0) > (8 * _CHARACTERS_OF_A_NUMBER if column.role == "id" else 0)
    }
    if sum(sizes.values()) <= _TIMES_THE_FEATURES * used or set(features) & dataset.vectors.keys():
        return []
    return sorted(sizes, key=lambda name: -sizes[name])
