"""One person at the dashboard."""

import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import expect

MAPS = ("pca", "tsne", "umap")
# The first fit on a new machine compiles UMAP.
PATIENCE_SECONDS = 240

LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8")
BUSY = (
    "[data-editing], [data-offline], #tabs:is([data-busy], [data-waiting]), .busy, "
    ".place:not(.absent) .panel:not(.done), #main-verdict:is(:empty, :has(.waiting))"
)
_PLOT = "document.querySelector(`#${id} .js-plotly-plot`)"


class User:
    def __init__(self, browser, address, query, width=1366, height=768, **context):
        self.complaints, self.answers = [], []
        self.page = page = browser.new_context(
            viewport={"width": width, "height": height}, **context
        ).new_page()
        origin = urlsplit(address).netloc

        def hear_console(message):
            if message.type in ("error", "warning"):
                self.complaints.append(message.text)

        def hear_request(request):
            if urlsplit(request.url.removeprefix("blob:")).netloc != origin:
                self.complaints.append(request.url)

        page.on("console", hear_console)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", hear_request)
        page.on("response", lambda answer: self.answers.append(answer))
        page.goto(address + query)

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, self.page.locator("body").inner_text()[:1500]
            self.page.wait_for_timeout(100)
        return result

    def settled(self, maps=MAPS):
        def ready():
            assert not self.page.locator(".panel.failed .status").all_inner_texts()
            done = self.page.locator(".panel.done.current").count() == len(maps)
            curves = [
                line
                for line in self.traces("curve-overlap")
                if "selection" not in line["name"] and line["name"] != "band"
            ]
            return done and len(curves) == len(maps) + 1 and all(map(self.is_drawn, maps))

        self.until(ready, PATIENCE_SECONDS)
        return self

    def at_rest(self):
        """Nothing is being worked out, and all that was has been drawn."""

        def rests():
            for _ in range(3):
                if self.page.locator(BUSY).count() or not self.link.get("tab"):
                    return False
                self.page.wait_for_timeout(100)
            return True

        self.until(rests, PATIENCE_SECONDS)
        return self

    def go_to(self, tab):
        """By the header, or by its More menu where the header has no room for that tab."""
        self.until(lambda: self.link.get("tab"))
        if (direct := self.page.locator(f"#tab input[value={tab}]")).is_visible():
            direct.check()
        else:
            self.page.click("#more")
            self.page.click(f"#more-menu [data-tab={tab}]")
        self.until(lambda: self.link["tab"] == tab)
        return self

    def open_menu(self, name):
        self.page.click(f"header [data-menu={name}-menu]")

    def save_view(self, note):
        self.open_menu("present")
        self.page.fill("#save-view input", note)
        self.page.keyboard.press("Enter")
        self.sees("#saved-views", note)
        self.page.keyboard.press("Escape")

    def run_claim(self):
        """Until its card has an outcome."""
        self.page.get_by_text("Freeze and run").click(timeout=1000 * PATIENCE_SECONDS)
        badge = self.page.locator(".claim-card h2 .outcome")
        expect(badge).not_to_have_text("not finished", timeout=1000 * PATIENCE_SECONDS)
        return self.link["card"]

    def overlay(self, name):
        if (direct := self.page.locator(f"#overlay input[value={name}]")).is_visible():
            return direct.check()
        self.page.click("#map-options")
        return self.page.locator("#other-overlays").get_by_text(name, exact=True).click()

    def layout_faults(self):
        return self.page.evaluate(LAYOUT_FAULTS)

    def zoom_of(self, name):
        return self.on_map(name, "map.zoom")

    def zoom_in(self, name, row):
        """On a row, by the wheel."""
        self.page.mouse.move(*self.place(name, row))
        self.page.mouse.wheel(0, -700)
        return self.until(lambda: self.zoom_of(name))

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.url).query, keep_blank_values=True))

    def plot(self, name, expression, argument=None):
        code = f"([id, argument]) => {{ const plot = {_PLOT}; return {expression}; }}"
        return self.page.evaluate(code, [name, argument])

    def traces(self, name):
        return self.plot(name, "plot?.data ?? []")

    def on_map(self, name, expression, argument=None):
        code = f"""([name, argument]) => {{
            const map = document.querySelector(`#map-${{name}} mc-map`), scene = map?.scene;
            return {expression};
        }}"""
        return self.page.evaluate(code, [name, argument])

    def is_drawn(self, name):
        return self.on_map(name, "Boolean(scene)")

    def coords(self, name):
        xy = self.on_map(name, "[...scene?.xy ?? []]")
        return xy[::2] + xy[1::2]

    def marks(self, name):
        """The points of each mark over a map, by its name."""
        found = self.on_map(name, "(scene?.marks ?? []).map(({name, xy}) => [name, [...xy]])")
        return {mark: np.reshape(xy, (-1, 2)) for mark, xy in found}

    def inked(self, within, kind="mc-dots"):
        """For each map, whether its canvas shows anything."""
        return self.page.locator(f"{within} {kind}").evaluate_all(
            """all => all.map(({firstChild: c}) => Boolean(c?.width && c.height)
                && c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean))"""
        )

    def concluded(self, text):
        """The open study has come to its end, and its first sentence holds this."""
        lead = self.page.locator("#tabs:not([data-busy], [data-waiting]) .lead")
        expect(lead).to_contain_text(text, timeout=1000 * PATIENCE_SECONDS)
        return self

    def pick(self, setting, label):
        self.page.select_option(f"select[name={setting}]", label=label)

    def colours(self, name):
        return self.on_map(name, "[...scene.paint.codes]")

    def selected(self, name):
        return self.on_map(name, "[...scene?.chosen?.keys() ?? []].filter(n => scene.chosen[n])")

    def curve(self, measure, label):
        lines = self.traces(f"curve-{measure}")
        return next((line["customdata"] for line in lines if line["name"] == label), None)

    def place(self, name, row):
        """Where a row is on screen."""
        box = self.page.locator(f"#map-{name}").bounding_box()
        x, y = self.on_map(name, "map.pixelAt(argument)", row)
        return [box["x"] + x, box["y"] + y]

    def point_at(self, name, row):
        x, y = self.place(name, row)
        self.page.mouse.move(x - 2, y)
        self.until(lambda: self.page.mouse.move(x, y) or self.page.locator("#tip").is_visible())

    def lasso(self, name, left, right):
        """Around a full-height strip, given in page pixels."""
        box = self.page.locator(f"#map-{name}").bounding_box()
        top, bottom = box["y"] + 6, box["y"] + box["height"] - 6
        self.page.mouse.move(left, bottom)
        self.page.mouse.down()
        for corner in ((right, bottom), (right, top), (left, top), (left, bottom - 5)):
            self.page.mouse.move(*corner, steps=2)
        self.page.mouse.up()

    def drag(self, slider, share):
        track = self.page.locator(f"#{slider} .dash-slider-track").bounding_box()
        self.page.locator(f"#{slider} [role=slider]").hover()
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + share * track["width"], track["y"], steps=3)
        self.page.mouse.up()

    def type_into(self, slider, value):
        self.page.locator(f"#{slider} input[type=number]").fill(str(value))
        self.page.keyboard.press("Enter")

    def choose(self, control, label):
        self.page.click(f"#{control}")
        self.page.locator(".dash-dropdown-option").get_by_text(label, exact=True).click()

    def upload(self, *paths, by="#open-file"):
        with self.page.expect_file_chooser() as chooser:
            self.page.click(by)
        chooser.value.set_files(paths)

    def download(self, control):
        with self.page.expect_download() as started:
            control.click()
        return started.value.path()

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)
