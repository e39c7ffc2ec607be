"""Reserved seats: inviting, accepting, declining, rematches, and the limits against floods."""

from contextlib import aclosing

from citadels.tables.verify import Verifier
from citadels.v1 import table_pb2 as pb
from tests.services.callers import refused
from tests.services.stages import abandoned_duel, lobby, stored


def seats(game):
    return [seat.name or (seat.invited_id and f"for {seat.invited_name}") for seat in game.seats]


async def invitations(player):
    async with aclosing(player.WatchPlayer()) as stream:
        return {own.game.id for own in (await anext(stream)).games if own.invited}


async def test_an_invitation_is_heard_on_another_node_and_opens_a_private_table(
    node, ann, ben, eve
):
    async with node() as other, aclosing(ben.at(other).WatchPlayer()) as stream:
        await anext(stream)
        made = await ann.CreateGame(
            setup={"seats": 2}, options={"private": True, "invited": [ben.id]}
        )
        [own] = await anext(news.games async for news in stream if news.games)
        assert (own.invited, seats(own.game)) == (True, ["Ann", "for Ben"])
        with refused("GAME_FULL", "reserved"):
            await eve.JoinGame(invite_code=made.invite_code)
        with refused("SEATS_FREE"):
            await ann.StartGame(game_id=own.game.id)
        joined = await ben.at(other).JoinGame(game_id=own.game.id)
    assert (seats(joined.game), await invitations(ben)) == (["Ann", "Ben"], set())


async def test_a_reserved_seat_is_only_for_its_player_who_may_pick_another(
    ann, ben, eve, database_url
):
    game = {"game_id": await lobby(ann, 4)}
    await ann.InvitePlayer(**game, player_id=ben.id, seat=2)
    before = stored(database_url)
    await ann.InvitePlayer(**game, player_id=ben.id, seat=2)
    assert stored(database_url) == before
    for call in eve.JoinGame, ann.ChangeSeat:
        with refused("SEAT_TAKEN", "reserved"):
            await call(**game, seat=2)
    assert (await eve.JoinGame(**game)).seat == 3
    assert seats((await ben.JoinGame(**game, seat=4)).game) == ["Ann", "", "Eve", "Ben"]
    for unknown in "nobody", "", "\0":
        with refused("PLAYER_NOT_FOUND", "does not exist"):
            await ann.InvitePlayer(**game, player_id=unknown)


async def test_each_way_of_ending_an_invitation_frees_the_seat_and_verifies(anyone, ann, ben, eve):
    cy, di = await anyone.player("Cy"), await anyone.player("Di")
    invited = [ben.id, eve.id, cy.id, di.id]
    game = {"game_id": await lobby(ann, 5, invited=invited, private=True)}
    for _ in range(2):
        await ben.DeclineInvitation(**game)
        await ann.ClearSeat(**game, seat=3, player_id=eve.id)
    with refused("GAME_NOT_FOUND"):
        await ben.GetGame(**game)
    assert (await ann.now(**game)).action.text == "The seat is no longer reserved for Eve."
    await cy.ErasePlayer()
    assert seats((await ann.now(**game)).game) == ["Ann", "", "", "", "for Di"]
    await ann.StartGame(**game, fill_with_bots=True)
    assert await invitations(di) == set()

    await ann.CancelGame(**game)
    record = (await ann.ExportGame(**game)).record
    list(Verifier(record))
    assert not any(player.encode() in record for player in invited)
    copy = (await ann.ImportGame(record=record)).game.id
    assert not any(seat.invited_id for u in await ann.replay(copy) for seat in u.game.seats)


async def test_a_rematch_reserves_its_seats_and_its_host_can_give_them_to_bots(ann, ben):
    for call, fields in (ann.StartGame, {"fill_with_bots": True}), (ann.AddBot, {}):
        old = await abandoned_duel(ann, ben, private=True)
        rematch = (await ann.RematchGame(game_id=old)).game
        assert seats(rematch) == ["Ann", "for Ben"]
        assert (await call(game_id=rematch.id, **fields)).game.state == pb.GAME_STATE_RUNNING
        with refused("GAME_STARTED"):
            await ben.RematchGame(game_id=old)
        assert (await ben.now(rematch.id)).HasField("view")


async def test_three_refusals_end_that_hosts_invitations_and_no_others(ann, ben, eve):
    flood = [await lobby(eve, invited=[ben.id]) for _ in range(5)]
    wanted = await lobby(ann, invited=[ben.id])
    for game_id in flood[:2]:
        await ben.DeclineInvitation(game_id=game_id)
    assert await invitations(ben) == {*flood[2:], wanted}
    await ben.DeclineInvitation(game_id=flood[2])
    assert await invitations(ben) == {wanted}
    with refused("TOO_MANY_INVITATIONS", "declined 3"):
        await lobby(eve, invited=[ben.id])
    with refused("TOO_MANY_INVITATIONS"):
        await eve.InvitePlayer(game_id=flood[0], player_id=ben.id)
    await lobby(ann, invited=[ben.id])


async def test_invitations_are_limited_but_a_retry_is_not(node):
    async with node(limits={"invitations_per_player": 1, "invitations_per_minute": 2}) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        request = {"request_id": "once", "options": {"invited": [ben.id]}}
        assert await ann.CreateGame(**request) == await ann.CreateGame(**request)
        with refused("TOO_MANY_INVITATIONS", "already has 1"):
            await lobby(ann, invited=[ben.id])
        with refused("RATE_LIMITED", "invitations"):
            await lobby(ann, invited=[ben.id])
