"""Which file in a folder a cell names. Nothing outside the folder is listed or opened."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from functools import cached_property
from pathlib import Path

from mapcheck.compute.data.pictures.decoding import is_picture_name
from mapcheck.compute.data.pictures.file_pictures import inside
from mapcheck.compute.data.pictures.picture_notes import URL

_ABSOLUTE = re.compile(r"/|~/|[a-zA-Z]:/")
_MOST_FILES_SEARCHED = 500_000


class Refusal(Enum):
    MISSING, OUTSIDE, URL = range(3)


Found = str | Refusal


class _Listing:
    """Files by their names: as they stand, or else in any case and without their extensions."""

    def __init__(self, files: Iterable[tuple[str, Found]] = ()) -> None:
        self._files = list(files)
        self._exact = _unambiguous(self._files)

    def find(self, name: str) -> Found:
        return self._exact.get(name) or self._loose.get(_folded(name), Refusal.MISSING)

    @cached_property
    def _loose(self) -> dict[str, Found]:
        pictures = [file for file in self._files if is_picture_name(file[0])]
        pictures.sort(key=lambda file: file[0])
        # Of a.jpg and a.png, the first is taken. Two folders' a.jpg stay ambiguous.
        stems = {_folded(name.rpartition(".")[0]): self._exact[name] for name, _ in pictures[::-1]}
        return stems | _unambiguous((_folded(name), found) for name, found in pictures)


class FolderIndex:
    def __init__(self, folder: Path, only: Iterable[str] | None = None) -> None:
        """`only` limits it to these files."""
        self.folder = folder.resolve()
        self._only = None if only is None else {*only}
        self._spellings = {Path(os.path.abspath(folder)).as_posix(), self.folder.as_posix()}  # noqa: PTH100
        self._listings: dict[str, _Listing | None] = {}
        self._places: dict[str, list[_Listing] | Refusal] = {}

    def find(self, cell: str, anywhere: bool = False) -> Found:
        """The path within the folder. `anywhere` looks for a bare name in the subfolders too."""
        place, slash, name = cell.replace("\\", "/").rpartition("/")
        if (listings := self._places.get(place + slash)) is None:
            listings = self._places[place + slash] = self._listings_for(place + slash)
        if isinstance(listings, Refusal):
            return listings
        found: Found = Refusal.MISSING
        for listing in (*listings, self._whole) if anywhere and not slash else listings:
            if (found := listing.find(name)) is not Refusal.MISSING:
                break
        is_barred = self._only is not None and isinstance(found, str) and found not in self._only
        return Refusal.MISSING if is_barred else found

    def _listings_for(self, place: str) -> list[_Listing] | Refusal:
        if URL.match(place):
            return Refusal.URL
        place, ways = posixpath.normpath(place), []
        is_absolute, leaves = _ABSOLUTE.match(f"{place}/"), place.partition("/")[0] == ".."
        for root in sorted(self._spellings):
            if is_absolute or leaves:
                whole = place if is_absolute else posixpath.normpath(f"{root}/{place}")
                starts = [f"{root.rstrip('/')}/"]
            else:
                # A path may start further up, and so repeat the folder's own name.
                parts = root.split("/")
                whole, starts = (
                    place,
                    ["", *("/".join([*parts[n:], ""]) for n in range(len(parts)))],
                )
            ways += [f"{whole}/"[len(s) : -1] for s in starts if f"{whole}/".startswith(s)]
        listings = [self._listing(way) for way in dict.fromkeys(ways)]
        return [listing for listing in listings if listing] or Refusal.OUTSIDE

    def _listing(self, place: str) -> _Listing | None:
        """None for a place that a link leads out of the folder."""
        place = "" if place == "." else place
        if place not in self._listings:
            try:
                is_inside = inside(self.folder, place)
            except ValueError:
                is_inside = None
            self._listings[place] = _Listing(self._entries(place)[0]) if is_inside else None
        return self._listings[place]

    def _entries(self, place: str) -> tuple[list[tuple[str, Found]], list[str]]:
        """Its files, and its subfolders but for links and hidden ones."""
        files: list[tuple[str, Found]] = []
        folders, start = [], f"{place}/" if place else ""
        with suppress(OSError), os.scandir(self.folder / place) as entries:
            for entry in entries:
                path = start + entry.name
                if entry.is_symlink() and not inside(self.folder, path):
                    files.append((entry.name, Refusal.OUTSIDE))
                elif entry.is_dir(follow_symlinks=False):
                    folders += [path] * (not entry.name.startswith("."))
                else:
                    files.append((entry.name, path))
        return files, folders

    @cached_property
    def _whole(self) -> _Listing:
        files: list[tuple[str, Found]] = []
        places = [""]
        while places and len(files) < _MOST_FILES_SEARCHED:
            more, folders = self._entries(places.pop())
            files += more
            places += folders
        return _Listing(files)


def _unambiguous(files: Iterable[tuple[str, Found]]) -> dict[str, Found]:
    found: dict[str, Found] = {}
    for name, file in files:
        found[name] = Refusal.MISSING if name in found else file
    return found


def _folded(name: str) -> str:
    """macOS stores accents apart from their letters, and the id 139 names 000139.jpg."""
    name = name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()
    return name.lstrip("0") or "0" if name.isdigit() else name
