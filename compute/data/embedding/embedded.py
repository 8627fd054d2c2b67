"""The record of what was embedded, and how."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Medium = Literal["text", "pictures"]
WITHOUT_A_MODEL: dict[Medium, str] = {"text": "TF-IDF", "pictures": "pixels"}


class Embedded(BaseModel):
    model_config = ConfigDict(frozen=True)

    column: str
    """That of the texts or the pictures."""
    medium: Medium
    vectors: str
    """The name of the column that was added."""
    model: str | None = None
    """Its name on Hugging Face, or that of its folder, which has no slash."""
    revision: str | None = None
    """A commit on Hugging Face, or a hash of the folder's files."""
    settings: str
    """Such as "mean pooling, at most 256 tokens"."""
    content: str
    """A hash of what went in. The vectors' last digits differ between processors."""
    left_out: int = 0
    """Rows with an empty text, or with no picture that can be read."""
    notes: tuple[str, ...] = ()
    cache_key: str = ""

    @property
    def method(self) -> str:
        return self.model or WITHOUT_A_MODEL[self.medium]

    @property
    def short_method(self) -> str:
        return self.method.rpartition("/")[2]

    @property
    def in_words(self) -> str:
        revision = f" at revision {self.revision[:12]}" if self.revision else ""
        return f"{self.method}{revision} ({self.settings})"

    @property
    def is_by_pixels(self) -> bool:
        return self.medium == "pictures" and not self.model

    @property
    def receipt(self) -> dict[str, Any]:
        shown = self.model_dump(include={"column", "medium", "revision", "settings", "left_out"})
        return shown | {"method": self.method}

    @property
    def identity(self) -> str:
        """The same wherever the same things are embedded in the same way."""
        return "\0".join([self.column, self.revision or self.method, self.content])
