"""The main path in an unpatched Firefox, which Playwright cannot drive."""

import json
import os
import shutil
import subprocess

import pytest
from marionette_driver import By
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.browser.user import BUSY, LAYOUT_FAULTS, PATIENCE_SECONDS
from tests.jobs import until
from tests.serving import free_port, listens

pytestmark = pytest.mark.slow


class FirefoxUser:
    def __init__(self, driver):
        self.driver = driver

    def run(self, code, *given):
        return self.driver.execute_script(code, script_args=given, sandbox=None)

    def find(self, selector):
        seen = "return document.querySelector(arguments[0])?.checkVisibility()"
        until(lambda: self.run(seen, selector), PATIENCE_SECONDS)
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def sees(self, selector, words):
        text = "return document.querySelector(arguments[0])?.textContent ?? ''"
        until(lambda: words in self.run(text, selector), PATIENCE_SECONDS)

    def layout_faults(self):
        rests = """const [busy, tell] = arguments;
            const isIdle = () => !document.querySelector(busy);
            isIdle() ? setTimeout(() => tell(isIdle()), 700) : tell(false);"""
        until(lambda: self.driver.execute_async_script(rests, [BUSY]), PATIENCE_SECONDS)
        return self.run(f"return (\n{LAYOUT_FAULTS}\n)()")

    def lasso_the_left_half(self, name):
        box = self.find(f"#map-{name}").rect
        left, right = int(box["x"]) + 4, int(box["x"] + box["width"] / 2)
        top, bottom = int(box["y"]) + 30, int(box["y"] + box["height"]) - 4
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(left, bottom).pointer_down()
        for corner in ((right, bottom), (right, top), (left, top)):
            mouse.pointer_move(*corner, duration=50)
        mouse.pointer_up().perform()

    def press(self, key):
        self.driver.actions.sequence("key", "keys").send_keys(key).perform()

    def save_view(self, note):
        self.find("header [data-menu=present-menu]").click()
        self.find("#save-view input").send_keys(note + Keys.ENTER)
        self.sees("#saved-views", note)


@pytest.fixture
def user(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this test needs Firefox")
    port, profile = free_port(), tmp_path / "profile"
    settings = {
        "marionette.port": port,
        # So that it asks nothing of Mozilla.
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "browser.download.alwaysOpenPanel": False,
    }
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(v)});" for name, v in settings.items())
    (profile / "user.js").write_text("\n".join(lines))
    words = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    environment = {**os.environ, "HOME": str(tmp_path), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(words, env=environment) as firefox:
        try:
            until(lambda: listens(port), 60)
            driver = Marionette(port=port)
            driver.start_session({"strictFileInteractability": False})
            driver.set_window_rect(width=1366, height=850)
            yield FirefoxUser(driver)
            driver.delete_session()
        finally:
            firefox.terminate()


def test_from_a_file_to_a_presentation(user, address, blobs, tmp_path):
    blobs.assign(mass=blobs["mass"] + 2).to_csv(tmp_path / "trees.csv", index=False)
    user.driver.navigate(f"{address}?data=wine")
    user.sees("#summary", "178 rows")
    user.run("addEventListener('error', ({ message }) => (window.errors ??= []).push(message))")
    user.find("#open-file").click()
    user.driver.find_element(By.CSS_SELECTOR, "[type=file]").send_keys(str(tmp_path / "trees.csv"))
    user.sees("#summary", "120 rows")
    user.sees("#main-verdict b", "real")
    user.find("#perplexity [role=slider]").send_keys(Keys.ARROW_LEFT)
    user.find("#overlay input[value=false]").click()
    user.sees("#overlay-legend", "False neighbours")
    user.lasso_the_left_half("pca")
    user.sees("#selection-body h2", "rows selected")
    assert (user.layout_faults(), "perplexity=25" in user.driver.get_url()) == ([], True)

    user.find("header [data-menu=export-menu]").click()
    user.find("#figures [data-format=png]").click()
    until(lambda: any(file.stat().st_size > 50_000 for file in tmp_path.glob("*.png")), 60)
    user.press(Keys.ESCAPE)
    user.save_view("The maps")
    user.press(Keys.ESCAPE)
    user.find("#main-verdict button").click()
    user.sees("#island-list", "Every pair")
    assert user.layout_faults() == []

    user.find("#tab input[value=claims]").click()
    user.find("#claim-form [type=submit]").click()
    user.sees(".claim-card", "The control")
    user.save_view("The card")
    user.find("#start-presenting").click()
    user.find("#tabs.maps")
    user.press(Keys.ARROW_RIGHT)
    user.find("#tabs.claims .claim-card")
    assert (user.layout_faults(), user.run("return window.errors")) == ([], None)
