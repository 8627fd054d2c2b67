"""The three methods. Each holds only its own parameters, so perplexity never refits UMAP."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from mapcheck.compute.errors import InputError, as_input_error, quoted

Init = Literal["pca", "random", "library"]
GradientName = Literal["fast", "stock"]
Seed = Annotated[int, Field(ge=0, lt=2**32)]

DEFAULT_K = 15
DEFAULT_PERPLEXITY = 30
DEFAULT_N_NEIGHBORS = 15
DEFAULT_MIN_DIST = 0.1
FEWEST_ROWS = 5
# Memory grows with rows x neighbours; this keeps it from becoming rows x rows.
MOST_NEIGHBOURS = 3000


@dataclass(frozen=True)
class Limits:
    """The largest values that a number of rows allows."""

    rows: int

    @property
    def k(self) -> int:
        return (self.rows - 1) // 2

    @property
    def perplexity(self) -> int:
        return (self.rows - 1) // 3

    @property
    def n_neighbors(self) -> int:
        return self.rows - 1

    def check(self, name: str, value: float, most: float) -> None:
        if value > most:
            raise InputError(
                f"{name} is {value:g}, but {self.rows:,} rows allow at most {most:g}. Lower it."
            )

    def check_k(self, name: str, k: int) -> None:
        if k < 1:
            raise InputError(f"{name} is {k}, but it should be at least 1.")
        self.check(name, k, self.k)
        if k > MOST_NEIGHBOURS:
            raise InputError(f"{name} is {k:,}, but the limit is {MOST_NEIGHBOURS:,}. Lower it.")


class _Method(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    label: ClassVar[str]

    @property
    def reads_matrix(self) -> bool:
        """Whether a fit needs more than the neighbour graph and the PCA."""
        return False


class PCA(_Method):
    label: ClassVar[str] = "PCA"
    name: Literal["pca"] = "pca"

    @property
    def graph_width(self) -> int:
        return 0


class TSNE(_Method):
    label: ClassVar[str] = "t-SNE"
    name: Literal["tsne"] = "tsne"
    perplexity: float = Field(ge=1, le=MOST_NEIGHBOURS / 3)
    init: Init = "pca"
    seed: Seed = 0
    gradient: GradientName = "fast"
    """Ours, or openTSNE's own with its longer schedule."""

    @field_validator("init")
    @classmethod
    def _opentsne_starts_from_pca(cls, init: Init) -> Init:
        return "pca" if init == "library" else init

    @property
    def graph_width(self) -> int:
        return int(3 * self.perplexity)


class UMAP(_Method):
    label: ClassVar[str] = "UMAP"
    name: Literal["umap"] = "umap"
    n_neighbors: int = Field(ge=2, le=MOST_NEIGHBOURS)
    min_dist: float = Field(default=DEFAULT_MIN_DIST, ge=0, le=1)
    init: Init = "pca"
    seed: Seed = 0
    densmap: bool = False
    """Whether it also tries to keep each row's local density."""

    @property
    def reads_matrix(self) -> bool:
        return self.init == "library"

    @property
    def graph_width(self) -> int:
        # umap-learn counts the row itself.
        return self.n_neighbors - 1


Method = PCA | TSNE | UMAP
# Beside the start and the seed, which they share.
OWN_PARAMETERS = {
    "pca": (),
    "tsne": ("perplexity", "gradient"),
    "umap": ("n_neighbors", "min_dist", "densmap"),
}
METHOD_NAMES = tuple(OWN_PARAMETERS)
MAP_NAMES = {"own": "Your map", "pca": PCA.label, "tsne": TSNE.label, "umap": UMAP.label}


def method_for(name: str, rows: int, **parameters: Any) -> Method:
    """A method, checked against the number of rows. Defaults shrink to fit; given values do not."""
    limits = Limits(rows)
    spelling = str(name).lower().replace("-", "")
    with as_input_error():
        if spelling == "pca":
            # Accepted so that one loop can run all three methods.
            return PCA(**{key: parameters[key] for key in parameters.keys() - {"seed", "init"}})
        if spelling == "tsne":
            tsne = TSNE(**{"perplexity": min(DEFAULT_PERPLEXITY, limits.perplexity), **parameters})
            limits.check("perplexity", tsne.perplexity, limits.perplexity)
            return tsne
        if spelling == "umap":
            fitting = min(DEFAULT_N_NEIGHBORS, limits.n_neighbors)
            umap = UMAP(**{"n_neighbors": fitting, **parameters})
            limits.check("n_neighbors", umap.n_neighbors, limits.n_neighbors)
            return umap
    raise InputError(f"There is no method {quoted(name)}. Use one of: {', '.join(METHOD_NAMES)}.")
