"""Where a job stands."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Status:
    state: Literal["waiting", "compiling", "running", "done", "failed"]
    message: str = ""
    share: float | None = None
    """Of the current step, where the step can tell."""
    compiled: int = 0
    """Functions compiled so far."""

    @property
    def ended(self) -> bool:
        return self.state in ("done", "failed")
