from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
# A command is named after the work that it is the face of.
FACES = {"lab", "replay"}


def test_no_two_modules_share_a_name():
    folders = "api", "app", "components", "compute"
    names = Counter(path.stem for folder in folders for path in (ROOT / folder).rglob("*.py"))
    assert {name for name, count in names.items() if count > 1} - FACES == {"__init__"}
