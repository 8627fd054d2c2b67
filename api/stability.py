"""The Stability tab's evidence. Each result has a plain `summary` and a `caveat`.

`method` is "tsne" or "umap" with the parameters of `project`, or a map that `project` gave.
"""

from typing import Any

from numpy.typing import ArrayLike

from mapcheck._arguments import Data, as_method, as_reference, as_rows, one_of
from mapcheck._maps import Map
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.evidence import findings
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.stability.null_models import NULLS
from mapcheck.compute.jobs.study import LocalRunner
from mapcheck.compute.maps.registry import DEFAULT_K, OWN_PARAMETERS
from mapcheck.compute.studies import nulls as null_studies
from mapcheck.compute.studies import reduction as reduction_studies
from mapcheck.compute.studies import sweeps
from mapcheck.compute.studies.variants import VARIED

__all__ = ["atlas", "instability", "line_up", "nulls", "reduction", "surface"]


def atlas(
    data: Data, method: str | Map, vary: str, *, even_by: str | None = None, **parameters: Any
) -> findings.Atlas:
    """Maps that differ in one thing: a parameter, "seed", "metric", "scaling" or "subsample"."""
    reference = as_reference(data)
    fitted = as_method(reference, method, **parameters)
    others = {name for key, own in OWN_PARAMETERS.items() if key != fitted.name for name in own}
    varied = one_of("vary", vary, [name for name in VARIED if name not in others])
    column = str(column_of(reference, even_by).name) if even_by else None
    return LocalRunner().run(sweeps.atlas(reference, fitted, varied, DEFAULT_K, column))


def surface(
    data: Data,
    method: str | Map,
    of: str | ArrayLike = "neighbours",
    *,
    across: str = "seed",
    **parameters: Any,
) -> findings.Surface:
    """How "neighbours", the "partition" or some rows fare, over scale by seed, metric or sample."""
    reference = as_reference(data)
    words: tuple[sweeps.Measure, ...] = ("neighbours", "partition")
    measure = one_of("of", of, words) if isinstance(of, str) else as_rows(of, "of", len(reference))
    fitted, columns = (
        as_method(reference, method, **parameters),
        one_of("across", across, sweeps.ACROSS),
    )
    return LocalRunner().run(sweeps.surface(reference, fitted, columns, measure))


def instability(data: Data, method: str | Map, **parameters: Any) -> findings.PerRow:
    """How much each row's neighbours on the map change in twelve reruns."""
    reference = as_reference(data)
    fitted = as_method(reference, method, **parameters)
    return LocalRunner().run(sweeps.instability(reference, {fitted.name: fitted}))


def nulls(data: Data, method: str | Map, **parameters: Any) -> findings.Nulls:
    """The real map beside those of three nulls."""
    reference = as_reference(data)
    return LocalRunner().run(
        null_studies.nulls(reference, as_method(reference, method, **parameters))
    )


def line_up(
    data: Data, method: str | Map, null: str = "copula", *, turn: int = 0, **parameters: Any
) -> findings.LineUp:
    """The real map hidden among nine of one null. Each `turn` is a new line-up."""
    reference = as_reference(data)
    if not isinstance(turn, int) or turn < 0:
        raise InputError(f"turn is {quoted(turn)}, but it should be a whole number from 0.")
    fitted = as_method(reference, method, **parameters)
    return LocalRunner().run(
        null_studies.line_up(reference, fitted, one_of("null", null, NULLS), turn)
    )


def reduction(data: Data, outcome: str, *methods: str | Map) -> findings.Reduction:
    """Cross-validated scores for a column: on all features, on components, and on these maps."""
    reference = as_reference(data)
    fitted = {str(one.name): one for one in (as_method(reference, method) for method in methods)}
    return LocalRunner().run(reduction_studies.reduction(reference, fitted, outcome))
