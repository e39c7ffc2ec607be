import sys
from textwrap import dedent

import pytest


@pytest.fixture
def write_module(tmp_path, monkeypatch):
    """Saves modules in a new current directory, and forgets them afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    names = []

    def write(name, source):
        names.append(name)
        (tmp_path / f"{name}.py").write_text(dedent(source), encoding="utf-8")

    yield write
    for name in names:
        sys.modules.pop(name, None)
