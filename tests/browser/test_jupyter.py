"""`show()` in a real JupyterLab: alone, and behind jupyter-server-proxy as on a hub."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.user import PATIENCE_SECONDS
from tests.jobs import until
from tests.serving import free_port

pytestmark = pytest.mark.slow

TOKEN = "for-this-test"
HUB_PREFIX = "/user/ada@example.org/"
SHOW = """
import numpy, pandas, mapcheck
random = numpy.random.default_rng(0)
table = pandas.DataFrame(random.normal(size=(90, 3)), columns=list("abc"), index=range(500, 590))
table["kind"] = numpy.where(numpy.arange(90) % 30 == 7, "rare", "usual")
table.iloc[0, :3] = numpy.nan
dashboard = mapcheck.show(table, port=0)
dashboard
"""
READ = 'print("picked", table.iloc[dashboard.selection].index.tolist()); dashboard.stop()'


@contextmanager
def jupyter(folder, base, has_proxy, **variables):
    cells = [nbformat.v4.new_code_cell(code.strip()) for code in (SHOW, READ)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "a.ipynb")
    port, settings = free_port(), folder / "jupyter_server_config.json"
    server = {"ip": "127.0.0.1", "port": port, "base_url": base, "root_dir": str(folder)}
    server |= {"allow_root": True, "allow_remote_access": True, "open_browser": False}
    server["jpserver_extensions"] = {"jupyter_server_proxy": has_proxy, "jupyter_lsp": False}
    # Nothing may leave this machine, as news and the list of extensions would.
    lab = {"news_url": None, "extension_manager": "readonly"}
    lab["check_for_updates_class"] = "jupyterlab.NeverCheckForUpdate"
    config = {"ServerApp": server, "LabApp": lab, "IdentityProvider": {"token": TOKEN}}
    settings.write_text(json.dumps(config))
    homes = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    variables |= {name: str(folder / name) for name in homes}

    def answers():
        with (
            suppress(OSError),
            build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{base}api"),
        ):
            return True

    command = [sys.executable, "-m", "jupyterlab", f"--config={settings}"]
    with subprocess.Popen(command, env=os.environ | variables, cwd=folder) as process:
        try:
            until(answers, 120)
            yield port
        finally:
            process.terminate()


def select_and_read_back(chromium, address):
    """Gives the address that the frame was loaded from."""
    page = chromium.new_context(viewport={"width": 1600, "height": 1300}).new_page()
    page.set_default_timeout(1000 * PATIENCE_SECONDS)
    page.goto(f"{address}lab/tree/a.ipynb?token={TOKEN}")
    page.get_by_text("| Idle").wait_for()

    def run(cell):
        page.locator(".jp-Notebook .cm-content").nth(cell).click()
        page.keyboard.press("Control+Enter")

    run(0)
    frame = page.frame_locator("iframe[title=mapcheck]")
    frame.locator(".panel.done.current").nth(2).wait_for()
    expect(page.locator("iframe[title=mapcheck]")).to_have_count(1)
    frame.locator("#colour-legend").get_by_text("rare").click()
    [inner] = [one for one in page.frames if one.parent_frame]
    inner.wait_for_function("() => location.search.includes('selection=')")
    source = inner.url
    run(1)
    expect(page.locator(".jp-OutputArea-output", has_text="picked")).to_contain_text(
        "[507, 537, 567]"
    )
    page.context.close()
    return source


def test_it_shows_under_the_cell_and_gives_the_selection_back(chromium, tmp_path):
    with jupyter(tmp_path, "/", has_proxy=False) as port:
        source = select_and_read_back(chromium, f"http://localhost:{port}/")
    assert source.startswith("http://127.0.0.1:") and "/proxy/" not in source


def test_on_a_hub_it_goes_through_the_proxy_under_the_hubs_own_name(chromium, tmp_path):
    with jupyter(tmp_path, HUB_PREFIX, True, JUPYTERHUB_SERVICE_PREFIX=HUB_PREFIX) as port:
        # Chromium takes any name under localhost for this machine. mapcheck does not know it.
        hub = f"http://hub.localhost:{port}{HUB_PREFIX}"
        assert select_and_read_back(chromium, hub).startswith(f"{hub}proxy/")
