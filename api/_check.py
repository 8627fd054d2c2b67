"""`mapcheck.check`."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mapcheck._additions import opened_for, with_labels, with_map
from mapcheck._arguments import as_rows
from mapcheck._progress import new_stage
from mapcheck._results.audit_result import Audit
from mapcheck._results.card_result import Card
from mapcheck.compute.claims import claim_file
from mapcheck.compute.claims.checking import checked, lineage_of, stored_cards
from mapcheck.compute.claims.claim import Claim
from mapcheck.compute.claims.data_sources import hash_of
from mapcheck.compute.data.load_options import OPTIONS
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, as_input_error, quoted
from mapcheck.compute.jobs.local_runner import LocalRunner

_STATED = {*Claim.model_fields, "provenance"}


def check(source: Any = None, /, statement: str | None = None, **keys: Any) -> Card:
    """Test a claim, and keep it with its evidence as a card.

    The card and its data are stored in the workspace, where the Claims tab and `mapcheck cards`
    find them.

    Parameters
    ----------
    source : data, the result of `audit`, a dict of these keys, or the path of a claim file
        Data is anything that `audit` takes. An audit brings its map and its groups along.
    statement : str
        The claim in words.
    kind : {"clusters", "trajectory", "manifold", "neighbours"}, default "clusters"
    groups : str, labels or dict, optional
        A column's name; a label for each row; or names, each with a rule ("mass > 4500"), row
        ids, a mask or positions from 0.
    external, nuisance : str or list of str, optional
        Columns that the map never saw and that should differ; and those that must not explain it.
    map : optional
        As for `audit`.
    **keys
        Any other key of a claim file (docs/claims.md), or keyword of `load`.

    Returns
    -------
    Card
        With `outcome` ("supported", "narrowed", "rejected" or "incomplete"), `summary`, `checks`,
        `cannot_show` and `name`. `save(path)` writes it for `mapcheck replay`.

    Examples
    --------
    >>> card = mapcheck.check(table, "The segments are real", groups="segment", external="churn")
    >>> card.outcome
    >>> mapcheck.check("species.toml")
    """
    stage = new_stage()
    if statement is not None:
        keys["statement"] = statement
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".toml":
        if keys:
            raise InputError(
                f"A claim file holds the whole claim. Put {quoted(next(iter(keys)))} in it."
            )
        path = Path(source).expanduser()
        given, lineage = claim_file.read_claim(path, stage), lineage_of(path)
    else:
        if isinstance(source, Mapping):
            keys = {**source, **keys}
        elif source is not None:
            keys = {"statement" if "data" in keys else "data": source, **keys}
        given = _claim_in(keys)
        # The same words on the same data make the next version of one card.
        named = f"{hash_of(given.reference.dataset)} {given.claim.statement}"
        lineage = hashlib.sha256(named.encode(errors="replace")).hexdigest()[:16]
    card = checked(stored_cards(), given, lineage, LocalRunner(stage))
    return Card._of(card, given.reference.dataset)


def _claim_in(keys: dict[str, Any]) -> claim_file.ClaimFile:
    keys = {claim_file.LOAD_KEYS.get(n, n) if n not in _STATED else n: v for n, v in keys.items()}
    keys = {name: value for name, value in keys.items() if value is not None}
    claim_file.check_keys(keys, "The claim", [*OPTIONS])
    for name in ("data", "statement"):
        if name not in keys:
            raise InputError(
                f"The claim lacks its {name}. Call it as check(data, 'These groups are real', ...)."
            )
    stated = {"kind": "clusters"} | {n: v for n, v in keys.items() if n in _STATED}
    options = {n: v for n, v in keys.items() if n in OPTIONS and n not in (*_STATED, "map")}
    parameters = {name: keys[name] for name in claim_file.PARAMETERS if name in keys}
    data, given_map, groups = keys["data"], keys.get("map"), stated.pop("groups", None)
    if isinstance(data, Audit):
        if groups is None and stated["kind"] in ("clusters", "trajectory"):
            groups = data._grouping.column or {one.name: one.rows for one in data.islands}
            are_found = data._grouping.source == "map"
            stated = {"found_as_islands": are_found, "drawn_on_map": are_found} | stated
        if given_map is None and "method" not in stated:
            given_map = data._spec.name
            parameters = (data.map.parameters if data.map else {}) | parameters
        data = data.data

    reference = opened_for(data, given_map, groups, options)
    if given_map is None and (parameters or "method" in stated):
        given_map = stated.get("method") or claim_file.map_meant(keys)
    mapped = with_map(reference, given_map, parameters)
    claim_file.check_parameters(parameters, mapped.spec, mapped.rerun_with)
    reference = mapped.reference
    if isinstance(groups, Mapping):
        groups = {str(name): _members(reference, name, rows) for name, rows in groups.items()}
    elif not isinstance(groups, str | None):
        reference, groups = with_labels(reference, groups)
    with as_input_error():
        claim = Claim(**stated | {"groups": groups, "method": mapped.spec.name})
    paths = [file.path for file in reference.dataset.files]
    return claim_file.ClaimFile(claim, reference, mapped.spec, mapped.rerun_with, paths, {})


def _members(reference: Reference, name: object, given: Any) -> str | list[str]:
    """A rule or ids, which are all that a claim stores."""
    if isinstance(given, str):
        return given
    values = np.asarray(list(given) if isinstance(given, set | frozenset) else given)
    if not pd.api.types.is_numeric_dtype(values):
        return list(map(str, values))
    if values.dtype == bool and values.shape == (len(reference.dataset.table),):
        values = values[reference.positions]
    return [reference.ids[row] for row in as_rows(values, quoted(name), len(reference))]
