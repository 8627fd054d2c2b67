"""A claim as TOML, with the data and the choices that it names."""

import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from mapcheck.compute.claims.claim import Claim, Frozen, Thresholds
from mapcheck.compute.data.dataset import Reading
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.readers.text import read_utf8
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, as_input_error, quoted
from mapcheck.compute.maps.registry import OWN_PARAMETERS, TSNE, UMAP, method_for

_MOST_BYTES = 64 << 20
_PARAMETERS = (*OWN_PARAMETERS["tsne"], *OWN_PARAMETERS["umap"], "init", "seed")


class _Opening(Frozen):
    """The flags of the command line."""

    data: str
    meta: str | None = None
    features: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    categories: bool = False
    coding: str | None = None
    missing: str | None = None
    log: bool | tuple[str, ...] = ()
    batch: tuple[str, ...] = ()
    scale: str | None = None
    weights: dict[str, float] = Field(default_factory=dict)
    principal_components: int | None = None
    sample: int | None = None
    metric: str | None = None
    map: tuple[str, ...] = ()

    @field_validator("features", "exclude", "log", "map", "batch", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given


@dataclass(frozen=True, eq=False)
class ClaimFile:
    claim: Claim
    reference: Reference
    method: TSNE | UMAP
    paths: list[Path]
    """Of the data, and of any annotations."""


def read_claim(path: Path) -> ClaimFile:
    given = _keys_in(path)

    def among(names: Any) -> dict[str, Any]:
        return {name: value for name, value in given.items() if name in names}

    stated = among({*Claim.model_fields, "provenance"})
    if given.get("map"):
        stated.setdefault("method", "own")
    elif "perplexity" in given:
        stated.setdefault("method", "tsne")
    if isinstance(given.get("groups"), list):
        raise InputError(
            'groups is a list, but it should name a column: groups = "region". To use some of '
            'its values, add values = ["north", "south"].'
        )
    if "sheet" in given:
        given["sheet"] = str(given["sheet"])
    with as_input_error():
        claim, opening = Claim(**stated), _Opening(**among(_Opening.model_fields))
        reading = Reading(**among(Reading.model_fields))
    choices = opening.model_dump()
    names = filter(None, (choices.pop("data"), choices.pop("meta")))
    paths = [path.parent / Path(name.replace("\\", "/")).expanduser() for name in names]
    if not paths:
        raise InputError("data is empty, but it should name the file that the claim is about.")
    choices["components"] = choices.pop("principal_components")
    if isinstance(claim.groups, str) and not choices["features"]:
        # Groups that are coded as numbers would otherwise be taken for a feature.
        choices["exclude"] += (claim.groups,)
    dataset = load_dataset(paths[0], next(iter(paths[1:]), None), reading, **choices)
    reference, name = build_reference(dataset), "tsne" if claim.method == "tsne" else "umap"
    method = method_for(name, len(reference), **among(_PARAMETERS))
    assert isinstance(method, TSNE | UMAP)
    return ClaimFile(claim, reference, method, paths)


def _keys_in(path: Path) -> dict[str, Any]:
    called = quoted(path.name)
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{called} is too large to be a claim. Give the TOML that names it.")
        found = tomllib.loads(read_utf8(path, None, []).decode())
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(path))}: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{called} is not TOML: {error}. Text takes straight quotes, as in "
            "kind = \"clusters\", and a Windows path takes 'single' ones."
        ) from None
    given = {name.strip().lower().replace("-", "_"): value for name, value in found.items()}
    known = [*Claim.model_fields, *_Opening.model_fields, *Reading.model_fields, *_PARAMETERS]
    for name in given.keys() - {*known, "provenance"}:
        meant = get_close_matches(name, known, 1)
        advice = f"Did you mean {meant[0]}?" if meant else "docs/claims.md lists the keys."
        if name in Thresholds.model_fields:
            advice = "It belongs under [thresholds]."
        raise InputError(f"{called} has the unknown key {quoted(name)}. {advice}")
    for name in (name for name in ("statement", "kind", "data") if name not in given):
        raise InputError(
            f'{called} lacks {name}. Add a line such as {name} = "...", above any table.'
        )
    return given
