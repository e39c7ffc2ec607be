"""The Python names, commands, flags and variables that a release's manual showed stay."""

import subprocess
import sys

import pytest

from tests.released.names import PUBLIC, listed, names


def test_every_listed_name_is_there_and_has_only_gained_parameters():
    present = set(names())

    def has_grown(line):
        start = line.removesuffix(")") + ("" if line.endswith("()") else ", ")
        return line.endswith(")") and any(one.startswith(start) for one in present)

    assert [line for line in listed() - present if not has_grown(line)] == []


@pytest.mark.parametrize("module", PUBLIC)
def test_a_public_package_loads_no_server_code(module):
    program = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    server = {"citadels.services", "citadels.eventstore", "sqlalchemy", "psycopg", "uvicorn"}
    assert module in loaded
    assert not server & {*loaded}
