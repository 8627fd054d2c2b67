"""Behind a real nginx, under a prefix, signed in by its header or by the shared secret."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from mapcheck.compute.data.examples import FIRST_EXAMPLE
from tests.browser.user import PATIENCE_SECONDS
from tests.jobs import until
from tests.serving import free_port, listens, serving

pytestmark = pytest.mark.slow

# As in docs/deployment.md.
SIGN_IN = """
            auth_basic "mapcheck";
            auth_basic_user_file {folder}/passwords;
            proxy_set_header X-Forwarded-User $remote_user;
"""
CONFIGURATION = """
daemon off; master_process off; pid {folder}/pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path {folder}/a; proxy_temp_path {folder}/b; fastcgi_temp_path {folder}/c;
    uwsgi_temp_path {folder}/d; scgi_temp_path {folder}/e;
    server {{
        listen 127.0.0.1:{port};
        location /maps/ {{
            proxy_pass {upstream};
            proxy_set_header Host $http_host;
            {sign_in}
            client_max_body_size 2g;
            proxy_read_timeout 10m;
        }}
    }}
}}
"""


@contextmanager
def nginx(folder, upstream, sign_in=""):
    if not (program := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this test needs nginx")
    port, file = free_port(), folder / "nginx.conf"
    (folder / "passwords").write_text("Zoë:{PLAIN}hers\n", "utf-8")
    given = {"port": port, "upstream": upstream, "sign_in": sign_in.format(folder=folder)}
    file.write_text(CONFIGURATION.format(folder=folder, **given), "utf-8")

    with subprocess.Popen([program, "-e", "stderr", "-c", file]) as process:
        try:
            until(lambda: listens(port), 30)
            yield f"http://localhost:{port}/maps/"
        finally:
            process.terminate()


def test_an_upload_a_signed_card_and_a_deletion_through_nginx(visit, tmp_path, blobs_csv):
    flags = ("--url-prefix=/maps", "--user-header=X-Forwarded-User", "--trusted-proxy=127.0.0.1")
    with (
        serving(tmp_path, *flags) as (_, url),
        nginx(tmp_path, url.removesuffix("/maps/"), SIGN_IN) as at,
    ):
        hers = {"username": "Zoë", "password": "hers", "origin": at.removesuffix("/maps/")}
        # The proxy overwrites whatever name the browser claims.
        claimed = {"X-Forwarded-User": "someone else"}
        user = visit("?data=wine", at=at, http_credentials=hers, extra_http_headers=claimed)
        for unsigned in (Request(url), Request(at, headers=claimed)):
            with pytest.raises(HTTPError, match="401") as refusal:
                urlopen(unsigned)
            refusal.value.close()
        user.upload(blobs_csv)
        user.until(lambda: user.link.get("data") not in (None, "wine"))
        data = user.link["data"]
        user.page.goto(f"{at}?data={data}&tab=claims&card=new&kind=neighbours&panel=pca")
        user.page.get_by_text("Freeze and run").click(timeout=1000 * PATIENCE_SECONDS)
        user.sees(".claim-card", "UTC by Zoë")
        user.sees(".claim-card", "The control")
        card = user.link["card"]

        warnings = []
        user.page.on("dialog", lambda dialog: warnings.append(dialog.message) or dialog.accept())
        user.go_to("data")
        user.page.get_by_label("Delete blobs.csv").click()
        user.until(lambda: user.link.get("data") == FIRST_EXAMPLE)
        assert "the data of 1 card" in warnings[0]
        expect(user.page.locator("#stored")).to_have_count(0)
        user.page.goto(f"{at}?data=wine&tab=claims&card={card}")
        user.sees(".claim-card .problem", "has been deleted")
        user.page.close()


def test_signing_in_and_out_with_the_secret_through_nginx(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("MAPCHECK_SECRET", "sésame")

    def sign_in(page, password):
        page.get_by_label("Your name").fill("<b>Ada")
        page.get_by_label("password").fill(password)
        page.keyboard.press("Enter")

    with (
        serving(tmp_path, "--url-prefix=/maps") as (_, url),
        nginx(tmp_path, url.removesuffix("/maps/")) as at,
    ):
        user = visit("?data=wine&panels=pca&tab=claims&kind=neighbours&panel=pca", at=at)
        sign_in(user.page, "a guess")
        user.sees("[role=alert]", "not the team’s password")
        sign_in(user.page, "sésame")
        user.run_claim()
        user.sees(".claim-card", "UTC by <b>Ada")

        user.go_to("maps").at_rest().page.context.clear_cookies()
        user.type_into("k", 33)
        with user.page.expect_popup() as opened:
            user.page.get_by_text("Sign in again").click()
        sign_in(opened.value, "sésame")
        user.sees("#scores-pca", "of 33 neighbours")
        opened.value.close()

        user.at_rest().page.click("#more")
        user.page.get_by_text("Sign out").click()
        user.sees("h1", "Sign in")
        user.page.goto(at)
        user.sees("h1", "Sign in")
        user.complaints[:] = [text for text in user.complaints if "status of 401" not in text]
