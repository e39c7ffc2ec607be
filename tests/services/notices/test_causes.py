"""When a notice is sent, and what it says."""

from contextlib import aclosing
from itertools import pairwise

from citadels.services.notices import causes
from tests.postgres import sql
from tests.services.stages import duel, first_move, lobby
from tests.services.tournaments.test_running import Cup
from tests.waiting import until


async def move(player, game_id):
    prompt = await player.now(game_id)
    return await player.answer(prompt, first_move(prompt))


async def test_a_turn_has_one_notice_in_the_players_language(ann, ben, push, settled):
    hers, his = await push.subscribed(ann, language="fr-CA"), await push.subscribed(ben)
    game_id, seats = await duel(ann, ben), []
    while sum(a == b for a, b in pairwise(seats)) < 2:
        await settled()
        seats.append((await ann.now(game_id)).game.waiting_seat)
        turns = [seat for last, seat in pairwise([0, *seats]) if seat != last]
        assert (len(hers.taken), len(his.taken)) == (turns.count(1), turns.count(2))
        await move([ann, ben][seats[-1] - 1], game_id)
    link = {"tag": game_id, "url": f"#/game/{game_id}"}
    assert hers.shown[0] == {"title": "À vous de jouer", "body": "Avec Ben", **link}
    assert his.shown[0] == {"title": "Your move", "body": "With Ann", **link}


async def test_none_comes_while_the_player_looks_on_any_node(site, ann, ben, push, database_url):
    hers, his = await push.subscribed(ann), await push.subscribed(ben)
    game_id = await lobby(ann, start_when_full=True)
    async with site() as other:
        async with aclosing(ann.at(other).updates(game_id)) as looking:
            await anext(looking)
            await until(lambda: sql(database_url, "TABLE looks"))
            await ben.JoinGame(game_id=game_id)
            if (await ann.now(game_id)).game.waiting_seat == 2:
                await move(ben, game_id)
            waits, looked_again = (
                "SELECT run_at FROM jobs WHERE kind = 'wait' AND holder = ''",
                set(),
            )
            await until(
                lambda: looked_again.update(sql(database_url, waits)) or len(looked_again) > 4
            )
            assert hers.taken == []
        assert (await hers.until(1))["title"] == "Your move"

        async with aclosing(ben.at(other).updates(game_id)) as looking:
            await anext(looking)
            await ben.Resign(game_id=game_id)
            assert (await hers.until(2))["title"] == "You won"
    assert set(his.titles) <= {"Your move"}


async def test_an_end_is_told_only_to_those_who_did_not_see_it(ann, ben, eve, push, settled):
    hers, his = await push.subscribed(ann), await push.subscribed(ben)
    for player in ann, ben:
        await player.ChooseNotices(turn_off=["NOTICE_KIND_MOVE"])
    game_id = await duel(ann, ben)
    async with aclosing(ann.updates(game_id)) as looking:
        await anext(looking)
        await ben.LeaveGame(game_id=game_id)
        await ann.CancelGame(game_id=game_id)
        await settled()
    assert (hers.titles, his.titles) == ([], ["The game has ended with no result"])


async def test_a_clock_that_runs_low_is_told_with_no_later_life(ann, ben, push, monkeypatch):
    monkeypatch.setattr(causes, "_warning_at", lambda table: table.prompt_at + 1000)
    hers = await push.subscribed(ann)
    await duel(ann, ben, time_limit={"seconds": 600})
    await until(lambda: "Your move: 10 minutes left" in hers.titles)
    assert len({one.headers["topic"] for one in hers.taken}) == 1
    assert 500 < int(hers.taken[-1].headers["ttl"]) < 600


async def test_invitations_rematches_and_rounds_are_told(ann, ben, push, settled):
    his = await push.subscribed(ben)
    await ben.ChooseNotices(turn_off=["NOTICE_KIND_MOVE", "NOTICE_KIND_END"])
    game_id = await lobby(ann, private=True, invited=[ben.id], start_when_full=True)
    told = await his.until(1)
    assert (told["title"], told["url"]) == ("You are invited to a game", f"#/game/{game_id}")
    await ben.JoinGame(game_id=game_id)
    await ann.Resign(game_id=game_id)
    await ann.RematchGame(game_id=game_id)
    assert (await his.until(2))["title"] == "You are offered a rematch"

    cup = await Cup.of(ann, ann, ben)
    await cup.start()
    [table] = (await cup.round(1)).game_ids
    told = await his.until(3)
    assert (told["title"], told["tag"]) == ("Your tournament round has begun", table)
    await settled()
    assert len(his.taken) == 3


async def test_a_player_who_gets_no_notices_causes_no_job(ann, ben, database_url, settled):
    await duel(ann, ben, time_limit={"seconds": 600})
    await settled()
    assert not sql(database_url, "SELECT 1 FROM jobs WHERE kind = 'wait'")
