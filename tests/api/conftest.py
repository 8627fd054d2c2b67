import json

import pytest

from mapcheck.cli import main


@pytest.fixture
def command(capsys):
    """Runs a command with --json, and gives its exit status and its document or its complaint."""

    def command(*words):
        status = main([*map(str, words), "--json"])
        out, err = capsys.readouterr()
        assert "proven" not in out.lower()
        return status, err if status == 2 else json.loads(out)

    return command
