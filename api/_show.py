"""`mapcheck.show`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from mapcheck._progress import in_notebook, new_stage
from mapcheck._results.audit_result import Audit
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.sources import Source

if TYPE_CHECKING:
    from mapcheck.app.server.dashboard import Dashboard


def show(
    data: Reference | Audit | Source | None = None,
    *,
    port: int | None = None,
    browser: bool | None = None,
    block: bool | None = None,
) -> Dashboard:
    """Open the dashboard: under the cell in a notebook, and else in a browser.

    Parameters
    ----------
    data : anything that `load` takes, or the result of `load` or `audit`, optional
        By default it opens on an example.
    port : int, optional
        By default 8050, or a free one if that is taken.
    browser : bool, optional
        Whether to open a browser on it. By default it does, except in a notebook.
    block : bool, optional
        Whether to wait here until Ctrl-C. By default a script waits, and a notebook carries on.

    Returns
    -------
    Dashboard
        With its `url`, `stop()`, and `selection`: the positions of the rows selected in the page.

    Examples
    --------
    >>> dashboard = mapcheck.show(table, block=False)
    >>> table.iloc[dashboard.selection]  # after a lasso
    >>> dashboard.stop()
    """
    from mapcheck.app.server.dashboard import Dashboard

    reference, opening = (data.data, _view_of(data)) if isinstance(data, Audit) else (data, {})
    if not (reference is None or isinstance(reference, Reference)):
        stage = new_stage()
        reference = build_reference(load_dataset(data, None, stage, for_the_page=True), stage=stage)
    dashboard = Dashboard(reference, port=port, opening=opening)
    if in_notebook():
        dashboard._ipython_display_()
    if browser or not in_notebook():
        dashboard.announce(browser is not False)
    is_interactive = "ipykernel" in sys.modules or hasattr(sys, "ps1")
    if not is_interactive if block is None else block:
        dashboard.wait()
    return dashboard


def _view_of(audit: Audit) -> dict[str, str]:
    from mapcheck.app.state.lassos import BY_COLUMN

    if column := audit._grouping.column:
        return {"islands": BY_COLUMN + column, "colour": column}
    return {"islands": audit._spec.name}
