"""The built-in datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from mapcheck.compute.data import lab
from mapcheck.compute.data.choices import Scale
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.loading import annotate, opening_with, read_dataset


@dataclass(frozen=True)
class Example:
    title: str
    make: Callable[[], tuple[pd.DataFrame, pd.DataFrame]]
    """Gives the features and the annotations."""
    scale: Scale = "standard"

    def load(self) -> Dataset:
        features, known = self.make()
        return opening_with(
            annotate(read_dataset(features, name=self.title), known), scale=self.scale
        )


def _from_sklearn(name: str, label: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    from sklearn import datasets  # Slow to import, and most starts open a file instead.

    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    return bunch.data, pd.DataFrame({label: bunch.target_names[bunch.target]})


# The keys stand in links, so they and their rows must never change.
EXAMPLES = {
    "digits": Example("Handwritten digits", partial(_from_sklearn, "digits", "digit"), "none"),
    "wine": Example("Wine", partial(_from_sklearn, "wine", "cultivar")),
    "breast-cancer": Example("Breast cancer", partial(_from_sklearn, "breast_cancer", "diagnosis")),
    "sparse-bridge": Example("Lab: sparse bridge", lab.sparse_bridge),
    "three-populations": Example("Lab: three populations", lab.three_populations),
    "gaussian-null": Example("Lab: Gaussian null", lab.gaussian_null),
    "case-estate": Example("Lab: case estate", lab.case_estate),
}
FIRST_EXAMPLE = "digits"
