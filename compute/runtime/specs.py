"""What to compute, as frozen values."""

from pydantic import BaseModel, ConfigDict

from mapcheck.compute.data.dataset import Scale
from mapcheck.compute.maps.methods import Method
from mapcheck.compute.maps.space import Metric


class ReferenceSpec(BaseModel):
    model_config = ConfigDict(frozen=True)

    dataset: str
    scale: Scale
    metric: Metric


class MapSpec(BaseModel):
    model_config = ConfigDict(frozen=True)

    reference: ReferenceSpec
    method: Method | None
    """None stands for the map that came with the dataset."""
