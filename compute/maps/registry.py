"""The methods. To add one, write a `Method` in a module of its own, and list it in `METHODS`."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer

from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.maps.method import SHARED_PARAMETERS, Method, NeighbourEmbedding
from mapcheck.compute.maps.pacmap import PaCMAP
from mapcheck.compute.maps.parameters import Parameter
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.maps.tsne import TSNE
from mapcheck.compute.maps.umap import UMAP

# Add to the end: `page_settings` gives a parameter's plain name to the first method that has it.
METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (
        PCA,
        TSNE,
        UMAP,
        PaCMAP,
    )
}
DEFAULT_METHODS = (PCA.name, TSNE.name, UMAP.name)
# Whose islands are judged, and who reruns a map, where nothing else says.
USUAL_METHOD = UMAP.name


def method_named(name: str) -> type[Method]:
    if (method := METHODS.get(str(name).strip().lower().replace("-", ""))) is None:
        raise InputError(f"There is no method {quoted(name)}. Use one of: {', '.join(METHODS)}.")
    return method


def method_for(name: str, rows: int, /, **parameters: Any) -> Method:
    """Any method accepts a start and a seed, so that one loop can run them all."""
    kind = method_named(name)
    kind.check_installed()
    unused = {shared for shared in SHARED_PARAMETERS if shared not in kind.model_fields}
    return kind.for_rows(rows, **{n: value for n, value in parameters.items() if n not in unused})


def method_from(name: str, rows: int, given: Mapping[str, Any]) -> Method:
    """With its own parameters among those of all methods. None stands for a default."""
    fields = method_named(name).model_fields
    return method_for(name, rows, **{n: given[n] for n in fields if given.get(n) is not None})


def rerunnable() -> dict[str, type[NeighbourEmbedding]]:
    return {
        name: method
        for name, method in METHODS.items()
        if issubclass(method, NeighbourEmbedding) and method.is_installed()
    }


def all_parameters() -> list[Parameter]:
    return [parameter for method in METHODS.values() for parameter in method.parameters()]


def page_settings() -> dict[str, Parameter]:
    """Each has its own control, and its name in a link: n_neighbors, pacmap_n_neighbors."""
    settings: dict[str, Parameter] = {}
    for one in all_parameters():
        settings[f"{one.method}_{one.name}" if one.name in settings else one.name] = one
    return settings


def settings_of(method: str) -> dict[str, Parameter]:
    """One method's part of the `page_settings`."""
    return {name: one for name, one in page_settings().items() if one.method == method}


def method_record(method: Method) -> dict[str, Any]:
    return {"name": method.name, **method.model_dump()}


def _from_record(record: Any) -> Any:
    if not isinstance(record, Mapping):
        return record
    parameters = dict(record)
    return method_named(parameters.pop("name", None)).model_validate(parameters)


# For the fields of models, which store a method as its name and its parameters.
StoredMethod = Annotated[Method, BeforeValidator(_from_record), PlainSerializer(method_record)]
StoredEmbedding = Annotated[
    NeighbourEmbedding, BeforeValidator(_from_record), PlainSerializer(method_record)
]
