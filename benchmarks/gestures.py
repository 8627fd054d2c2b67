"""How long the page takes to answer a colour, a lasso and a zoom, by its own clock."""

import statistics
from itertools import cycle

from playwright.sync_api import Page

_REPEATS = 7
_PAUSE_MS = 400

# From the last event of a kind until every map has been drawn anew and that frame is on screen.
_WATCH = """([kind, panels]) => {
  let start = null;
  const note = (event) => (start = event.timeStamp);
  addEventListener(kind, note, true);
  const part = { wheel: "zoom", pointerup: "chosen", click: "paint" }[kind];
  const stateOf = (map) => (part === "zoom" ? map.zoom : map.scene[part]);
  const maps = panels.map((panel) => document.querySelector(`#map-${panel} mc-map`));
  const waiting = new Map(maps.map((map) => [map, stateOf(map)]));
  window.answered = new Promise((resolve) => {
    addEventListener("map-drawn", function hear({ target }) {
      if (waiting.get(target) !== stateOf(target)) waiting.delete(target);
      if (waiting.size) return;
      removeEventListener("map-drawn", hear);
      removeEventListener(kind, note, true);
      requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
    });
  });
}"""


def seconds_of_gestures(page: Page, panels: list[str], columns: list[str]) -> dict[str, float]:
    """Medians. Each colour is one that has not been shown before, and each lasso is another."""
    box = page.locator(f"#map-{panels[0]}").bounding_box()
    assert box
    left, top, width, height = box["x"], box["y"], box["width"], box["height"]
    names, turns = iter(columns), cycle((-60, -60, 60))

    def colour(_: int) -> None:
        page.click("#colour")
        page.locator(".dash-dropdown-search").fill(name := next(names))
        page.wait_for_timeout(_PAUSE_MS)
        page.locator(".dash-dropdown-option").get_by_text(name, exact=True).click()

    def lasso(repeat: int) -> None:
        right, bottom = left + width * (0.4 + 0.03 * repeat), top + height - 6
        page.mouse.move(left + 4, bottom)
        page.mouse.down()
        for x, y in ((right, bottom), (right, top + 30), (left + 4, top + 30)):
            page.mouse.move(x, y, steps=4)
        page.mouse.up()

    def zoom(_: int) -> None:
        page.mouse.move(left + width / 2, top + height / 2)
        page.mouse.wheel(0, next(turns))

    found = {}
    for gesture, kind, redrawn in (
        (colour, "click", panels),
        (zoom, "wheel", panels[:1]),
        (lasso, "pointerup", panels),
    ):
        times = []
        for repeat in range(_REPEATS):
            page.evaluate(_WATCH, [kind, redrawn])
            gesture(repeat)
            times.append(page.evaluate("window.answered"))
            page.wait_for_selector("#tabs:not([data-busy], [data-waiting])")
            page.wait_for_timeout(3 * _PAUSE_MS)
        found[gesture.__name__] = statistics.median(times)
    return found
