"""The routes that take in files and annotations."""

import io
import json
from pathlib import Path
from typing import Any

from flask import Flask, request
from plotly.io.json import to_json_plotly

from mapcheck.app.runtime import Runtime
from mapcheck.app.server.ingest import add_annotations, open_file, open_pair
from mapcheck.app.server.refused_files import notice_of
from mapcheck.app.server.rereading import ways_to_rejoin
from mapcheck.app.server.uploads import one_file, several_files
from mapcheck.components.data.ways_out import with_ways_out
from mapcheck.compute.data.choices import choices_in
from mapcheck.compute.data.dataset import File
from mapcheck.compute.data.load_options import Joining
from mapcheck.compute.errors import InputError, without_flags
from mapcheck.compute.scratch import scratch_folder

_Reply = dict[str, Any]


def register(server: Flask, runtime: Runtime, prefix: str) -> None:
    def opened(files: list[File]) -> _Reply:
        asked = request.args
        joining = Joining(on=tuple(asked.getlist("on")), sheet=asked.get("sheet"))
        if len(files) == 2:
            name, refusal = open_pair(runtime, files[0], files[1], joining)
            return {"dataset": name, **(_refused(refusal) if refusal else {})}
        if (target := asked.get("annotates")) is None:
            return {"dataset": open_file(runtime, files[0], asked.get("sheet"))}
        usual = runtime.dataset(target).about.choices
        choices = usual.but(**choices_in(asked.items(multi=True)))
        return {"dataset": add_annotations(runtime, target, choices, files[0], joining)}

    # A stream, as dcc.Upload holds several copies in memory and fails silently on large files.
    @server.put(f"{prefix}_upload")
    def upload() -> _Reply:
        try:
            with scratch_folder() as folder:
                if "several" in request.args:
                    body = io.BufferedReader(request.stream)  # type: ignore[type-var]
                    return opened(several_files(body, Path(folder)))
                name = request.args.get("name", "upload")
                return opened([one_file(request.stream, name, Path(folder))])
        except InputError as error:
            return _refused(error)
        except OSError as error:
            return {"problem": f"The server could not store the upload: {error.strerror}."}

    @server.get(f"{prefix}_datasets/<name>/annotations/<int:at>")
    def ways_to_join(name: str, at: int) -> _Reply:
        try:
            ways = ways_to_rejoin(runtime, name, at)
        except InputError as error:
            return _refused(error)
        lead = "Choose the columns that name a row in both files."
        return {"notice": _as_json(with_ways_out(lead, ways))}


def _refused(error: InputError) -> _Reply:
    """The notice is the problem with its ways out, as the page draws them."""
    return {"problem": without_flags(error), "notice": _as_json(notice_of(error))}


def _as_json(children: Any) -> Any:
    return json.loads(to_json_plotly(children))
