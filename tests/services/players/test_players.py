import asyncio
import hashlib

import pytest

from tests.operations.damage import spoil_event
from tests.postgres import sql
from tests.services.callers import Caller, refused
from tests.services.stages import abandoned_duel, duel, first_move, lobby


async def test_names_are_trimmed_text_in_any_script(anyone):
    for name in "Zoë", "市長", "<b>'; --</b>", "{0}%s", "👩\u200d👧":
        assert (await anyone.CreatePlayer(name=f" {name} ")).player.name == name
    for name in "", "  ", "\u200d", "x" * 33, "a\nb", "\x1b[2J", "a\0", "a\u202eb":
        with refused("BAD_NAME"):
            await anyone.CreatePlayer(name=name)


async def test_only_a_tokens_hash_is_stored_and_events_hold_no_name(ann, ben, database_url):
    await duel(ann, ben)

    [(kept,)] = sql(database_url, "SELECT token_hash FROM devices WHERE player_id = %s", [ann.id])
    assert kept == hashlib.sha256(ann.token.encode()).digest()
    assert "Ann" not in str(sql(database_url, "SELECT * FROM events, summaries"))


async def test_a_new_name_shows_in_past_games_too(ann, ben):
    game_id = await abandoned_duel(ann, ben)
    await ben.now(game_id)
    await ann.RenamePlayer(name="Anna")

    assert (await ann.GetPlayer()).player.name == "Anna"
    assert (await ben.now(game_id)).game.seats[0].name == "Anna"
    assert "Anna" in (await ben.replay(game_id))[1].action.text


async def test_a_replaced_token_stops_working_and_its_streams_end(ann, ben):
    game_id = await duel(ann, ben)
    stream = ann.updates(game_id)
    asked = await anext(stream)
    renewed = Caller(ann.channel, (await ann.ReplaceToken()).token)

    with refused("TOKEN_INVALID"):
        await asyncio.wait_for(anext(stream), 5)  # less than a heartbeat
    with refused("TOKEN_INVALID"):
        await ann.answer(asked, first_move(asked))
    assert (await renewed.answer(asked, first_move(asked))).seat == 1


@pytest.mark.parametrize("language", ["en", "fr", "zh-TW"])
async def test_an_erased_name_is_gone_from_every_game(anyone, ben, language, database_url):
    zed = await anyone.player("Zedekiah")
    ended, running, waiting = await abandoned_duel(zed, ben), await duel(ben, zed), await lobby(ben)
    await zed.JoinGame(game_id=waiting)
    await ben.now(running, language=language)

    await zed.ErasePlayer()

    shown = [await ben.ListGames(), await ben.ExportGame(game_id=ended)]
    for game_id in ended, running, waiting:
        shown.append(await ben.now(game_id, language=language))
        shown += await ben.replay(game_id, language=language)
    assert "Zedekiah" not in str(shown) + str(sql(database_url, "SELECT * FROM players"))
    assert (await ben.now(running)).game.seats[1].bot == "greedy"
    assert not (await ben.now(waiting)).game.seats[1].player_id
    with refused("TOKEN_INVALID"):
        await zed.GetPlayer()
    assert (await zed.CreatePlayer(name="New")).token


async def test_an_unreadable_game_does_not_stand_in_the_way_of_erasure(node, database_url):
    async with node() as anyone:
        ann = await anyone.player("Ann")
        spoil_event(database_url, await lobby(ann), 2)
    async with node() as anyone:
        await ann.at(anyone).ErasePlayer()
    assert sql(database_url, "SELECT * FROM players") == []
