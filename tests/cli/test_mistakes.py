import errno
import subprocess
import sys
from types import SimpleNamespace

import pytest

from citadels.cli.app import COMMANDS
from tests.postgres import free_port


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("wach", 2, "Did you mean 'watch'"),
        ("watch", 2, "Missing argument"),
        ("watch nothing", 1, "no such game"),
        ("watch ''", 1, "game"),
        ("watch \udcff", 1, "not valid UTF-8"),
        ("games --state over", 2, "'open', 'running', 'ended'"),
        ("games --mine", 1, "no player"),
        ("games --server http://localhost:8080", 1, "takes HOST:PORT"),
        ("games --server localhost:99999", 1, "takes HOST:PORT"),
        ("games --server localhost:{free}", 1, "Connection refused"),
        ("games --ca-file missing.pem", 2, "missing.pem"),
        ("games --ca-file typed", 1, "no certificate"),
        ("games --tls", 1, "whether it takes TLS"),
        ("games --token-file .", 1, "Cannot read"),
        ("replay {ended} --seat 1 --open", 1, "only one of"),
        ("replay {ended} --seat 7", 1, "seat"),
        ("replay {ended} --from 9999", 1, "has only"),
        ("replay {ended} --pace soon", 2, "not a time"),
        ("replay {ended} --pace 1:30", 2, "not a time"),
        ("replay {ended} --pace -1", 2, "not a time"),
        ("play --players 99999999999", 2, "whole number"),
        ("play --players 999999999", 1, "seats"),
        ("play --edition classic --players 8", 1, "seats"),
        ("play --friends 4", 1, "3 friends at most"),
        ("play --bot clever", 1, "clever"),
        ("play --cast king,queen", 1, "rank"),
        ("play --name ' '", 1, "name"),
        ("play --rematch", 1, "need the GAME"),
        ("play {ended}", 1, "ended"),
        ("play {ended} --players 3", 1, "not both"),
        ("play --position missing.toml", 2, "missing.toml"),
        ("play --position typed", 1, "typed: "),
        ("play --position typed --players 3", 1, "its own set-up"),
        ("demo --preset dark", 1, "Choose from"),
        ("bot clever {ended}", 1, "clever"),
        ("import typed", 1, "not a Citadels record"),
        ("import /dev/zero", 1, "too large"),
        ("player rename Bea", 1, "no player"),
    ],
)
def test_a_mistake_gets_one_line(citadels, ended, line, status, words):
    outcome = citadels(line.format(ended=ended.game_id, free=free_port()), typed="nonsense\n")
    assert (outcome.status, outcome.out) == (status, "")
    (sentence,) = outcome.err.splitlines()
    assert sentence.startswith("citadels: ")
    assert words in sentence


def test_a_full_disk_gets_one_line(citadels, ended, monkeypatch):
    def refuse(record):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sys, "stdout", SimpleNamespace(buffer=SimpleNamespace(write=refuse)))
    outcome = citadels(f"export {ended.game_id}")
    assert (outcome.status, outcome.err) == (1, "citadels: No space left on device.\n")


def test_help_lists_every_command(citadels):
    listed = [line.split()[1] for line in citadels("").out.splitlines() if line.startswith("│ ")]
    assert set(COMMANDS) <= set(listed)


def test_a_variable_stands_for_an_option_of_a_nested_command(citadels, monkeypatch):
    monkeypatch.setenv("CITADELS_TOKEN_FILE", ".")
    assert "Cannot read ." in citadels("player show").err


def test_a_client_command_loads_no_server():
    program = (
        "import sys, citadels.cli.playing.play, citadels.cli.playing.demo; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"sqlalchemy", "psycopg", "uvicorn"} & set(loaded)
