"""The folder that holds the workspace and the caches."""

import os
from pathlib import Path

import platformdirs


def default_home() -> Path:
    named = os.environ.get("MAPCHECK_HOME")
    return Path(named).expanduser() if named else platformdirs.user_data_path("mapcheck")
