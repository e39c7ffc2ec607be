"""Runs only when CITADELS_TEST_CITUS_URL names a coordinator with two or more workers.

That database must be for tests alone: it is left distributed, with its ended games pruned.
"""

import asyncio
import os
import random
import uuid
from contextlib import aclosing

import pytest

from citadels.tables.verify import Verifier
from citadels.v1.feed_pb2 import FEED_KIND_ENDED, FEED_KIND_OPENED, FEED_KIND_STARTED
from citadels.v1.table_pb2 import END_REASON_ABORTED, END_REASON_FINISHED, GAME_STATE_OPEN
from tests.operations.cluster import two_nodes
from tests.operations.processes import running, succeeds
from tests.postgres import sql
from tests.services.callers import choose, refused
from tests.services.endings import thrown_away
from tests.services.ratings.results import all_counted
from tests.services.review.test_review import review
from tests.services.stages import duel, finished, lobby
from tests.services.tournaments.test_running import Cup
from tests.waiting import until

URL = os.environ.get("CITADELS_TEST_CITUS_URL")
HERE = "--database-url", URL
HOLDERS = """SELECT DISTINCT nodename, nodeport FROM pg_dist_shard_placement WHERE shardid IN
    (SELECT get_shard_id_for_distribution_column('events', id) FROM unnest(%s::text[]) id)"""

pytestmark = pytest.mark.skipif(not URL, reason="CITADELS_TEST_CITUS_URL names no Citus cluster")


async def listed(player):
    pages = [await player.ListGames(mine=True, page_size=5)]
    while token := pages[-1].next_page_token:
        pages.append(await player.ListGames(mine=True, page_size=5, page_token=token))
    return [game for page in pages for game in page.games]


async def test_the_service_runs_unchanged_on_citus():
    async with running(URL) as (_, anyone):
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        prompt = await ann.now(early := await duel(ann, ben, private=True))
        for _ in range(2):
            assert await succeeds("db", "distribute", *HERE) == "The games are distributed.\n"
        await ann.answer(prompt, choose(prompt, random.Random(0)))  # as `play` will again

    async with two_nodes(URL) as (first, second), first.calling() as one, second.calling() as other:
        ann, ben = ann.at(one), ben.at(other)
        duels = [early, *[await duel(ann, ben, seed=f"{number}") for number in range(3)]]
        played = await asyncio.gather(
            *(
                finished(host, seed=f"{number}")
                for number, host in enumerate([ann, ann.at(ben)] * 8)
            ),
            *(player.play(game_id) for game_id in duels for player in (ann, ben)),
        )
        for stream in played[16::2]:
            assert stream == await ann.at(ben).replay(stream[0].game_id)
        games = await listed(ann)
        assert {game.id for game in games} == {*duels, *played[:16]}
        for game in games:
            assert game.end_reason == END_REASON_FINISHED
            list(Verifier((await ann.ExportGame(game_id=game.id)).record))
        assert len(sql(URL, HOLDERS, [[game.id for game in games]])) >= 2

        for table in "games", "listings":
            sql(URL, f"DELETE FROM {table} WHERE game_id = ANY(%s)", [[game.id for game in games]])
        assert await listed(ann) == []
        await succeeds("db", "rebuild", *HERE)
        assert await listed(ann) == games

        last = await duel(ann, ben)
        await succeeds("db", "prune", "--older-than", 0, *HERE)
        assert [game.id for game in await listed(ann)] == [last]
        assert sql(URL, "SELECT 1 FROM events WHERE game_id = ANY(%s)", [duels]) == []
        with refused("GAME_NOT_FOUND"):
            await ann.now(early)
        await succeeds("db", "abort", last, *HERE)
        assert (await ben.now(last)).game.end_reason == END_REASON_ABORTED
        await succeeds("db", "check", *HERE)


async def test_each_feature_works_through_two_nodes_on_citus():
    await succeeds("db", "distribute", *HERE)
    async with two_nodes(URL) as (first, second), first.calling() as one, second.calling() as other:
        ann, ben, mod = await one.player("Ann"), await other.player("Ben"), await one.player("Mod")
        account = {"username": f"a{uuid.uuid4().hex[:12]}", "password": "correct horse battery"}
        await ann.Register(**account)
        assert (await other.SignIn(**account)).player.id == ann.id
        assert (await ben.FindPlayer(username=account["username"])).player.id == ann.id

        invited = await invite_and_chat(ann, ben)
        await succeeds("admin", "appoint", mod.id, *HERE)
        assert [game.id for game in (await mod.ListAllGames(player=ben.id)).games] == [invited]
        assert (await mod.AbortGame(game_id=invited)).game.end_reason == END_REASON_ABORTED

        rated = await play_rated(ann, ben)
        await hold_tournament(ann, ben, mod)
        reviewed, mistake = await thrown_away(ann)
        moments = await review(ben, reviewed)
        assert mistake in [moment.revision for moment in moments if moment.verdict.mistake]

        feed = [response.entry async for response in ben.WatchFeed(no_follow=True)]
        kinds = [entry.kind for entry in feed if entry.game.id == rated]
        assert kinds == [FEED_KIND_OPENED, FEED_KIND_STARTED, FEED_KIND_ENDED]

        profile = await ben.GetProfile(player_id=ann.id)
        await succeeds("db", "rebuild", *HERE)
        assert await ben.GetProfile(player_id=ann.id) == profile

        await ann.ErasePlayer()
        with refused("WRONG_PASSWORD"):
            await other.SignIn(**account)
        assert "Ann" not in [seat.name for seat in (await ben.now(rated)).game.seats]
        await succeeds("db", "check", *HERE)
        await succeeds("db", "prune", "--older-than", 0, *HERE)
        assert await listed(ben) == []
        assert sql(URL, "SELECT 1 FROM reviews") == []
        await succeeds("db", "check", *HERE)


async def test_what_reads_both_sharded_and_local_tables_works_on_citus():
    await succeeds("db", "distribute", *HERE)
    sql(URL, "DELETE FROM charges")
    async with running(URL, "--games-per-address", 4) as (_, anyone):
        ann, idle = await anyone.player("Ann"), await anyone.player("Idle")
        tables = [await lobby(ann) for _ in range(4)]
        with refused("TOO_MANY_GAMES", "one address"):
            await lobby(ann)
        page = await anyone.ListGames(state=GAME_STATE_OPEN)
        assert [game.id for game in page.games if game.host_id == ann.id] == tables[::-1]
        assert [piece async for piece in ann.ExportPlayer()]
    assert await succeeds("status", *HERE)

    sql(URL, "UPDATE players SET created_at = now() - interval '1 year'")
    sql(URL, "DELETE FROM jobs WHERE kind = 'retention'")
    async with running(URL, "--keep-days", 30):
        known = "SELECT id FROM players WHERE id IN (%s, %s)"
        await until(lambda: sql(URL, known, [ann.id, idle.id]) == [(ann.id,)])


async def invite_and_chat(ann, ben):
    async with aclosing(ben.WatchPlayer()) as stream:
        await anext(stream)
        await ann.CreateGame(setup={"seats": 2}, options={"private": True, "invited": [ben.id]})
        [own] = await anext(news.games async for news in stream if news.games)
    assert own.invited
    await ben.JoinGame(game_id=own.game.id)
    await ann.Say(game_id=own.game.id, text="Hello")
    assert [one.text for one in (await ben.ListMessages(game_id=own.game.id)).messages] == ["Hello"]
    return own.game.id


async def play_rated(ann, ben):
    wish = {"setup": {"seats": 2}, "rated": True}
    game_id = (await ann.FindGame(**wish)).game.id
    assert (await ben.FindGame(**wish)).game.id == game_id
    await ben.LeaveGame(game_id=game_id)
    await ann.play(game_id)
    await until(lambda: all_counted(URL))
    assert (await ben.GetProfile(player_id=ann.id)).profile.wins == 1
    assert await ben.GetLeaderboard()
    return game_id


async def hold_tournament(ann, ben, mod):
    cup = await Cup.of(ann, ann, ben)
    await cup.start()
    for number in 1, 2:
        [game_id] = (await cup.round(number)).game_ids
        await mod.AbortGame(game_id=game_id)
    end = await cup.until(lambda now: now.finished)
    assert [one.id for one in (await ben.ListTournaments(mine=True)).tournaments] == [end.id]
