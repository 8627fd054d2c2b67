"""Cross-validated scores on all features, on principal components and on a map.

Whatever is fitted, the scaler and the reducer too, sees only the rows of its training folds.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.choices import Scale
from mapcheck.compute.evidence.explain.outcomes import FOLDS
from mapcheck.compute.maps.limits import DEFAULT_K
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.progress import Progress

MODELS = ("linear model", "nearest neighbours")
_COMPONENTS = (*range(1, 11), 15, 20, 30, 50)

Inputs = Callable[[Floats, Floats], Iterator[tuple[Floats, Floats]]]
"""From a fold's training and test rows, each set of inputs to try."""


@dataclass(frozen=True, eq=False)
class Scores:
    values: Floats
    """Folds by inputs by models: balanced accuracy for classes, R² for numbers."""


def component_counts(rows: int, width: int) -> list[int]:
    return [count for count in _COMPONENTS if count <= min(width, rows // 2)]


def on_components(
    matrix: Floats, scale: Scale, outcome: Floats, is_class: bool, progress: Progress
) -> Scores:
    """All features first, then each of `component_counts`."""
    from mapcheck.compute.maps.pca import leading_axes

    counts = component_counts(*matrix.shape)

    def inputs(train: Floats, test: Floats) -> Iterator[tuple[Floats, Floats]]:
        yield train, test
        axes = leading_axes(train - train.mean(axis=0), counts[-1])
        yield from ((train @ axes[:, :count], test @ axes[:, :count]) for count in counts)

    return _cross_validated(matrix, scale, outcome, is_class, inputs, progress)


def on_map(
    matrix: Floats,
    scale: Scale,
    outcome: Floats,
    is_class: bool,
    metric: MetricName,
    method: NeighbourEmbedding,
    progress: Progress,
) -> Scores:
    def inputs(train: Floats, test: Floats) -> Iterator[tuple[Floats, Floats]]:
        yield method.fit_and_transform(metric, train, test)

    return _cross_validated(matrix, scale, outcome, is_class, inputs, progress)


def _cross_validated(
    matrix: Floats,
    scale: Scale,
    outcome: Floats,
    is_class: bool,
    inputs: Inputs,
    progress: Progress,
) -> Scores:
    from sklearn import model_selection, preprocessing

    scalers = {
        "none": preprocessing.FunctionTransformer,
        "standard": preprocessing.StandardScaler,
        "robust": preprocessing.RobustScaler,
        "unit": preprocessing.Normalizer,
    }
    splitter = model_selection.StratifiedKFold if is_class else model_selection.KFold
    values = []
    for train, test in splitter(FOLDS, shuffle=True, random_state=0).split(matrix, outcome):
        scaler = scalers[scale]().fit(matrix[train])
        tried = inputs(scaler.transform(matrix[train]), scaler.transform(matrix[test]))
        values.append([_scores(*both, outcome[train], outcome[test], is_class) for both in tried])
        progress(len(values) / FOLDS)
    return Scores(np.array(values))


def _scores(
    train: Floats, test: Floats, known: Floats, truth: Floats, is_class: bool
) -> list[float]:
    from sklearn import linear_model, metrics, neighbors, pipeline, preprocessing
    from sklearn.exceptions import ConvergenceWarning

    k = min(DEFAULT_K, max(1, len(train) // 10))
    linear: Any = linear_model.RidgeCV(np.logspace(-2, 4, 7))
    near, score = neighbors.KNeighborsRegressor(k), metrics.r2_score
    if is_class:
        linear = linear_model.LogisticRegression(class_weight="balanced")
        near, score = neighbors.KNeighborsClassifier(k), metrics.balanced_accuracy_score
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        models = pipeline.make_pipeline(preprocessing.StandardScaler(), linear), near
        return [score(truth, model.fit(train, known).predict(test)) for model in models]


def mean_and_error(folds: Floats) -> tuple[Floats, Floats]:
    """Over the folds, with its standard error."""
    return folds.mean(axis=0), folds.std(axis=0, ddof=1) / np.sqrt(len(folds))
