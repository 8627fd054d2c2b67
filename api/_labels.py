"""`mapcheck.labels`."""

from __future__ import annotations

from typing import Any

from mapcheck._additions import opened_for, with_labels, with_map
from mapcheck._progress import new_runner
from mapcheck._results.label_result import Suspects
from mapcheck._rows import Rows
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.sources import Source
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.labels.label_column import label_columns
from mapcheck.compute.studies import label_audit
from mapcheck.compute.studies.map_tasks import plan_map


def labels(
    data: Reference | Source, groups: Any = None, map: Any = None, **options: Any
) -> Suspects:
    """Find the rows whose neighbours carry another label.

    Parameters
    ----------
    data : anything that `audit` takes
    groups : str or labels, optional
        A column's name, or a label for each row. By default, the likeliest column.
    map : optional
        As for `audit`, to compare how the labels mix on it.
    **options
        Of `load`.

    Returns
    -------
    Suspects
        With `summary`, `suspects` (rows in use, from 0, most suspect first), `score`, `kappa` and
        `mixing`.

    Examples
    --------
    >>> mapcheck.labels(table, "species").to_frame().head(20)
    """
    reference, runner = opened_for(data, map, groups, options), new_runner()
    layout, called = None, ""
    if map is not None:
        mapped = with_map(reference, map, {})
        reference, called = mapped.reference, mapped.spec.label_in_sentence
        layout = plan_map(reference, mapped.spec).whole
    if not isinstance(groups, str | None):
        reference, groups = with_labels(reference, groups)
    column = groups or next(iter(label_columns(reference)), None)
    if column is None:
        raise InputError("No column looks like labels. Give them as groups.")
    found = label_audit.run(runner, reference, column, layout, called)
    return Suspects._from(found[0], mixing=found[1], _rows=Rows.of(reference))
