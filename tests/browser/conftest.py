import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.user import User
from tests.serving import serving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("browser tests need Chromium: put it on PATH, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-3d-apis"]
        )
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def address(chromium, tmp_path_factory):
    # Under a prefix, so that every test also shows that no path is hard-coded.
    with serving(tmp_path_factory.mktemp("home"), "--url-prefix", "/team") as (_, url):
        yield url


@pytest.fixture
def visit(chromium, address):
    """Opens the page as a new user. Each must end with a clean console and no outside request."""
    users = []

    def visit(query="?data=wine", at=address, **context):
        users.append(User(chromium, at, query, **context))
        return users[-1]

    yield visit
    complaints = [complaint for user in users for complaint in user.complaints]
    for user in users:
        user.page.context.close()
    assert complaints == []
