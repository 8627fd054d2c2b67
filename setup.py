"""The top-level folders install as one package, with every subpackage that they hold."""

from setuptools import find_packages, setup

FOLDERS = {
    "mapcheck": "api",
    "mapcheck.app": "app",
    "mapcheck.assets": "assets",
    "mapcheck.components": "components",
    "mapcheck.compute": "compute",
}
inner = [f"{top}.{name}" for top, folder in FOLDERS.items() for name in find_packages(folder)]
setup(packages=[*FOLDERS, *inner], package_dir=FOLDERS)
