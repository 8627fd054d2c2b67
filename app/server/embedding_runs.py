"""Embed a stored dataset at a click. The page asks again and again, and hears how far it is."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from flask import Flask, request
from pydantic import BaseModel, ConfigDict

from mapcheck.app.polling.replies import in_plain_words
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.ingest import kept_in_place_of
from mapcheck.compute.data.choices import Choices
from mapcheck.compute.data.embedding.embedding_column import with_embedding
from mapcheck.compute.data.embedding.model_files import DEFAULT
from mapcheck.compute.data.loading import opening_with
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.errors import InputError, as_input_error
from mapcheck.compute.progress import Progress

_SECONDS_HELD = 0.4
# With nobody asking for this long, the user has cancelled or left.
_SECONDS_UNWANTED = 10
_KEPT_CHOICES = {"sample", "even_by", "map", "more_maps"}


class _Asked(BaseModel):
    """The browser names no model, and so can reach no path and no download but ours."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    dataset: str
    column: str
    by_model: bool = False
    may_download: bool = False
    """Only a button that says what it downloads sets this."""
    choices: Choices = Choices()


@dataclass
class _Run:
    asked_at: float = field(default_factory=time.monotonic)
    news: dict[str, Any] = field(default_factory=lambda: {"doing": "Waiting for another embedding"})
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def is_unwanted(self) -> bool:
        return time.monotonic() - self.asked_at > _SECONDS_UNWANTED

    @contextmanager
    def stage(self, doing: str) -> Iterator[Progress]:
        def hear(share: float | None) -> None:
            if self.is_unwanted:
                raise InputError("The embedding was stopped.")
            self.news = {"doing": doing, "share": share}

        hear(None)
        yield hear


def register(server: Flask, runtime: Runtime, prefix: str) -> None:
    runs: dict[_Asked, _Run] = {}
    # One model at a time, as each takes every core.
    listing, model_turn = threading.Lock(), threading.Lock()

    def work(asked: _Asked, run: _Run) -> None:
        try:
            with model_turn if asked.by_model else threading.Lock():
                run.news = {"dataset": _embedded(runtime, asked, run)}
        except Exception as error:
            run.news = {"problem": in_plain_words(error)}
        run.ended.set()

    @server.post(f"{prefix}_embedding")
    def embedding() -> dict[str, Any]:
        try:
            with as_input_error():
                asked = _Asked.model_validate(request.get_json(silent=True))
        except InputError as error:
            return {"problem": str(error)}
        with listing:
            for old in [key for key, one in runs.items() if one.ended.is_set() and one.is_unwanted]:
                del runs[old]
            if (run := runs.get(asked)) is None:
                run = runs[asked] = _Run()
                threading.Thread(target=work, args=(asked, run), daemon=True).start()
            run.asked_at = time.monotonic()
        if run.ended.wait(_SECONDS_HELD):
            with listing:
                runs.pop(asked, None)
            return run.news
        # The outcome is given only with the end, which lets the run go.
        return {"doing": "Storing the vectors"} | {
            name: value for name, value in run.news.items() if name in ("doing", "share")
        }


def _embedded(runtime: Runtime, asked: _Asked, run: _Run) -> str:
    """The result takes the dataset's place in the list."""
    model = DEFAULT if asked.by_model else None
    old = runtime.dataset(asked.dataset)
    dataset = opening_with(with_embedding(old, asked.column, model, run.stage, asked.may_download))
    kept = {name: value for name, value in asked.choices if name in _KEPT_CHOICES and value}
    dataset = dataset.described(choices=dataset.about.choices.but(**kept))
    return kept_in_place_of(runtime, asked.dataset, build_reference(dataset, stage=run.stage))
