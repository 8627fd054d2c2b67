"""t-SNE (van der Maaten and Hinton, 2008). descent.py or opentsne.py fits it."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.limits import MOST_NEIGHBOURS
from mapcheck.compute.maps.method import FitInputs, NeighbourEmbedding
from mapcheck.compute.maps.parameters import NeighbourhoodSize, Switch
from mapcheck.compute.neighbours.metrics import MetricName

# Of the fast gradient.
EARLY_ITERATIONS, LATE_ITERATIONS = 125, 375

_PERPLEXITY = NeighbourhoodSize(
    "Roughly how many neighbours each row attends to",
    most=lambda rows: (rows - 1) // 3,
    sweep=(2, 5, 10, 20, 30, 50, 100, 200),
)
_GRADIENT = Switch(
    "Stock is openTSNE's own gradient and schedule: as good, and several times slower",
    labels={"fast": "fast", "stock": "stock"},
)


class TSNE(NeighbourEmbedding):
    name: ClassVar[str] = "tsne"
    label: ClassVar[str] = "t-SNE"
    keeps: ClassVar[str] = "keeps probable neighbours"
    colours: ClassVar[tuple[str, str]] = ("#8a4fc7", "#b88af0")

    perplexity: Annotated[float, _PERPLEXITY] = Field(30, ge=1, le=MOST_NEIGHBOURS / 3)
    gradient: Annotated[Literal["fast", "stock"], _GRADIENT] = "fast"

    def fit(self, given: FitInputs) -> Floats:
        if self.gradient == "stock":
            from mapcheck.compute.maps.tsne.opentsne import fit_stock

            return fit_stock(self, given)
        from mapcheck.compute.maps.tsne.descent import fit_fast

        return fit_fast(self, given)

    def fit_and_transform(
        self, metric: MetricName, train: Floats, test: Floats
    ) -> tuple[Floats, Floats]:
        from mapcheck.compute.maps.tsne.opentsne import fit_and_transform

        return fit_and_transform(self, metric, train, test)

    @property
    def graph_width(self) -> int:
        return int(3 * self.perplexity)

    @property
    def places_new_rows(self) -> bool:
        return True

    @property
    def is_quick(self) -> bool:
        return self.gradient == "fast"

    def variant(self, rows: int) -> str:
        return "our gradient" if self.gradient == "fast" else "openTSNE’s gradient"

    @classmethod
    def preload(cls) -> None:
        import mapcheck.compute.maps.tsne.descent  # noqa: F401
