import asyncio

import pytest

from citadels.eventstore import Rejected
from citadels.services.games.invite_rows import InviteRows
from citadels.services.players.rows import PlayerRows
from citadels.services.runtime.server_key import server_key


@pytest.fixture
async def players(database):
    players = PlayerRows(database)
    await players.create("ann", "Ann", b"a")
    await players.create("bo", "Bo'); --%s 王", b"b")
    return players


async def test_a_player_is_found_by_its_token_and_named_by_its_id(players):
    assert await players.by_token(b"a") == ("ann", "Ann")
    assert await players.by_token(b"c") is None
    assert await players.names(["bo", "nobody"]) == {"bo": "Bo'); --%s 王"}
    assert await players.names([]) == {}


async def test_a_taken_id_or_token_or_an_unstorable_name_is_rejected(players):
    for row in [("ann", "X", b"x"), ("x", "X", b"a"), ("x", "\0", b"x"), ("x", "\ud800", b"x")]:
        with pytest.raises(Rejected):
            await players.create(*row)
    assert await players.names(["ann", "x"]) == {"ann": "Ann"}


async def test_a_new_name_and_token_replace_one_players_old_ones(players):
    assert await players.rename("ann", "Anne")
    assert await players.replace_token("ann", b"new")
    assert await players.by_token(b"a") is None
    assert await players.by_token(b"new") == ("ann", "Anne")
    assert await players.by_token(b"b") == ("bo", "Bo'); --%s 王")


async def test_an_erased_player_cannot_be_brought_back(players):
    await players.erase("ann")
    assert not await players.rename("ann", "Anne")
    assert not await players.replace_token("ann", b"new")
    assert await players.by_token(b"a") is None
    assert list(await players.names(["ann", "bo"])) == ["bo"]


async def test_a_game_keeps_its_first_invite_code_even_in_a_race(database):
    invites = InviteRows(database)
    [code] = set(await asyncio.gather(*(invites.add("g", f"CODE{n}") for n in range(6))))
    assert await invites.code_of("g") == code
    assert await invites.game_of(code) == "g"


async def test_a_code_is_refused_to_a_second_game_until_it_is_removed(database):
    invites = InviteRows(database)
    await invites.add("g", "ONE")
    await invites.add("kept", "TWO")
    assert await invites.add("h", "ONE") is None
    await invites.remove(["g"])
    assert await invites.game_of("ONE") is None
    assert await invites.add("h", "ONE") == "ONE"
    assert await invites.code_of("kept") == "TWO"


async def test_nodes_that_start_together_share_one_key(database):
    [key] = set(await asyncio.gather(*(server_key(database) for _ in range(4))))
    assert len(key) == 32
