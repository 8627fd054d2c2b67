"""Runs an example notebook as a user would, in any environment that has nbclient."""

import os
import shutil
import subprocess
from pathlib import Path

import nbformat

EXAMPLES = Path(__file__).parents[1] / "examples"


def run_example(name, python, folder):
    """Gives all that it showed as text, and how many figures it drew. It must warn of nothing."""
    path = shutil.copy(EXAMPLES / f"{name}.ipynb", folder)
    programs = Path(python).parent
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    environment["IPYTHONDIR"] = str(folder / "ipython")
    command = [programs / "jupyter-execute", "--inplace", "--timeout=600", path]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    outputs = [one for cell in nbformat.read(path, 4).cells for one in cell.get("outputs", [])]
    assert [one.text for one in outputs if "Warning" in one.get("text", "")] == []
    shown = [one.get("data", {}) for one in outputs]
    text = " ".join(one.get("text/html", one.get("text/plain", "")) for one in shown)
    return text, sum("image/png" in one for one in shown)
