"""`mapcheck.audit`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from mapcheck._additions import opened_for, with_map
from mapcheck._arguments import as_grouping, as_k
from mapcheck._maps import as_result
from mapcheck._progress import new_runner
from mapcheck._results import loaded
from mapcheck._results.audit_result import Audit
from mapcheck._results.map_results import Fidelity
from mapcheck._rows import Rows
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.sources import Source
from mapcheck.compute.evidence.naming.captions import captioned
from mapcheck.compute.maps.limits import most_k
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.studies.island_study import assess, islands_of
from mapcheck.compute.studies.map_tasks import plan_map, scores_task

_SHORTEST_CURVE = 50
# A random map's trustworthiness is about 0.5.
_AS_BY_CHANCE = 0.55
_UNRELATED = "The map is hardly better than a random one: check that its rows line up."


def audit(
    data: Reference | Source,
    map: Any = None,
    groups: Any = None,
    *,
    k: int | None = None,
    stability: bool = True,
    labels_from: str | None = None,
    **options: Any,
) -> Audit:
    """Score a map, and say which of its islands, or of your groups, are real.

    Parameters
    ----------
    data : AnnData, DataFrame, array, path, or the result of `load`
        A bare array is the reference space as it stands. The rest are prepared as by `load`.
    map : str, coordinates or a fitted object, optional
        A method for us to fit ("pca", "tsne", "umap"); a map in the data ("X_umap", "x,y"); two
        or three coordinates for each row; a map from `project`; or a fitted umap-learn, openTSNE
        or scikit-learn object. By default the data's own map, or else our UMAP.
    groups : str, labels or dict, optional
        A column's name, a label for each row, or names with their rows. By default, the islands
        of the map.
    k : int, optional
        How many nearest rows count as neighbours. By default 15.
    stability : bool, default True
        Whether to fit twelve more maps, to see if each group comes back.
    labels_from : {"features", "elsewhere"}, optional
        Whether `groups` are a clustering or known classes. By default it is guessed.
    **options
        Of `load`, such as `features`, `scale` and `metric`.

    Returns
    -------
    Audit
        With all that `islands` gives, and `fidelity` (the curves), `trustworthiness`,
        `continuity` and `overlap` (at `k`), `distance_correlation`, `coords` and `data`.
        Its methods are `plot`, `to_frame`, `annotate` and `slide`.

    Examples
    --------
    >>> result = mapcheck.audit(adata, groups="leiden")
    >>> result.plot().figure.savefig("umap.pdf")
    >>> result.annotate(adata)
    >>> mapcheck.audit(embeddings, umap.UMAP(metric="cosine").fit(embeddings))
    """
    mapped, runner = with_map(opened_for(data, map, groups, options), map, {}), new_runner()
    reference, spec = loaded.Reference._from(mapped.reference), mapped.spec
    k, tasks = as_k(k, len(reference)), plan_map(reference, spec)
    given = None if groups is None else as_grouping(reference, groups)

    whole, drawn = runner.in_stages(tasks.whole), runner.result(tasks.layout)
    max_k = max(k, min(_SHORTEST_CURVE, most_k(len(reference))))
    [scores] = runner.in_stages(scores_task(reference, [tasks.whole], max_k, False))
    grouping = (given or islands_of(spec, drawn)).with_origin(reference, labels_from)
    grouping = captioned(reference, grouping)
    report = assess(runner, reference, grouping, mapped.rerun_with if stability else None)

    if spec.method is None and scores.trustworthiness[k - 1] < _AS_BY_CHANCE:
        report = replace(report, lead=f"{_UNRELATED} {report.lead}")
    notes = [*report.notes, *mapped.notes, *_on_the_map(reference, spec, "scale" in options)]
    described, rows = spec.described(len(reference)), Rows.of(reference)
    result = Audit._of(replace(report, notes=notes), reference, grouping, drawn.coords, described)
    vars(result).update(
        fidelity=Fidelity._from(scores, _rows=rows, _k=k),
        k=k,
        coords=whole.coords,
        map=as_result(reference, spec.method, whole, rows) if spec.method else None,
        _spec=spec,
    )
    return result


def _on_the_map(reference: Reference, spec: MapSpec, is_scale_chosen: bool) -> list[str]:
    notes = []
    others = [",".join(s.columns) for s in reference.own_maps.values() if s.columns != spec.columns]
    if others:
        offered = " or ".join(f"map={name!r}" for name in others)
        notes.append(f"To check a map that came with the data, give {offered}.")
    if spec.method is None and reference.scale != "none" and not is_scale_chosen:
        notes.append(
            "Your map is scored against features that mapcheck scaled. If it was made from them "
            "as they stand, give scale='none'."
        )
    return notes
