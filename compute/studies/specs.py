"""What to compute, as frozen values."""

from pydantic import BaseModel, ConfigDict

from mapcheck.compute.data.choices import Choices
from mapcheck.compute.maps.registry import Method


class ReferenceSpec(BaseModel):
    model_config = ConfigDict(frozen=True)

    dataset: str
    choices: Choices


class MapSpec(BaseModel):
    model_config = ConfigDict(frozen=True)

    reference: ReferenceSpec
    method: Method | None
    """None stands for the user's own map."""
