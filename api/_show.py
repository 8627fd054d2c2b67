"""`mapcheck.show`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.sources import Source

if TYPE_CHECKING:
    from mapcheck.app.server.dashboard import Dashboard


def show(
    data: Reference | Source | None = None,
    *,
    port: int | None = None,
    browser: bool = True,
    block: bool | None = None,
) -> Dashboard:
    """Open the dashboard.

    Parameters
    ----------
    data : Reference, or anything that `load` takes, optional
        By default it opens on an example.
    port : int, optional
        By default 8050, or a free one if that is taken.
    browser : bool, default True
        Whether to open a browser on it.
    block : bool, optional
        Whether to wait here until Ctrl-C. By default a script waits, and a notebook carries on.

    Returns
    -------
    Dashboard
        With its `url`, and `stop()`.

    Examples
    --------
    >>> dashboard = mapcheck.show("table.csv", block=False)
    >>> dashboard.stop()
    """
    from mapcheck.app.server.dashboard import Dashboard

    reference = data
    if not (data is None or isinstance(data, Reference)):
        reference = build_reference(load_dataset(data, for_the_page=True))
    dashboard = Dashboard(reference, port=port)
    dashboard.announce(browser)
    is_interactive = "ipykernel" in sys.modules or hasattr(sys, "ps1")
    if not is_interactive if block is None else block:
        dashboard.wait()
    return dashboard
