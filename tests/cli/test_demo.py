import json
import os
import re
import subprocess

from citadels.client import Client
from tests.servers import CITADELS


def test_the_demo_needs_no_server():
    settings = {name: value for name, value in os.environ.items() if "CITADELS" not in name}
    command = [*CITADELS, "demo", "--seed", "test", "--language", "en"]
    done = subprocess.run(command, capture_output=True, text=True, env=settings)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Final scores" in done.stdout
    assert re.search(r"from the store: all \d+ updates match\.\n$", done.stdout)


def test_a_seed_gives_the_same_game_again(citadels):
    def views():
        lines = citadels("demo --edition classic --players 3 --seed test --json").out.splitlines()
        return [json.loads(line).get("view") for line in lines]

    first = views()
    assert (first[-1]["edition"], len(first[-1]["result"]["scores"])) == ("classic", 3)
    assert views() == first


def test_a_replay_that_differs_fails_the_demo(citadels, monkeypatch):
    replay_game = Client.replay_game
    monkeypatch.setattr(
        Client, "replay_game", lambda client, game: replay_game(client, game, after_revision=1)
    )
    done = citadels("demo --seed test --json")
    assert done.status == 1
    assert "differs from what was shown live" in done.err
