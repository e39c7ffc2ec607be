"""The last release's own commands, client and generated code, against today's server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from citadels.tables.verify import Verifier

RELEASE = "78d6747"
ROOT = Path(__file__).parents[2]
SOURCES = ["proto", "engine", "eventstore", "services", "clients/python", "cli"]

# It meets a chat message, a change of name and a refusal.
PROGRAM = """
import asyncio, sys
from citadels.client import CitadelsError, Client
from citadels.v1 import game_pb2
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import TableOptions

assert "ResignRequest" not in game_pb2.DESCRIPTOR.message_types_by_name

async def main(address):
    async with Client(address) as ann, Client(address) as ben:
        await ann.create_player("Ann")
        await ben.create_player("Ben")
        game = (await ann.create_game(Setup(seats=2, crown=1), TableOptions())).game.id
        await ben.join_game(game)
        await ann.start_game(game)
        updates = ann.watch_game(game)
        asked = await anext(updates)
        await ben.say(game, "Hi")
        await ben.rename_player("Benedict")
        await ben.replace_token()
        try:
            await ann.make_move(asked, "take_gold")
        except CitadelsError as error:
            print(error.reason)
        await ann.make_move(asked, asked.view.prompt.offers[0].move)
        moved = await anext(updates)
        print(moved.revision - asked.revision, moved.game.seats[1].name)
        await ben.leave_game(game)
        await ann.cancel_game(game)
        rematch = (await ann.rematch_game(game)).game.id
        print((await ann.start_game(rematch, fill_with_bots=True)).seats[1].bot)
        await ann.erase_player()
        await updates.aclose()

asyncio.run(main(sys.argv[1]))
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory, server):
    """Runs Python with the release's packages in place of today's, and returns what it prints."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", RELEASE, *SOURCES], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout lacks the commit {RELEASE}")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    settings = {
        "PYTHONPATH": os.pathsep.join(str(folder / source) for source in SOURCES),
        "CITADELS_SERVER": server.address,
        "XDG_CONFIG_HOME": str(folder),
    }

    def run(*arguments, typed=""):
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=folder,
            env=os.environ | settings,
            input=typed,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_a_program_on_its_client_works(released, server):
    assert released("-c", PROGRAM, server.address) == "NOT_ON_OFFER\n1 Benedict\ngreedy\n"


def test_its_terminal_plays_a_game_whose_record_verifies(released):
    def citadels(*words, typed=""):
        return released("-m", "citadels.cli", *words, typed=typed)

    played = citadels("play", "--players", "2", "--seed", "old", typed="1\n" * 3000)
    assert "Final scores" in played
    game = played.partition("Game ")[2].partition(".")[0]
    verifier = Verifier(citadels("export", game).encode())
    assert len(list(verifier)) >= len(verifier.history) > 20
