"""The dashboard in Chromium, on an empty result cache."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks import machine
from mapcheck.compute.arrays import Matrix

_HOUR_MS = 3_600_000

# Sets the slider with one press and release, and times what follows by the page's own clock.
_MOVE = """(perplexity) => new Promise((resolve) => {
  const plot = (id) => document.querySelector(`#${id} .js-plotly-plot`);
  const lines = () => plot("curve-overlap").data;
  const curve = () => String(lines().find(({ name }) => name === "t-SNE")?.customdata);
  const revision = () => document.querySelector("#map-tsne mc-map").scene.revision;
  const [oldCurve, oldMap] = [curve(), revision()];
  const stops = dash_clientside.view.stops.perplexity;
  const track = document.querySelector("#perplexity .dash-slider-track");
  const box = track.getBoundingClientRect();
  const clientX = box.left + (box.width * (perplexity - stops[0])) / (stops.at(-1) - stops[0]);
  const times = {};
  const start = performance.now();
  const note = (name) => (times[name] ??= (performance.now() - start) / 1000);
  for (const kind of ["pointerdown", "pointerup"]) {
    track.dispatchEvent(new PointerEvent(kind, { bubbles: true, clientX }));
  }
  new MutationObserver(() => note("frame")).observe(
    document.querySelector("#panel-tsne .map"), { attributeFilter: ["data-frame"] });
  const timer = setInterval(() => {
    if (revision() === oldMap || [oldCurve, "undefined"].includes(curve())) return;
    clearInterval(timer);
    requestAnimationFrame(() => (note("settled"), resolve(times)));
  }, 5);
})"""

# By the page's own clock, as a busy page answers late. The second way is that of a release that
# drew with plotly, and comes a little before its picture.
_NOTE_THE_FIRST_PICTURE = """(() => {
  const note = () => (window.firstPicture ??= Date.now() / 1000);
  addEventListener("map-drawn", ({ target }) => target.scene && note());
  new MutationObserver(() => {
    if (document.querySelector("#map-pca .js-plotly-plot")?._fullData?.length) note();
  }).observe(document, { childList: true, subtree: true });
})()"""


@dataclass(frozen=True)
class Dashboard:
    page: Page
    pid: int
    started: float

    def seconds_until(self, condition: str) -> float:
        """Since the command was given."""
        failed = "document.querySelector('.panel.failed')?.innerText"
        self.page.wait_for_function(f"({condition}) || {failed}", timeout=_HOUR_MS, polling=50)
        if problem := self.page.evaluate(failed):
            raise RuntimeError(problem)
        return time.time() - self.started

    def first_picture(self) -> float:
        self.seconds_until("window.firstPicture")
        return float(self.page.evaluate("window.firstPicture")) - self.started

    def all_done(self) -> float:
        return self.seconds_until("document.querySelectorAll('.panel.done.current').length == 3")

    def move_perplexity(self, value: int) -> dict[str, float]:
        """Seconds to the first `frame`, and to the `settled` page."""
        return dict(self.page.evaluate(_MOVE, value))


@contextmanager
def dashboard(data: Matrix, query: str = "") -> Iterator[Dashboard]:
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "data.npy"), data)
        with serving([str(path)], query) as opened:
            yield opened


@contextmanager
def serving(
    arguments: list[str], query: str = "", source: Path | None = None
) -> Iterator[Dashboard]:
    """`source` is the folder of another release."""
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"),
            args=["--enable-unsafe-swiftshader"],
        )
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(_NOTE_THE_FIRST_PICTURE)
        command = [sys.executable, "-m", "mapcheck", *arguments, "--no-browser", "--port", "0"]
        environment = machine.environment(home, source)
        started = time.time()
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment
        ) as server:
            try:
                assert server.stdout
                page.goto(server.stdout.readline().split()[-1] + query)
                yield Dashboard(page, server.pid, started)
            finally:
                browser.close()
                server.terminate()
