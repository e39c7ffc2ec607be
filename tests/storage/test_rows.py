import asyncio
from functools import partial

import pytest

from citadels.eventstore import Rejected
from citadels.services.games.invite_code_rows import InviteCodeRows
from citadels.services.players.devices import Devices
from citadels.services.players.rows import PlayerRows
from citadels.services.runtime.schema import erase_player, prune_games
from citadels.services.runtime.server_key import server_key


@pytest.fixture
async def players(database):
    players = PlayerRows(database)
    await players.create("ann", "Ann", b"a")
    await players.create("bo", "Bo'); --%s 王", b"b")
    return players


async def names(players, ids):
    return {player: row.name for player, row in (await players.read(ids)).items()}


async def test_a_player_is_found_by_its_token_and_named_by_its_id(database, players):
    assert await Devices(database).owners([b"a", b"c"]) == {b"a": "ann"}
    assert await names(players, ["bo", "nobody"]) == {"bo": "Bo'); --%s 王"}
    assert await names(players, []) == {}


async def test_a_taken_id_or_token_or_an_unstorable_name_is_rejected(players):
    for row in [("ann", "X", b"x"), ("x", "X", b"a"), ("x", "\0", b"x"), ("x", "\ud800", b"x")]:
        with pytest.raises(Rejected):
            await players.create(*row)
    assert await names(players, ["ann", "x"]) == {"ann": "Ann"}


async def test_a_new_name_and_token_replace_one_players_old_ones(database, players):
    assert await players.rename("ann", "Anne")
    await Devices(database).replace("ann", b"a", b"new")
    await Devices(database).replace("ann", b"a", b"too late")
    assert await Devices(database).owners([b"a", b"new", b"too late", b"b"]) == {
        b"new": "ann",
        b"b": "bo",
    }
    assert await names(players, ["ann", "bo"]) == {"ann": "Anne", "bo": "Bo'); --%s 王"}


async def test_an_erased_player_cannot_be_brought_back(database, players):
    await database.transact(partial(erase_player, "ann"))
    assert not await players.rename("ann", "Anne")
    await Devices(database).replace("ann", b"a", b"new")
    assert await Devices(database).owners([b"a", b"new"]) == {}
    assert list(await names(players, ["ann", "bo"])) == ["bo"]


async def test_a_game_keeps_its_first_invite_code_even_in_a_race(database):
    invites = InviteCodeRows(database)
    [code] = set(await asyncio.gather(*(invites.add("g", f"CODE{n}") for n in range(6))))
    assert await invites.code_of("g") == code
    assert await invites.game_of(code) == "g"


async def test_a_code_is_refused_to_a_second_game_until_it_is_removed(database):
    invites = InviteCodeRows(database)
    await invites.add("g", "ONE")
    await invites.add("kept", "TWO")
    assert await invites.add("h", "ONE") is None
    await database.transact(partial(prune_games, ["g"]))
    assert await invites.game_of("ONE") is None
    assert await invites.add("h", "ONE") == "ONE"
    assert await invites.code_of("kept") == "TWO"


async def test_nodes_that_start_together_share_one_key(database):
    [key] = set(await asyncio.gather(*(server_key(database) for _ in range(4))))
    assert len(key) == 32
