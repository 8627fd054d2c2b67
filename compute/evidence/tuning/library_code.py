"""The Python that makes a recommended map without mapcheck."""

from typing import Any

import numpy as np

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.tsne import EARLY_ITERATIONS, LATE_ITERATIONS, TSNE
from mapcheck.compute.maps.umap import CLASSIC, UMAP
from mapcheck.compute.neighbours.metrics import PRECOMPUTED

# openTSNE's approximate search has no other metric at every size.
_SEARCHED_BY_OPENTSNE = ("euclidean", "cosine", "manhattan", PRECOMPUTED)


def library_code(reference: Reference, method: Method) -> str:
    """It reads `X`, and sets `embedding`. A comment above says what `X` has to be."""
    # Gower's distance is Manhattan's on the reference's matrix, whose columns are scaled by range.
    metric = "manhattan" if reference.metric == "gower" else reference.metric
    is_scaled = _is_only_standardised(reference)
    given = "X.astype(bool)" if metric == "jaccard" else "scale(X)" if is_scaled else "X"
    if isinstance(method, TSNE) and metric == "correlation":
        # openTSNE lacks it, but it is the cosine of centred rows.
        metric, given = "cosine", f"scale({given}, axis=1)"
    imports = "from sklearn.preprocessing import scale\n" * given.startswith("scale")
    if isinstance(method, UMAP):
        model = _call("umap.UMAP", _of_umap(method, metric))
        imports = f"import umap  # umap-learn 0.6 or later\n{imports}"
        line = f"{imports}embedding = {model}.fit_transform({given})"
    elif isinstance(method, TSNE):
        model = _call("openTSNE.TSNE", _of_tsne(method, metric))
        line = f"import openTSNE\n{imports}embedding = {model}.fit({given})"
    else:
        options = {"metric": metric, **method.model_dump()}
        call = _call("mapcheck.project", options, given, f'"{method.name}"')
        line = f"import mapcheck\n{imports}embedding = {call}.coords"
    return f"# X is {_what_it_reads(reference, is_scaled)}\n{line}"


def _of_umap(method: UMAP, metric: str) -> dict[str, Any]:
    return {
        "n_neighbors": method.n_neighbors,
        "min_dist": method.min_dist,
        "metric": metric,
        "init": "spectral" if metric == PRECOMPUTED else "pca",
        **CLASSIC,
        "random_state": method.seed,
        # A seed forces this, with a warning if it is not said.
        "n_jobs": 1,
    }


def _of_tsne(method: TSNE, metric: str) -> dict[str, Any]:
    return {
        "perplexity": method.perplexity,
        "metric": metric,
        **({} if metric in _SEARCHED_BY_OPENTSNE else {"neighbors": "exact"}),
        "initialization": "spectral" if metric == PRECOMPUTED else "pca",
        "early_exaggeration_iter": EARLY_ITERATIONS,
        "n_iter": LATE_ITERATIONS,
        "random_state": method.seed,
    }


def _call(function: str, keywords: dict[str, Any], *first: str) -> str:
    def written(value: object) -> str:
        if isinstance(value, str):
            return f'"{value}"'
        return f"{value:g}" if isinstance(value, float) else str(value)

    given = (f"{name}={written(value)}" for name, value in keywords.items())
    return f"{function}({', '.join([*first, *given])})"


def _is_only_standardised(reference: Reference) -> bool:
    """Then the line scales X itself, which does no harm to a matrix that has been scaled."""
    return (
        reference.scale == "standard"
        and not reference.is_reduced
        and reference.matrix.shape[1] == len(reference.features)
        and bool(np.allclose(reference.matrix.std(axis=0), 1, atol=0.02))
        and bool(np.allclose(reference.matrix.mean(axis=0), 0, atol=1e-6))
    )


def _what_it_reads(reference: Reference, is_scaled: bool) -> str:
    rows, width = reference.matrix.shape
    size = f"{rows:,} x {width:,}"
    if reference.metric == PRECOMPUTED:
        return f"the {size} distances"
    steps = "; ".join(reference.summary[1:-1])
    # A column's name must not end the comment.
    steps = "".join(letter if letter.isprintable() else " " for letter in steps)
    either = "before or after standardising" if is_scaled else steps
    return f"the {size} reference space ({either}), as in mapcheck.load(...).matrix"
