"""What a host can do about a player who should not be there, or is not."""

from contextlib import aclosing

from citadels.tables import seating
from citadels.tables.verify import Verifier
from citadels.v1 import table_pb2 as pb
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.stages import abandoned_duel, duel, first_move, lobby


async def test_an_impostor_is_shut_out_under_any_name_on_any_node(node, anyone, ann, ben, eve):
    made = await ann.CreateGame(setup={"seats": 4}, options={"private": True})
    game, old = {"game_id": made.game.id}, {"invite_code": made.invite_code}
    for player in ben, eve:
        await player.JoinGame(**old)
    async with node() as other, aclosing(other.updates(**game, **old)) as peeping:
        await anext(peeping)
        barred = await ann.BarPlayer(**game, player_id=eve.id)
        assert await ann.at(other).BarPlayer(**game, player_id=eve.id) == barred
        with refused("GAME_NOT_FOUND"):
            await anext(peeping)
        new = {"invite_code": barred.invite_code}
        for request in game | old, new, game:
            with refused("BARRED"):
                await eve.at(other).JoinGame(**request)
        with refused("GAME_NOT_FOUND"):
            await (await other.player("Eve")).JoinGame(**old)
    with refused("BARRED"):
        await ann.InvitePlayer(**game, player_id=eve.id)
    assert (await ben.GetGame(**game, **old)).invite_code == barred.invite_code != made.invite_code
    assert (await (await anyone.player("Cy")).JoinGame(**new)).seat == 3


async def test_the_old_code_is_dead_even_if_a_crash_kept_it_stored(ann, ben, eve, database_url):
    made = await ann.CreateGame(options={"private": True})
    await eve.JoinGame(invite_code=made.invite_code)
    await ann.BarPlayer(game_id=made.game.id, player_id=eve.id)
    sql(database_url, f"UPDATE invites SET bars = 0, code = '{made.invite_code.replace('-', '')}'")
    with refused("GAME_NOT_FOUND"):
        await ben.JoinGame(invite_code=made.invite_code)
    await ben.JoinGame(invite_code=(await ann.GetGame(game_id=made.game.id)).invite_code)


async def test_leaving_first_dodges_no_bar_and_a_public_game_can_still_be_watched(ann, ben, eve):
    game = {"game_id": await lobby(ann)}
    await eve.JoinGame(**game)
    await eve.LeaveGame(**game)
    await ann.BarPlayer(**game, player_id=eve.id)
    with refused("BARRED"):
        await eve.JoinGame(**game)
    for nobody in ann.id, ben.id, "":
        with refused("BAD_REQUEST"):
            await ann.BarPlayer(**game, player_id=nobody)
    await ann.StartGame(**game, fill_with_bots=True)
    await ann.CancelGame(**game)
    list(Verifier((await eve.ExportGame(**game)).record))


async def test_only_the_idle_seat_goes_to_a_bot_and_can_be_taken_back(ann, ben, monkeypatch):
    game = {"game_id": await duel(ann, ben)}
    update = await ann.now(**game)
    assert update.game.idle_limit.seconds == 300
    while update.view.prompt.offers:
        update = await ann.answer(update, first_move(update))
    with refused("NOT_IDLE", "5 minutes"):
        await ann.ReplaceWithBot(**game, seat=2)
    monkeypatch.setattr(seating, "IDLE_LIMIT", 0)
    with refused("NOT_IDLE"):
        await ann.ReplaceWithBot(**game, seat=1)
    for _ in range(2):
        assert (await ann.ReplaceWithBot(**game, seat=2)).game.seats[1].bot
    [told] = [
        u.action.text for u in await ben.replay(**game) if u.action.kind == pb.ACTION_KIND_LEFT
    ]
    assert told == "Ben is idle, so a bot now holds the seat."
    assert not (await ben.JoinGame(**game)).game.seats[1].bot


async def test_the_others_go_on_when_it_is_the_host_who_is_away(ann, ben, eve, monkeypatch):
    idle, left = await duel(ann, ben, bot_pace={"seconds": 60}), await duel(ann, ben)
    with refused("NOT_HOST"):
        await ben.ReplaceWithBot(game_id=idle, seat=1)
    monkeypatch.setattr(seating, "IDLE_LIMIT", 0)
    with refused("NOT_HOST"):
        await eve.ReplaceWithBot(game_id=idle, seat=1)
    for _ in range(2):
        assert (await ben.ReplaceWithBot(game_id=idle, seat=1)).game.seats[0].bot

    await ann.ErasePlayer()
    await ben.until(left, lambda update: update.view.prompt.offers)
    assert (await ben.ReplaceWithBot(game_id=left, seat=2)).game.seats[1].bot


async def test_with_a_clock_idle_means_out_of_time_and_in_a_rated_game_nothing(ann, ben):
    slow = await duel(ann, ben, time_limit={"seconds": 3600})
    rated = await duel(ann, ben, seed="", time_limit={"seconds": 3600}, rated=True)
    quick = await duel(ann, ben, time_limit={"seconds": 1})
    for game_id, reason in (slow, "NOT_IDLE"), (rated, "RATED_GAME"):
        with refused(reason):
            await ann.ReplaceWithBot(game_id=game_id, seat=1)
    await ann.until(quick, lambda update: update.action.mover == pb.MOVER_CLOCK, after_revision=0)
    assert (await ann.ReplaceWithBot(game_id=quick, seat=1)).game.seats[0].bot


async def test_an_invitee_gets_no_code_and_loses_everything_with_the_invitation(
    node, ann, ben, eve
):
    options = {"private": True, "invited": [ben.id, eve.id]}
    game = {"game_id": (await ann.CreateGame(setup={"seats": 3}, options=options)).game.id}
    assert (await ben.GetGame(**game, invite_code="BBBB-BBBB")).invite_code == ""
    withdrawals = {
        ben: lambda: ann.ClearSeat(**game, seat=2),
        eve: lambda: ann.AddBot(**game, seat=3),
    }
    async with node() as other:
        for invitee, withdraw in withdrawals.items():
            async with aclosing(invitee.at(other).updates(**game)) as stream:
                await anext(stream)
                await withdraw()
                with refused("GAME_NOT_FOUND", "no longer"):
                    await anext(stream)
            for call in invitee.GetGame, invitee.ListMessages, invitee.JoinGame:
                with refused("GAME_NOT_FOUND"):
                    await call(**game)
    code = (await ann.BarPlayer(**game, player_id=ben.id)).invite_code
    with refused("BARRED"):
        await ben.JoinGame(invite_code=code)
    assert (await eve.GetGame(invite_code=code.lower())).invite_code == code


async def test_a_withdrawn_invitation_to_a_private_rematch_is_no_way_in(ann, ben):
    old = {"game_id": await abandoned_duel(ann, ben, private=True)}
    new = {"game_id": (await ann.RematchGame(**old)).game.id}
    await ben.DeclineInvitation(**new)
    assert (await ben.GetGame(**old)).rematch_game_id == new["game_id"]
    await ann.CancelGame(**new)
    new = {"game_id": (await ann.RematchGame(**old)).game.id}
    await ann.ClearSeat(**new, seat=2)
    assert (await ben.GetGame(**old)).rematch_game_id == ""
    with refused("NOT_INVITED"):
        await ben.RematchGame(**old)
    with refused("GAME_NOT_FOUND"):
        await ben.JoinGame(**new)
