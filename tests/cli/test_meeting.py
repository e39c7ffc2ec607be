"""Finding a game, inviting and declining in the terminal."""

import asyncio
import re
from datetime import timedelta

import pytest

from citadels.client import Client
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import TableOptions
from tests.cli.terminal import terminal
from tests.cli.test_play import game_of


def as_ben(server, act):
    async def run():
        async with Client(server.address) as client:
            await client.create_player("Ben")
            return await act(client)

    return asyncio.run(run())


def test_find_joins_whoever_waits_for_the_same_table(citadels, server):
    wish = {"time_limit": timedelta(seconds=703), "rated": True}
    found = as_ben(server, lambda ben: ben.find_game(Setup(seats=2, crown=2), **wish))
    played = citadels("play --find --players 2 --crown 2 --time-limit 703 --rated", "quit\n")
    assert (played.status, game_of(played)) == (0, found.game.id)


def test_an_invitation_is_listed_and_declined(citadels, server):
    citadels("play --name Ann --crown 1", "leave\n")
    [ann] = re.findall(r"\b[0-9a-f]{16}\b", citadels("player show").out)
    options = TableOptions(invited=[ann], private=True)
    game_id = as_ben(server, lambda ben: ben.create_game(Setup(seats=2), options)).game.id
    assert "Ben, (for Ann)" in citadels("games --mine").out
    assert "declined" in citadels(f"play {game_id} --decline").out
    assert game_id not in citadels("games --mine").out


def test_a_player_is_invited_by_username_or_by_id(home, server):
    async def register(ben):
        await ben.register("ben.invited", "correct horse")
        return (await ben.get_player()).id

    ben = as_ben(server, register)
    with terminal(f"play --name Ann --players 2 --invite Ben.Invited --invite {ben}") as host:
        host.expect("reserved for Ben")
        host.type("kick 2")
        host.type("invite nobody")
        host.expect('Nobody has the username "nobody"')
        host.type("invite ben.invited")
        host.expect("A seat is reserved for Ben")


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("play --find --private", "--find takes only"),
        ("play --or-bots", "needs --find"),
        ("play --decline", "needs the GAME"),
        ("play --rated", "needs a time limit"),
        ("play --invite nobody", "Nobody has the username"),
        ("bot greedy --seek", "needs --daemon"),
        ("bot greedy --daemon --rated", "what to --seek"),
    ],
)
def test_a_mistake_is_named(citadels, line, saying):
    outcome = citadels(line)
    assert outcome.status
    assert saying in outcome.err
