"""Behind a real nginx, under a prefix, signed in by its header."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

from mapcheck.compute.data.examples import FIRST_EXAMPLE
from tests.browser.user import PATIENCE_SECONDS
from tests.jobs import until
from tests.serving import free_port, serving

pytestmark = pytest.mark.slow

# The location is that of docs/deployment.md, with a fixed name in place of its password file.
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
            proxy_set_header X-Forwarded-User "Zoë";
            client_max_body_size 2g;
            proxy_read_timeout 10m;
        }}
    }}
}}
"""


@contextmanager
def nginx(folder, upstream):
    if not (program := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this test needs nginx")
    port, file = free_port(), folder / "nginx.conf"
    file.write_text(CONFIGURATION.format(folder=folder, port=port, upstream=upstream), "utf-8")

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen([program, "-e", "stderr", "-c", file]) as process:
        try:
            until(listens, 30)
            yield f"http://localhost:{port}/maps/"
        finally:
            process.terminate()


def test_an_upload_a_signed_card_and_a_deletion_through_nginx(visit, tmp_path, blobs_csv):
    flags = ("--url-prefix=/maps", "--user-header=X-Forwarded-User", "--trusted-proxy=127.0.0.1")
    with serving(tmp_path, *flags) as (_, url), nginx(tmp_path, url.removesuffix("/maps/")) as at:
        user = visit("?data=wine", at=at)
        assert user.page.request.get(url).status == 401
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
        user.page.check("#tab input[value=data]")
        user.page.get_by_label("Delete blobs.csv").click()
        user.until(lambda: user.link.get("data") == FIRST_EXAMPLE)
        assert "the data of 1 card" in warnings[0]
        expect(user.page.locator("#stored")).to_have_count(0)
        user.page.goto(f"{at}?data=wine&tab=claims&card={card}")
        user.sees(".claim-card .problem", "has been deleted")
        user.page.close()
