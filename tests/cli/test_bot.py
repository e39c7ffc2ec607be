import asyncio
import json

import pytest

from citadels.cli.bots.daemon import challenge
from citadels.client import Client
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import TableOptions

BOTS = """
from citadels.engine import fill

class First:
    def choose(self, view):
        offer = view.prompt.offers[0]
        return fill(offer, offer.blank.candidates[: offer.blank.min] if offer.blank else ())

class Watcher(First):
    def observe(self, view, facts):
        with open("seen.txt", "a") as seen:
            print(view.secrets[0].seat, *[fact.kind for fact in facts], file=seen)

class Broken:
    def choose(self, view):
        return 1 / 0
"""


@pytest.fixture
def code(server, home):
    """The invite code of a table that lacks only its first seat."""
    (home / "my_bots.py").write_text(BOTS)

    async def create():
        async with Client(server.address) as host:
            await host.create_player("Host")
            options = TableOptions(
                private=True, host_only=True, bots=["greedy"] * 3, start_when_full=True
            )
            return (await host.create_game(Setup(seats=4), options, seed="test")).invite_code

    return asyncio.run(create())


def movers(citadels, code):
    lines = citadels(f"watch {code} --from 1 --json").out.splitlines()
    actions = [json.loads(line)["action"] for line in lines]
    return {action["mover"] for action in actions if "mover" in action and action["seat"] == 1}


def test_a_users_bot_plays_a_live_game_as_a_player_of_its_own(citadels, code, home):
    played = citadels(f"bot my_bots:First {code}")
    assert (played.status, played.err) == (0, "")
    assert "1 First" in played.out.partition("Final scores")[2]
    assert movers(citadels, code) == {"MOVER_PLAYER"}
    assert not (home / ".config").exists()


def test_a_bot_observes_each_event_once_from_the_first(citadels, code, home):
    assert citadels(f"bot my_bots:Watcher {code}").status == 0
    updates = map(json.loads, citadels(f"watch {code} --from 1 --json").out.splitlines())
    events = [[fact["kind"] for fact in each["facts"]] for each in updates if each.get("facts")]
    seen = [line.split() for line in (home / "seen.txt").read_text().splitlines()]
    assert seen == [["1", *kinds] for kinds in events]
    assert events[0][0] == "began"


def test_a_bot_that_fails_says_why_and_frees_the_table(citadels, code):
    played = citadels(f"bot my_bots:Broken {code} --token-file bot.token")
    assert played.status == 1
    assert "ZeroDivisionError" in played.err
    assert movers(citadels, code) == {"MOVER_BOT"}
    assert "Broken" in citadels("player show --token-file bot.token").out


async def test_a_daemon_that_seeks_levels_starts_each_rated_game_at_once(server):
    seek = challenge(["random", "greedy"], Setup(seats=2), None, rated=True)
    async with Client(server.address) as client:
        await client.create_player("Daemon", program=True)
        games = [await seek(client) for _ in range(3)]
        for game in games:
            await client.leave_game(game.id)
    assert [game.seats[1].bot for game in games] == ["random", "greedy", "random"]
    assert all(game.rated and game.waiting_seat for game in games)


def test_a_bot_in_one_game_leaves_its_players_other_games_alone(citadels, code):
    citadels("play --private --crown 1 --name Ada --token-file ada.token")
    assert citadels(f"bot my_bots:First {code} --token-file ada.token").status == 0
    assert "your move" in citadels("games --mine --state running --token-file ada.token").out
