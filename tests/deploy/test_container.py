"""No Docker engine is needed: the Dockerfile's own commands run here, under a folder for a root."""

import json
import os
import pwd
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from base64 import b64encode
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.visitor import Visitor
from tests.serving import free_port

ROOT = Path(__file__).parents[2]
# What a builder would be given to reach its package index.
PASSED_ON = re.compile(r"PIP_.*|.*_proxy|SSL_CERT_.*|REQUESTS_CA_BUNDLE", re.IGNORECASE)


def test_hadolint_finds_nothing():
    linted = subprocess.run(
        [Path(sys.executable).with_name("hadolint"), ROOT / "Dockerfile"],
        capture_output=True,
        text=True,
    )
    assert (linted.returncode, linted.stdout) == (0, "")


class Image:
    """The steps after USER, as a user with no privileges and none of our environment."""

    def __init__(self, root):
        self.root, self.folder, self.commands = root, root, {}
        self.user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        # Root's own Python may lie where no other user can read it.
        own = "" if os.getuid() == 0 else f"{Path(sys.base_prefix, 'bin')}:"
        self.environment = {name: v for name, v in os.environ.items() if PASSED_ON.fullmatch(name)}
        self.environment |= {"PATH": f"{own}/usr/local/bin:/usr/bin:/bin", "HOME": str(root)}

    def build(self):
        text = re.sub(r"(?m)^#.*\n|\\\n", "", (ROOT / "Dockerfile").read_text())
        text = re.sub(r"(?<![\w/])(/opt/mapcheck|/data)", rf"{self.root}\1", text)
        for line in filter(None, text[text.index("\nUSER ") :].splitlines()):
            step, rest = line.split(None, 1)
            if step == "ENV":
                pairs = shlex.split(rest.replace("$PATH", self.environment["PATH"]))
                self.environment |= dict(pair.split("=", 1) for pair in pairs)
            elif step == "WORKDIR":
                self.folder = Path(rest)
                self.folder.mkdir(parents=True, exist_ok=True)
            elif step == "COPY":
                self.copy([word for word in rest.split()[:-1] if not word.startswith("--")])
            elif step == "RUN":
                built = self.run(["sh", "-c", rest])
                assert built.returncode == 0, built.stderr[-3000:]
            elif step in ("CMD", "HEALTHCHECK"):
                self.commands[step] = json.loads(rest[rest.index("[") :])
            if step in ("WORKDIR", "COPY"):
                subprocess.run(["chown", "-R", str(self.user.pw_uid), self.root], check=True)

    def copy(self, names):
        let_in = re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text())
        for name in let_in if names == ["."] else names:
            if (ROOT / name).is_dir():
                unwanted = shutil.ignore_patterns("__pycache__")
                shutil.copytree(ROOT / name, self.folder / name, ignore=unwanted)
            else:
                shutil.copy(ROOT / name, self.folder)

    @property
    def options(self):
        who = {"user": self.user.pw_uid, "group": self.user.pw_gid, "extra_groups": []}
        return {"cwd": self.folder, "env": self.environment, "text": True} | (
            who if os.getuid() == 0 else {}
        )

    def run(self, command):
        return subprocess.run(command, capture_output=True, **self.options)

    def compiled(self):
        return sorted(Path(self.environment["NUMBA_CACHE_DIR"]).rglob("*.nbc"))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the image is of Linux")
def test_the_dockerfile_installs_warms_and_starts_without_privileges():
    with tempfile.TemporaryDirectory() as root:
        image = Image(Path(root))
        image.build()
        warmed = image.compiled()
        refused = image.run(image.commands["CMD"])
        assert (refused.returncode, "MAPCHECK_SECRET" in refused.stderr) == (2, True)

        image.environment |= {"MAPCHECK_SECRET": (secret := os.urandom(9).hex())}
        image.environment |= {"MAPCHECK_PORT": str(free_port()), "MAPCHECK_HOST": "127.0.0.1"}
        assert image.run(image.commands["HEALTHCHECK"]).returncode == 1
        with (
            tempfile.TemporaryFile("w+") as log,
            subprocess.Popen(
                image.commands["CMD"], stdout=subprocess.PIPE, stderr=log, **image.options
            ) as server,
        ):
            try:
                url = server.stdout.readline().split()[-1]
                assert image.run(image.commands["HEALTHCHECK"]).returncode == 0
                signed = {"Authorization": f"Basic {b64encode(f'ada:{secret}'.encode()).decode()}"}
                table = pd.DataFrame(np.random.default_rng(0).normal(size=(1200, 8)))
                with closing(Visitor(url, signed)) as visitor:
                    content = table.add_prefix("v").to_csv(index=False).encode()
                    for data in (visitor.upload("t.csv", content)["dataset"], "wine"):
                        visitor.view(f"?data={data}")
                        assert visitor.maps_scored == 3
            finally:
                server.terminate()
            assert server.wait(60) == 0
            log.seek(0)
            lines = [json.loads(line) for line in log]
        assert {"path": "/_upload", "status": 200, "user": "ada"}.items() <= next(
            line for line in lines if line.get("method") == "PUT"
        ).items()
        assert image.compiled() == warmed != []
        assert {path.name for path in Path(root, "data").iterdir()} == {"workspace", "cache"}
