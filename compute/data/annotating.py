"""Read a table of annotations, and add it to a dataset."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from mapcheck.compute.data.columns.join import with_annotations
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.load_options import Joining, Reading
from mapcheck.compute.data.readers.dispatch import read_file
from mapcheck.compute.data.sources import Source, as_file, in_memory, is_bare


def annotate(dataset: Dataset, source: Source, joining: Joining | None = None) -> Dataset:
    if file := as_file(source):
        reading = Reading(encoding=dataset.about.reading.encoding)
        table, _ = read_file(file, reading, len(dataset.table))
    else:
        table = in_memory(pd.DataFrame(_named(source)) if is_bare(source) else source)
    files = (*dataset.files, file) if dataset.files and file else ()
    joined = with_annotations(dataset, table)
    names = (*joined.about.annotated_by, *([file.name] if file else []))
    return replace(joined, files=files).described(
        annotated_by=names, joinings=(*joined.about.joinings, joining or Joining())
    )


def _named(labels: Source) -> Source:
    """A plain list of labels gets a name."""
    flat = not isinstance(labels, Mapping | pd.Series) and pd.DataFrame(labels).shape[1] == 1
    return {"label": pd.DataFrame(labels).iloc[:, 0]} if flat else labels
