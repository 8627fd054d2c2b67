"""The folder that holds the workspace and the caches."""

import os
from pathlib import Path

import platformdirs


def default_home() -> Path:
    named = os.environ.get("MAPCHECK_HOME")
    return Path(named).expanduser() if named else platformdirs.user_data_path("mapcheck")


def cache_home(home: Path | None = None) -> Path:
    """It can be apart, as the cache is an SQLite database, which is slow and unsafe on NFS."""
    named = os.environ.get("MAPCHECK_CACHE_DIR")
    return Path(named).expanduser() if named else home or default_home()
