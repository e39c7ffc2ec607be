"""Blocking a player."""

from citadels.v1 import table_pb2 as pb
from tests.services.callers import refused
from tests.services.stages import abandoned_duel, has_ended, lobby
from tests.waiting import until

TABLE = {"setup": {"seats": 3}}


async def test_a_block_mutes_and_stops_invitations_until_it_is_lifted(ann, ben):
    old, table = await abandoned_duel(ann, ben), await lobby(ben)
    await ben.Say(game_id=old, text="Again?")
    await ben.InvitePlayer(game_id=table, player_id=ann.id)
    for _ in range(2):
        await ann.BlockPlayer(player_id=ben.id)
    assert [one.name for one in (await ann.ListBlocked()).players] == ["Ben"]
    assert not (await ann.ListMessages(game_id=old)).messages
    for game in (await ben.now(table)).game, (await ben.RematchGame(game_id=old)).game:
        assert not any(seat.invited_id for seat in game.seats)
    with refused("PLAYER_NOT_FOUND"):
        await ben.InvitePlayer(game_id=table, player_id=ann.id)
    with refused("PLAYER_NOT_FOUND"):
        await ben.CreateGame(options={"invited": [ann.id]})

    await ann.BlockPlayer(player_id=ben.id, unblock=True)
    await ben.InvitePlayer(game_id=table, player_id=ann.id)
    assert (await ann.ListMessages(game_id=old)).messages
    for other, reason in (ann.id, "BAD_REQUEST"), ("no\0body", "PLAYER_NOT_FOUND"):
        with refused(reason):
            await ann.BlockPlayer(player_id=other)


async def test_matchmaking_never_starts_the_two_together(ann, ben, eve):
    await ann.BlockPlayer(player_id=ben.id)
    hers = (await ann.FindGame(**TABLE)).game.id
    assert (await ben.FindGame(**TABLE)).game.id != hers
    with refused("BARRED"):
        await ben.JoinGame(game_id=hers)

    await ann.BlockPlayer(player_id=ben.id, unblock=True)
    assert (await ben.JoinGame(game_id=hers)).game.state == pb.GAME_STATE_OPEN
    await ann.BlockPlayer(player_id=ben.id)
    assert (await eve.until(hers, has_ended)).game.end_reason == pb.END_REASON_CANCELLED

    async def apart():
        games = (await eve.ListGames(state=pb.GAME_STATE_OPEN)).games
        return sorted("".join(one.name for one in game.seats) for game in games) == ["Ann", "Ben"]

    await until(apart)
