"""How well an outcome is predicted from all features, from components and from each map."""

import numpy as np

from mapcheck.components.common import charts, study_parts
from mapcheck.components.common.elements import Element
from mapcheck.components.common.theme import Theme
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.findings import Reduction
from mapcheck.compute.evidence.stability.cross_validation import mean_and_error
from mapcheck.compute.maps.registry import METHODS

_LISTED = (1, 2, 3, 5, 10, 20, 50)


def reduction(found: Reduction, theme: Theme) -> list[Element]:
    figures = [
        study_parts.figure(
            name.capitalize(), "bands: ± 1 standard error", _chart(found, model, theme)
        )
        for model, name in enumerate(found.models)
    ]
    inputs = {
        "all features": found.features,
        **{counted(n, "component"): v for n, v in found.components.items() if n in _LISTED},
        **{f"{METHODS[name].label}, 2 coordinates": folds for name, folds in found.maps.items()},
    }
    lines = [
        [name, *(f"{m:.3f} ± {e:.3f}" for m, e in zip(*mean_and_error(folds), strict=True))]
        for name, folds in inputs.items()
    ]
    table = study_parts.table([found.score, *found.models], lines)
    return study_parts.finding(found, study_parts.across(*figures, table, kind="tall"))


def _chart(found: Reduction, model: int, theme: Theme) -> Element:
    counts, colour = list(found.components), theme.methods["pca"]
    mean, error = mean_and_error(np.array([v[:, model] for v in found.components.values()]).T)
    ends = [0.9, 1.1 * counts[-1]]
    traces = [
        charts.band(counts, mean - error, mean + error, colour),
        charts.line(counts, mean, "components", colour),
        charts.line(ends, [found.features[:, model].mean()] * 2, "all features", theme.ink, "dash"),
        *(
            charts.line(
                ends, [v[:, model].mean()] * 2, METHODS[name].label, theme.methods[name], "dash"
            )
            for name, v in found.maps.items()
        ),
        charts.line(ends, [found.chance] * 2, "chance", theme.muted, "dot"),
    ]
    lowest = min(found.chance, *(min(trace["y"]) for trace in traces))
    up = charts.axis(found.score, range=[max(lowest, -0.5) - 0.02, 1.02])
    return charts.chart(traces, charts.log_axis("principal components", _LISTED), up, theme)
