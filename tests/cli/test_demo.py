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


def test_a_seed_gives_the_same_game_and_a_replay_that_differs_fails(citadels, monkeypatch):
    def demo():
        outcome = citadels("demo --edition classic --players 3 --seed test --json")
        return outcome, [json.loads(line).get("view") for line in outcome.out.splitlines()]

    first, views = demo()
    assert first.status == 0
    assert (views[-1]["edition"], len(views[-1]["result"]["scores"])) == ("classic", 3)

    replay_game = Client.replay_game
    monkeypatch.setattr(
        Client, "replay_game", lambda client, game: replay_game(client, game, after_revision=1)
    )
    second, views_again = demo()
    assert views_again == views
    assert second.status == 1
    assert "differs from what was shown live" in second.err
