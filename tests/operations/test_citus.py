"""Runs only when CITADELS_TEST_CITUS_URL names a coordinator with two or more workers.

That database must be for tests alone: it is left distributed, with its ended games pruned.
"""

import asyncio
import os
import random

import pytest

from citadels.tables.verify import Verifier
from citadels.v1.table_pb2 import END_REASON_ABORTED, END_REASON_FINISHED
from tests.operations.cluster import two_nodes
from tests.operations.processes import running, succeeds
from tests.postgres import sql
from tests.services.callers import choose, refused
from tests.services.stages import duel, finished

URL = os.environ.get("CITADELS_TEST_CITUS_URL")
HERE = "--database-url", URL
HOLDERS = """SELECT DISTINCT nodename, nodeport FROM pg_dist_shard_placement WHERE shardid IN
    (SELECT get_shard_id_for_distribution_column('events', id) FROM unnest(%s::text[]) id)"""


async def listed(player):
    pages = [await player.ListGames(mine=True, page_size=5)]
    while token := pages[-1].next_page_token:
        pages.append(await player.ListGames(mine=True, page_size=5, page_token=token))
    return [game for page in pages for game in page.games]


@pytest.mark.skipif(not URL, reason="CITADELS_TEST_CITUS_URL names no Citus cluster")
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
