"""The built-in datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from mapcheck.compute.data import synthetic
from mapcheck.compute.data.annotating import annotate
from mapcheck.compute.data.choices import Scale
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.data.loading import opening_with, read_dataset


@dataclass(frozen=True)
class Example:
    title: str
    make: Callable[[], tuple[pd.DataFrame, pd.DataFrame]]
    """Gives the features and the annotations."""
    scale: Scale = "standard"
    about: str = ""
    to_try: str = ""
    is_listed: bool = True

    def load(self) -> Dataset:
        features, known = self.make()
        dataset = annotate(read_dataset(features, name=self.title), known)
        return opening_with(dataset, LoadOptions(scale=self.scale))


def _from_sklearn(name: str, label: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    from sklearn import datasets  # Slow to import, and most starts open a file instead.

    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    return bunch.data, pd.DataFrame({label: bunch.target_names[bunch.target]})


def _bridge(rows: int) -> Example:
    is_whole = rows == synthetic.BRIDGE_ROWS
    return Example(
        "Lab: sparse bridge" + (f" of {rows} rows" if not is_whole else ""),
        partial(synthetic.sparse_bridge, bridge=rows),
        about="Two dense stretches of one curve, joined by a thin bridge that the maps tear.",
        to_try="Islands shows the rows that join them. Thin the bridge, and see its two ends come "
        "apart.",
        is_listed=is_whole,
    )


BRIDGES = {rows: f"sparse-bridge-{rows}" for rows in range(0, synthetic.BRIDGE_ROWS, 5)}
BRIDGES[synthetic.BRIDGE_ROWS] = "sparse-bridge"
# The keys stand in links, so they and their rows must never change.
EXAMPLES = {
    "digits": Example("Handwritten digits", partial(_from_sklearn, "digits", "digit"), "none"),
    "wine": Example("Wine", partial(_from_sklearn, "wine", "cultivar")),
    "breast-cancer": Example("Breast cancer", partial(_from_sklearn, "breast_cancer", "diagnosis")),
    **{name: _bridge(rows) for rows, name in BRIDGES.items()},
    "three-populations": Example(
        "Lab: three populations",
        synthetic.three_populations,
        about="Three far-apart Gaussians in 20 dimensions: this is what real groups look like.",
        to_try="Move any slider and they stay. Islands finds gaps, and in Stability they beat "
        "every null.",
    ),
    "gaussian-null": Example(
        "Lab: Gaussian null",
        synthetic.gaussian_null,
        about="24 independent columns of noise: there is nothing here to find.",
        to_try="Lower the perplexity, then lasso a clump and test it, or try the line-up in "
        "Stability.",
    ),
    "case-estate": Example(
        "Lab: case estate",
        synthetic.case_estate,
        about="Cases that vary smoothly, from two systems that record six fields differently.",
        to_try="Colour by outcome, then by source. In Islands, drop those fields and watch the "
        "split go.",
    ),
}
FIRST_EXAMPLE = "digits"
