"""A picture for each row of a dataset, decoded only when it is asked for."""

import io
from abc import ABC, abstractmethod
from dataclasses import dataclass

from PIL import Image

from mapcheck.compute.arrays import Ints


@dataclass(frozen=True)
class Thumbnail:
    """Encoded by us, so that no byte of a user's file reaches a page as it stands."""

    content: bytes
    media_type: str


class Pictures(ABC):
    pixel_columns: tuple[str, ...] = ()
    """The dataset's columns, of numbers or of vectors, that they are drawn from."""

    @property
    @abstractmethod
    def digest(self) -> str:
        """Changes when the pictures do, and not with a restart. It decodes none of them."""

    @abstractmethod
    def image(self, position: int, side: int) -> Image.Image | None:
        """In the mode L or RGB, or None if the row has none that can be read.

        `side` is the most pixels that the caller needs, so a large one may be decoded smaller.
        """

    def of_rows(self, places: Ints) -> "Pictures | None":
        """In another order, where -1 is a row with none. None if they cannot be reordered."""
        return None

    def thumbnail(self, position: int, side: int) -> Thumbnail | None:
        """No side of it is longer than `side`. A small picture is not enlarged."""
        if (image := self.image(position, side)) is None:
            return None
        is_small, image, encoded = max(image.size) <= side, image.copy(), io.BytesIO()
        image.thumbnail((side, side))
        # JPEG would smear the few pixels of an icon or a digit.
        kind = "png" if is_small and max(image.size) <= 64 else "jpeg"
        image.save(encoded, kind, quality=80)
        return Thumbnail(encoded.getvalue(), f"image/{kind}")
