"""UMAP (McInnes, Healy and Melville, 2018). parallel_layout.py or umap_learn.py fits it."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, model_validator

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.limits import MOST_NEIGHBOURS
from mapcheck.compute.maps.method import FitInputs, NeighbourEmbedding
from mapcheck.compute.maps.parameters import NeighbourhoodSize, Slider, Switch
from mapcheck.compute.neighbours.metrics import MetricName

# umap-learn's keywords for its classic layout, whose default is due to change.
CLASSIC: dict[str, Any] = {"compatibility_layout": True}

_N_NEIGHBORS = NeighbourhoodSize(
    "The size of each row's neighbourhood, itself included",
    most=lambda rows: rows - 1,
    sweep=(3, 5, 10, 15, 30, 50, 100, 200),
)
_MIN_DIST = Slider(
    "How tightly points may pack on the map",
    stops=(0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1),
    step=0.01,
    sweep=(0, 0.05, 0.1, 0.25, 0.5, 0.99),
)
_LAYOUT = Switch(
    "Stock is the UMAP that most people run: umap-learn's classic layout and spectral start. "
    "Fast is our parallel layout, with the same forces, from the PCA",
    labels={"fast": "fast", "stock": "stock"},
)
_DENSMAP = Switch(
    "densMAP also tries to keep each row's local density", labels={False: "plain", True: "densMAP"}
)


class UMAP(NeighbourEmbedding):
    name: ClassVar[str] = "umap"
    label: ClassVar[str] = "UMAP"
    keeps: ClassVar[str] = "keeps a fuzzy neighbour graph"
    colours: ClassVar[tuple[str, str]] = ("#b98600", "#e6b93c")
    own_start: ClassVar[str | None] = "UMAP’s own start"
    as_users_run: ClassVar[Mapping[str, Any]] = {"layout": "stock"}

    n_neighbors: Annotated[int, _N_NEIGHBORS] = Field(15, ge=2, le=MOST_NEIGHBOURS)
    min_dist: Annotated[float, _MIN_DIST] = Field(0.1, ge=0, le=1)
    layout: Annotated[Literal["fast", "stock"], _LAYOUT] = "fast"
    densmap: Annotated[bool, _DENSMAP] = False

    @model_validator(mode="before")
    @classmethod
    def _stock_starts_as_the_library_does(cls, given: Any) -> Any:
        is_stock = isinstance(given, dict) and given.get("layout") == "stock"
        return {"init": "library", **given} if is_stock else given

    def fit(self, given: FitInputs) -> Floats:
        if self.is_classic:
            from mapcheck.compute.maps.umap.umap_learn import fit_classic

            return fit_classic(self, given)
        from mapcheck.compute.maps.umap.parallel_layout import fit_parallel

        return fit_parallel(self, given)

    def fit_and_transform(
        self, metric: MetricName, train: Floats, test: Floats
    ) -> tuple[Floats, Floats]:
        from mapcheck.compute.maps.umap.umap_learn import fit_and_transform

        return fit_and_transform(self, metric, train, test)

    @property
    def graph_width(self) -> int:
        # umap-learn counts the row itself.
        return self.n_neighbors - 1

    @property
    def reads_matrix(self) -> bool:
        return self.init == "library"

    @property
    def places_new_rows(self) -> bool:
        return not self.densmap

    @property
    def is_quick(self) -> bool:
        return not self.is_classic

    @property
    def is_classic(self) -> bool:
        return self.layout == "stock" or self.densmap

    @property
    def compiles_slowly(self) -> bool:
        return self.is_classic or self.init == "library"

    def variant(self, rows: int) -> str:
        if self.densmap:
            return "densMAP"
        if self.is_classic and self.init == "library":
            return "stock: classic layout, spectral start"
        return "classic layout" if self.is_classic else "parallel layout"

    @classmethod
    def preload(cls) -> None:
        import mapcheck.compute.maps.umap.parallel_layout  # noqa: F401
