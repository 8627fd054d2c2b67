"""Routes beside Dash's own."""

import shutil
import tempfile
from pathlib import Path

from flask import Flask, request

from mapcheck.app.runtime import Runtime
from mapcheck.app.server.ingest import add_annotations, open_file
from mapcheck.compute.data.choices import choices_in
from mapcheck.compute.data.dataset import File
from mapcheck.compute.errors import InputError

_LONGEST_NAME = 120


def register(server: Flask, runtime: Runtime, prefix: str) -> None:
    def healthz() -> dict[str, str]:
        return {"status": "ok"}

    for path in {"/healthz", f"{prefix}healthz"}:
        server.add_url_rule(path, view_func=healthz)

    def opened(file: File) -> str:
        if (target := request.args.get("annotates")) is None:
            return open_file(runtime, file)
        usual = runtime.dataset(target).about.choices
        choices = usual.but(**choices_in(request.args.items(multi=True)))
        return add_annotations(runtime, target, choices, file)

    # A stream, as dcc.Upload holds several copies in memory and fails silently on large files.
    @server.put(f"{prefix}_upload")
    def upload() -> dict[str, str]:
        # The browser's name for the file is a label, never a path.
        name = request.args.get("name", "upload")[-_LONGEST_NAME:]
        try:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "upload")
                with path.open("wb") as file:
                    shutil.copyfileobj(request.stream, file)
                return {"dataset": opened(File(path, name))}
        except InputError as error:
            return {"problem": str(error)}
        except OSError as error:
            return {"problem": f"The server could not store the upload: {error.strerror}."}
