"""Setting a table: its cards, its seats and its crown, and the lists that it is on afterwards."""

import itertools

import pytest

from citadels import engine
from citadels.engine.serving import preview
from citadels.v1 import table_pb2 as pb
from tests.services.callers import ENDED, refused
from tests.services.stages import abandoned_duel, duel, has_ended, lobby, stored


def is_legal(setup):
    try:
        return bool(engine.check(setup))
    except engine.IllegalSetup:
        return False


def test_a_preview_has_the_cards_that_are_dealt():
    named = [{"preset": preset} for preset in engine.PRESETS] + [{"edition": "classic"}]
    for cards, seats in itertools.product(named, range(2, 9)):
        setups = [engine.Setup(seats=seats, rank_nine=nine, **cards) for nine in (False, True)]
        legal = [*filter(is_legal, setups)]
        views = [engine.view(engine.Game.create(setup, b"").state, 0) for setup in legal]
        for setup, view in zip(legal, views, strict=True):
            shown = preview(setup)
            assert shown.cast == tuple(character.id for character in view.cast)
            assert (shown.uniques, shown.city_size) == (view.uniques, view.city_size)
            assert shown.rank_nine_optional == (len({len(each.cast) for each in views}) == 2)


async def test_a_preview_leaves_chance_blank_and_refuses_what_creating_would(anyone):
    random = await anyone.PreviewSetup(setup={"random": True, "seats": 3})
    assert (random.cast, random.uniques, random.city_size) == ([], [], 8)
    with refused("ILLEGAL_SETUP", "rank 9"):
        await anyone.PreviewSetup(setup={"seats": 2, "rank_nine": True})


async def test_a_player_moves_to_a_free_seat_and_keeps_its_part(ann, ben, database_url):
    made = await ann.CreateGame(setup={"seats": 3}, options={"entropy": "ab"})
    game_id = made.game.id
    await ben.JoinGame(game_id=game_id)
    with refused("SEAT_TAKEN"):
        await ann.ChangeSeat(game_id=game_id, seat=2)
    with refused("UNKNOWN_SEAT"):
        await ann.ChangeSeat(game_id=game_id)
    game = (await ann.ChangeSeat(game_id=game_id, seat=3)).game
    assert ([seat.name for seat in game.seats], game.host_id) == (["", "Ben", "Ann"], ann.id)

    before = stored(database_url)
    await ann.ChangeSeat(game_id=game_id, seat=3)
    await ann.JoinGame(game_id=game_id, entropy="ab")
    assert stored(database_url) == before

    await ann.StartGame(game_id=game_id, fill_with_bots=True)
    with refused("GAME_STARTED"):
        await ann.ChangeSeat(game_id=game_id, seat=1)
    await ben.LeaveGame(game_id=game_id)
    await ann.CancelGame(game_id=game_id)
    await ann.ImportGame(record=(await ann.ExportGame(game_id=game_id)).record)


@pytest.mark.parametrize(("named", "crown"), [([2], 2), ([2, 0], 1)])
async def test_a_rematch_starts_with_the_crown_that_its_host_set(named, crown, ann, ben):
    old = await abandoned_duel(ann, ben)
    game_id = (await ann.RematchGame(game_id=old)).game.id
    with refused("UNKNOWN_SEAT"):
        await ann.SetCrown(game_id=game_id, seat=3)
    for seat in named:
        game = (await ann.SetCrown(game_id=game_id, seat=seat)).game
    assert game.setup.crown == crown
    assert (await ann.now(game_id)).action.kind == pb.ACTION_KIND_CROWN_SET

    await ben.RematchGame(game_id=old)
    assert (await ann.now(game_id)).view.crown == crown
    await ben.LeaveGame(game_id=game_id)
    await ann.CancelGame(game_id=game_id)
    await ann.ImportGame(record=(await ann.ExportGame(game_id=game_id)).record)


async def test_a_game_is_cancellable_exactly_when_cancelling_works(ann, ben):
    assert (await ann.CreateGame()).game.cancellable
    game_id = await duel(ann, ben)
    assert not (await ann.now(game_id)).game.cancellable
    with refused("OTHERS_PLAYING"):
        await ann.CancelGame(game_id=game_id)
    await ben.LeaveGame(game_id=game_id)
    assert (await ann.now(game_id)).game.cancellable
    assert not (await ann.CancelGame(game_id=game_id)).game.cancellable


async def test_a_table_that_never_started_is_not_among_ended_games(ann, ben):
    played = await abandoned_duel(ann, ben)
    await ann.CancelGame(game_id=await lobby(ann))
    for mine in (False, True):
        assert [game.id for game in (await ann.ListGames(state=ENDED, mine=mine)).games] == [played]


async def test_a_seatless_host_can_watch_a_private_rematch(anyone, ann, ben, eve):
    options = {"private": True, "host_only": True, "bots": ["greedy"], "start_when_full": True}
    made = await ann.CreateGame(setup={"seats": 2}, options=options)
    await ben.JoinGame(invite_code=made.invite_code)
    await ben.LeaveGame(game_id=made.game.id)
    await ben.until(made.game.id, has_ended)
    rematch = await ben.RematchGame(game_id=made.game.id)

    assert (await ann.now(rematch.game.id)).game.rematch_of == made.game.id
    for outsider in (anyone, eve):
        with refused("GAME_NOT_FOUND"):
            await outsider.GetGame(game_id=rematch.game.id)


async def test_an_importer_alone_lists_its_records_and_needs_no_code(anyone, ann, ben, eve):
    record = (await ann.ExportGame(game_id=await abandoned_duel(ann, ben))).record
    game_id = (await eve.ImportGame(record=record, private=True)).game.id

    assert [game.id for game in (await eve.ListGames(imported=True)).games] == [game_id]
    assert not (await ann.ListGames(imported=True)).games
    exported = (await eve.ExportGame(game_id=game_id)).record
    assert eve.id.encode() not in exported
    for outsider in (anyone, ann):
        with refused("GAME_NOT_FOUND"):
            await outsider.GetGame(game_id=game_id)
