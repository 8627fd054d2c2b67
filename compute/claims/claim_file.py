"""A claim as TOML, with the data and the choices that it names."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from mapcheck.compute.claims.claim import Claim, Thresholds
from mapcheck.compute.data.load_options import OPTIONS, LoadOptions
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.readers.text import read_utf8
from mapcheck.compute.data.reference import Reference, map_named
from mapcheck.compute.errors import InputError, as_input_error, quoted
from mapcheck.compute.maps.map_spec import OWN, MapSpec
from mapcheck.compute.maps.method import SHARED_PARAMETERS, NeighbourEmbedding
from mapcheck.compute.maps.registry import USUAL_METHOD, all_parameters, rerunnable
from mapcheck.compute.progress import Stage, no_stage

_MOST_BYTES = 64 << 20
PARAMETERS = (*(one.name for one in all_parameters()), *SHARED_PARAMETERS)
LOAD_KEYS = {option.claim_key or name: name for name, option in OPTIONS.items()}


@dataclass(frozen=True, eq=False)
class ClaimFile:
    claim: Claim
    reference: Reference
    spec: MapSpec
    method: NeighbourEmbedding
    paths: list[Path]
    """Of the data, and of any annotations."""
    folders: dict[str, str]
    """Those of the model and the images, where it names any."""


def read_claim(path: Path, stage: Stage = no_stage) -> ClaimFile:
    given = _keys_in(path)

    def among(names: Any) -> dict[str, Any]:
        return {name: value for name, value in given.items() if name in names}

    stated = among({*Claim.model_fields, "provenance"})
    stated.setdefault("method", map_meant(given))
    if isinstance(given.get("groups"), list):
        raise InputError(
            'groups is a list, but it should name a column: groups = "region". To use some of '
            'its values, add values = ["north", "south"].'
        )
    with as_input_error():
        claim = Claim(**stated)
    options = LoadOptions.of(**{LOAD_KEYS[key]: value for key, value in among(LOAD_KEYS).items()})
    paths = [_path_in(path, key, given[key]) for key in ("data", "meta") if given.get(key)]
    if not given["data"]:
        raise InputError("data is empty, but it should name the file that the claim is about.")
    named = {key: _path_in(path, key, given[key]) for key in ("model", "images") if given.get(key)}
    # A model that is no folder beside the claim is a name on Hugging Face.
    folders = {k: str(one.resolve()) for k, one in named.items() if k == "images" or one.is_dir()}
    changes: dict[str, Any] = {"meta": next(iter(paths[1:]), None), **folders}
    if isinstance(claim.groups, str) and not options.features:
        # Groups that are coded as numbers would otherwise be taken for a feature.
        changes["exclude"] = (*options.exclude, claim.groups)
    reference = build_reference(load_dataset(paths[0], options.model_copy(update=changes), stage))
    parameters = among(PARAMETERS)
    spec = map_named(reference, claim.method, parameters)
    method = reference.rerun_method(spec, parameters)
    check_parameters(parameters, spec, method)
    claim = claim.model_copy(update={"method": spec.name})
    return ClaimFile(claim, reference, spec, method, paths, folders)


def check_keys(given: Iterable[str], called: str, more: Iterable[str] = ()) -> None:
    known = [*Claim.model_fields, "data", *LOAD_KEYS, *PARAMETERS, *more]
    if unknown := [name for name in given if name not in (*known, "provenance")]:
        name = unknown[0]
        meant = get_close_matches(name, known, 1)
        advice = f"Did you mean {meant[0]}?" if meant else "docs/claims.md lists the keys."
        if name in Thresholds.model_fields:
            advice = "It belongs under [thresholds]."
        raise InputError(f"{called} has the unknown key {quoted(name)}. {advice}")


def check_parameters(given: Iterable[str], spec: MapSpec, method: NeighbourEmbedding) -> None:
    used = {*type(method).model_fields, *type(spec.method or method).model_fields}
    if unused := [name for name in given if name not in used]:
        raise InputError(f"{method.label} has no parameter {quoted(unused[0])}.")


def map_meant(given: dict[str, Any]) -> str:
    """The user's own, or else the method whose scale is given."""
    if given.get("map"):
        return OWN
    scaled = [name for name, method in rerunnable().items() if given.keys() & method.limits(0)]
    return scaled[0] if scaled else USUAL_METHOD


def _path_in(claim: Path, key: str, name: object) -> Path:
    if not isinstance(name, str):
        raise InputError(f"{key} is {quoted(name)}, but it should be the name of a file.")
    return claim.parent / Path(name.replace("\\", "/")).expanduser()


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
    check_keys(given, called)
    if lacking := [name for name in ("statement", "kind", "data") if name not in given]:
        name = lacking[0]
        raise InputError(
            f'{called} lacks {name}. Add a line such as {name} = "...", above any table.'
        )
    return given
