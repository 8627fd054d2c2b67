"""A file's contents as UTF-8 text with plain line ends."""

from pathlib import Path

import chardet

from mapcheck.compute.errors import InputError, quoted

# Tables hold too few words to tell one legacy encoding from another, so only one is on offer.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_utf8(path: Path, encoding: str | None, notes: list[str]) -> bytes:
    raw = path.read_bytes()
    if encoding is None:
        found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS)
        encoding = found["encoding"]
        if encoding is None:
            raise InputError("The file is neither text nor in a format that mapcheck reads.")
        if not encoding.lower().startswith(("utf", "ascii")):
            notes.append(
                f"The file is not UTF-8; its encoding was guessed as {encoding}. "
                "If names look wrong, choose another (--encoding, or the Data tab)."
            )
    try:
        text = raw.decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise InputError(f"There is no encoding {quoted(encoding)}. Try utf-8 or cp1251.") from None
    del raw
    text = text.removeprefix("\ufeff").replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace")
