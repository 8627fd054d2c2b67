"""One map of a reference: its name, and the method or the columns that it comes from."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from mapcheck.compute.maps.method import Method, NeighbourEmbedding
from mapcheck.compute.maps.registry import USUAL_METHOD, StoredMethod, method_from, rerunnable

OWN = "own"
"""The name of the user's first map. Others are "own:" and their columns."""


class MapSpec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    """In links, JSON and the columns of a download."""
    called: str = "map"
    """On screen. For the user's own, the words after "your"."""
    method: StoredMethod | None = None
    """None for a map that the user brought."""
    columns: tuple[str, ...] = ()
    """Of the dataset, if that holds its coordinates."""
    dimensions: int = 2
    axes: tuple[int, int] = (0, 1)
    """The two dimensions that are drawn. Scores use them all."""
    number: int = 0
    """Its place among the user's maps, which gives it a colour."""

    @classmethod
    def fitted(cls, method: Method) -> "MapSpec":
        return cls(name=method.name, called=method.label, method=method)

    @property
    def label(self) -> str:
        """It may hold the user's text."""
        return self.called if self.method else f"Your {self.called}"

    @property
    def label_in_sentence(self) -> str:
        return self.called if self.method else f"your {self.called}"

    @property
    def caution(self) -> str:
        return (self.method or Method).caution

    def in_words(self, rows: int) -> str:
        if self.method:
            return self.method.in_words(rows)
        source = ", ".join(self.columns) or "as given"
        if self.dimensions == 2:
            return source
        across, up = (axis + 1 for axis in self.axes)
        return f"{source}; scored in {self.dimensions}-D, drawn by axes {across} and {up}"

    def described(self, rows: int) -> str:
        return ": ".join(filter(None, (self.label_in_sentence, self.in_words(rows))))

    @property
    def rerun_as(self) -> type[NeighbourEmbedding]:
        """The method that reruns it. The user's map is taken for a UMAP unless its name says."""
        words = self.method.name if self.method else " ".join(self.columns)
        spelling, methods = words.lower().replace("-", ""), rerunnable()
        return next((m for name, m in methods.items() if name in spelling), methods[USUAL_METHOD])

    def rerun_method(self, rows: int, parameters: Mapping[str, Any]) -> NeighbourEmbedding:
        """`parameters` count only if it has no such method of its own. None is a default."""
        if isinstance(self.method, NeighbourEmbedding):
            return self.method
        usual = {} if self.method else self.rerun_as.as_users_run
        given = {name: value for name, value in parameters.items() if value is not None}
        method = method_from(self.rerun_as.name, rows, {**usual, **given})
        assert isinstance(method, NeighbourEmbedding)
        return method
