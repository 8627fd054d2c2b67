"""What a user may say about reading a file and building its reference space.

This is the one list. The flags of the commands, the keywords of `mapcheck.load` with their
docstring, and the keys of a claim file are all made from it. `loading.load_dataset` turns it into
`Choices`, in which every name is the data's own and nothing is left to be guessed.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from mapcheck.compute.errors import InputError, as_input_error, quoted
from mapcheck.compute.neighbours.metrics import METRICS, PRECOMPUTED, metric_named

Form = Literal["text", "number", "switch", "yes or no", "names", "pairs"]


@dataclass(frozen=True)
class Option:
    help: str
    form: Form = "text"
    """How it is written on the command line. Names and pairs may be repeated."""
    metavar: str | None = None
    flag: str | None = None
    """Where that is not its name; likewise its key in a claim file."""
    claim_key: str | None = None
    needs_file: bool = True
    """False if it also applies to the example that the dashboard opens on."""


def _one_or_many(given: Any) -> Any:
    """A name may be a number, as those of a DataFrame's columns can be."""
    if given is None or isinstance(given, bool):
        return given or ()
    if isinstance(given, str) or not hasattr(given, "__iter__"):
        return (str(given),)
    return tuple(one if isinstance(one, list | tuple) else str(one) for one in given)


def _by_text(given: Any) -> Any:
    return {str(name): value for name, value in dict(given or {}).items()}


def _as_text(given: Any) -> Any:
    return None if given is None else str(given)


Names = Annotated[tuple[str, ...], BeforeValidator(_one_or_many)]


class Reading(BaseModel):
    """How to read the file. None leaves it to be worked out."""

    model_config = ConfigDict(frozen=True)

    sheet: Annotated[
        str | None,
        BeforeValidator(_as_text),
        Option("Of a workbook, by name or number; or an array of an .npz"),
    ] = None
    header: Annotated[bool | None, Option("Whether the columns have names", "yes or no")] = None
    encoding: Annotated[
        str | None, Option("Of text, such as cp1251 (default: Unicode, or else cp1252)")
    ] = None
    transpose: Annotated[bool, Option("The file has one column for each row", "switch")] = False
    pivot: Annotated[
        Names,
        Option(
            "Of a long table: the columns that name the row, name the feature, and hold the value",
            "names",
            "ROW,FEATURE,VALUE",
        ),
    ] = ()
    layer: Annotated[
        str | None, Option("Of an AnnData: X, raw, a layer or an entry of obsm", metavar="NAME")
    ] = None
    embed: Annotated[
        str | None,
        BeforeValidator(_as_text),
        Option(
            "Map the text or the pictures in this column; 'text' and 'pictures' find the column",
            metavar="COLUMN",
        ),
    ] = None
    model: Annotated[
        str | None,
        BeforeValidator(_as_text),
        Option(
            "Embed with this model: a folder, 'default', or a name on Hugging Face, which is "
            "downloaded (without one: TF-IDF or pixels)",
            metavar="NAME_OR_FOLDER",
        ),
    ] = None
    # These follow from other options, and have no flag.
    entries: tuple[str, ...] = ()
    """Those of an AnnData that are needed, whatever their size. "*" is all that fit."""
    only_entries: bool = False
    """Whether to leave its other entries unread, however small."""
    distances: bool | None = None
    """Whether the numbers are distances between the rows."""


class Joining(BaseModel):
    """How to join a table of annotations. What is not given is worked out."""

    model_config = ConfigDict(frozen=True)

    on: tuple[str, ...] = ()
    """The key's columns. "a=b" pairs the data's column with one that the annotations call b."""
    sheet: str | None = None


class LoadOptions(Reading):
    model_config = ConfigDict(extra="forbid")

    meta: Annotated[
        Any, Option("Annotations, joined by id or else by position", metavar="FILE")
    ] = None
    meta_sheet: Annotated[
        str | None,
        BeforeValidator(_as_text),
        Option("The sheet of annotations, in their file or else in the data's", metavar="SHEET"),
    ] = None
    join_on: Annotated[
        Names,
        Option(
            "Join the annotations on these columns (OURS=THEIRS if named apart), or 'position'",
            "names",
            "A,B",
        ),
    ] = ()
    images: Annotated[
        Any, Option("The folder that holds the pictures which a column names", metavar="DIR")
    ] = None
    map: Annotated[
        tuple[str | Names, ...],
        BeforeValidator(_one_or_many),
        Option(
            "A map of your own: two or three columns, or one such as obsm/X_umap. "
            "Give several to compare them",
            "names",
            "XCOL,YCOL",
        ),
    ] = ()
    features: Annotated[Names, Option("Use only these columns", "names", "A,B")] = ()
    exclude: Annotated[Names, Option("Do not use these columns", "names", "A,B")] = ()
    categories: Annotated[bool, Option("Use categories too, but not likely labels", "switch")] = (
        False
    )
    coding: Annotated[
        str | None, Option("Of categories: onehot (default), ordinal or frequency")
    ] = None
    missing: Annotated[
        str | None, Option("Fill with the median (default), mean or zero; or drop the rows")
    ] = None
    recipe: Annotated[
        str | None,
        Option(
            "The usual steps for counts, composition, clr, cytometry, bits or mixed data; or none "
            "(default: chosen from the data)",
            metavar="NAME",
        ),
    ] = None
    variable_features: Annotated[
        int | None, Option("Keep only so many features, those that vary most", "number", "N")
    ] = None
    normalise: Annotated[
        str | None, Option("By row totals: depth, total, shares, clr or none", metavar="HOW")
    ] = None
    arcsinh: Annotated[
        float | str | None, Option("Take arcsinh(x / COFACTOR) of every number", metavar="COFACTOR")
    ] = None
    log: Annotated[
        Literal[True] | tuple[str, ...],
        BeforeValidator(_one_or_many),
        Option("Take log(1 + x) of these columns, or with '*' of all", "names", "A,B"),
    ] = ()
    batch: Annotated[
        Names, Option("Centre the features within the values of these columns", "names", "A,B")
    ] = ()
    scale: Annotated[
        str | None,
        Option("none, standard, robust or unit (default: chosen from the data)", needs_file=False),
    ] = None
    weights: Annotated[
        Mapping[str, float],
        BeforeValidator(_by_text),
        Option("Multiply columns by these numbers, after scaling", "pairs", "A=2", flag="weight"),
    ] = Field(default_factory=dict)
    components: Annotated[
        int | str | None,
        Option(
            "Reduce to so many principal components; or keep a range of them, such as 2:30",
            metavar="N",
            claim_key="principal_components",
        ),
    ] = None
    sample: Annotated[
        int | None, Option("Use a seeded random sample of so many rows", "number", "N")
    ] = None
    even_by: Annotated[
        str | None,
        Option("Give this column's values equal shares of the sample", metavar="COLUMN"),
    ] = None
    metric: Annotated[str | None, Option(f"One of: {', '.join(METRICS)}", needs_file=False)] = None

    @classmethod
    def of(cls, **given: Any) -> "LoadOptions":
        """None stands for an option's default."""
        with as_input_error():
            return cls(**{name: value for name, value in given.items() if value is not None})

    @property
    def reading(self) -> Reading:
        given = {name: getattr(self, name) for name in Reading.model_fields}
        is_precomputed = self.metric and metric_named(self.metric).name == PRECOMPUTED
        return Reading(**given | {"entries": self.features, "distances": is_precomputed or None})

    @property
    def component_range(self) -> tuple[int | None, int | None] | None:
        """Either end may be left out. None unless a range was given."""
        if not isinstance(self.components, str) or ":" not in self.components:
            return None
        ends = re.fullmatch(r"(\d{0,9}) *: *(\d{0,9})", self.components.strip())
        if not ends:
            raise InputError(
                f"components is {quoted(self.components)}, but a range should be such as 2:30."
            )
        first, last = (int(end) if end else None for end in ends.groups())
        return first, last

    @property
    def joining(self) -> Joining:
        return Joining(on=self.join_on, sheet=self.meta_sheet)


OPTIONS = {
    name: note
    for name, field in LoadOptions.model_fields.items()
    for note in field.metadata
    if isinstance(note, Option)
}
