"""From a file, a frame or an array to a dataset, with the choices that it opens with."""

from mapcheck.compute.data.annotating import annotate
from mapcheck.compute.data.choices import EVERY_FEATURE, Choices, centring
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.columns.suggestions import looks_transposed, suggest_scaling
from mapcheck.compute.data.dataset import Column, Dataset, Description
from mapcheck.compute.data.load_options import LoadOptions, Reading
from mapcheck.compute.data.own_maps import first_map_in, maps_named
from mapcheck.compute.data.preprocess.transpose import transposed
from mapcheck.compute.data.readers.dispatch import read_file
from mapcheck.compute.data.sources import Source, as_file, in_memory, is_bare
from mapcheck.compute.neighbours.metrics import metric_named


def read_dataset(
    source: Source, reading: Reading | None = None, name: str | None = None
) -> Dataset:
    reading, file, kind = reading or Reading(), as_file(source), None
    if file:
        table, kind = read_file(file, reading)
    else:
        table = in_memory(source)
    if reading.transpose:
        table = transposed(table)
    columns = guess_roles(table)
    if is_bare(source):
        columns = [
            Column(name=c.name, kind=c.kind, role="feature", reason="in the array") for c in columns
        ]
    about = Description(
        name=name or (file.name if file else type(source).__name__.replace("ndarray", "array")),
        columns=tuple(columns),
        notes=table.notes,
        doubts=table.doubts,
        format=kind,
        reading=reading,
        sheets=table.sheets,
        looks_transposed=not reading.transpose and looks_transposed(table, columns),
        is_embedding=table.is_embedding,
    )
    # An .h5ad is large, and has nothing that could be read another way.
    return Dataset(table.frame, about, table.vectors, (file,) if file and kind != "h5ad" else ())


def opening_with(dataset: Dataset, options: LoadOptions | None = None) -> Dataset:
    """Take the choices that were given, and fit the rest to the data."""
    options, find = options or LoadOptions(), dataset.find
    logged = (EVERY_FEATURE,) if options.log is True else options.log
    first_map, *more_maps = maps_named(dataset, options.map) or [()]
    by_name = {
        "features": find(options.features),
        "roles": dict.fromkeys(find(options.exclude), "annotation"),
        "log": logged if logged == (EVERY_FEATURE,) else find(logged),
        "weights": {n: w for name, w in options.weights.items() for n in find([name])},
        "even_by": next(iter(find(options.even_by or ())), None),
        "map": first_map,
        "more_maps": more_maps,
        **centring(find(options.batch)),
    }
    # Any other option that is a choice too is taken as it stands.
    plain = {n: v for n, v in options if n in Choices.model_fields and v is not None}
    choices = Choices().but(**{**plain, **by_name})
    columns = dataset.columns(choices)
    only_categories = sum(c.kind == "category" for c in columns) > 1 and not options.features
    if only_categories and not any(column.role == "feature" for column in columns):
        choices = choices.but(categories=True)
        columns = dataset.columns(choices)
        note = "No column holds measurements, so it opens with the categories as features."
        dataset = dataset.described(notes=(*dataset.about.notes, note))
    scale, metric, _ = suggest_scaling(dataset, [c for c in columns if c.role == "feature"])
    choices = choices.but(
        scale=options.scale or (scale if _suits_any_data(options.metric) else "none"),
        metric=options.metric or metric,
        map=choices.map or first_map_in(dataset, columns),
    )
    return dataset.described(choices=choices)


def load_dataset(source: Source, options: LoadOptions | None = None) -> Dataset:
    options = options or LoadOptions()
    dataset = read_dataset(source, options.reading)
    if options.meta is not None or options.meta_sheet is not None:
        dataset = annotate(
            dataset, source if options.meta is None else options.meta, options.joining
        )
    if is_bare(source):
        # A bare array is the reference space as it stands.
        as_it_stands = {"scale": options.scale or "none", "metric": options.metric or "euclidean"}
        options = options.model_copy(update=as_it_stands)
    return opening_with(dataset, options)


def _suits_any_data(metric: str | None) -> bool:
    """Any other metric wants the values as they were measured."""
    return metric is None or metric_named(metric).suits_any_data
