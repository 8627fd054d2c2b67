"""The files that the commands write."""

import sys
from pathlib import Path

from mapcheck.compute.data.csv_export import NOT_FEATURES
from mapcheck.compute.errors import InputError, quoted


def output_path(given: str | None, *inputs: Path | str | None) -> Path | None:
    """Checked before the fits, which can take minutes."""
    if given is None:
        return None
    out = Path(given).expanduser()
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"Cannot write {quoted(given)}: name a file in a folder that exists.")
    paths = [Path(name).expanduser() for name in inputs if name]
    if out.exists() and any(path.exists() and out.samefile(path) for path in paths):
        raise InputError(f"--out {quoted(given)} would overwrite an input. Use another name.")
    return out


def write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"Cannot write {quoted(str(path))}: {error.strerror}.") from None


def write_rows(path: Path, text: str) -> None:
    write(path, text)
    print(f"mapcheck: {NOT_FEATURES}", file=sys.stderr)
