"""Holds what the crowd was told against what is stored."""

import asyncio
import contextlib

import psycopg

from citadels.tables.verify import Verifier
from citadels.v1.feed_pb2 import FEED_KIND_ENDED, FEED_KIND_OPENED, FEED_KIND_STARTED
from citadels.v1.table_pb2 import END_REASON_FINISHED, MOVER_PLAYER
from tests.operations.faults.crowd import LOSS, SPECTATOR, line, note
from tests.postgres import sql
from tests.waiting import until

_TIMES = """SELECT game_id, revision, round(extract(epoch FROM at) * 1000)::bigint FROM events
            WHERE game_id = ANY(%s)"""


async def watch_for_losses(site, crowd):
    """Runs until it finds one: a lost move may stall its game, which would hide the cause."""
    checked = set()
    while True:
        await asyncio.sleep(0.5)
        # The time tells an event from another that took its revision.
        moves = [(key[0], one, 0) for key, some in crowd.acknowledged.items() for one in some]
        told = {
            (game_id, one.revision, one.time)
            for game_id, one, opened in (*crowd.streamed, *moves)
            if not site.may_lose(game_id, one, opened)
        } - checked
        game_ids = list({game_id for game_id, _, _ in told})
        with contextlib.suppress(psycopg.OperationalError):  # a fault has stopped the database
            lost = told - set(await asyncio.to_thread(sql, site.url, _TIMES, [game_ids]))
            assert not lost, f"{LOSS}: {sorted(lost)}"
            checked |= told


async def require_whole_game(caller, site, crowd, game_id):
    for seat in range(3):
        eyes = {"spectator": True} if seat == SPECTATOR else {"seat": seat}
        replay = await caller.replay(game_id, perspective=eyes)
        assert [update.revision for update in replay] == list(range(1, len(replay) + 1))
        assert replay[-1].game.end_reason == END_REASON_FINISHED
        assert crowd.shown[game_id, seat] == [*map(note, replay)], "a stream went wrong"
        own = [note(u) for u in replay if (u.action.seat, u.action.mover) == (seat, MOVER_PLAYER)]
        kept = [
            one
            for one in crowd.acknowledged[game_id, seat]
            if one in own or not site.may_lose(game_id, one)
        ]
        assert kept == own, "a move is not stored once"
    verifier = Verifier((await caller.ExportGame(game_id=game_id)).record)
    list(verifier)
    assert len(verifier.history) == len(replay)


async def require_whole_feed(caller, crowd):
    stream = caller.WatchFeed(no_follow=True)
    feed = [line(response.entry) async for response in stream if response.HasField("entry")]
    assert [position for position, _, _ in feed] == list(range(1, 3 * len(crowd.games) + 1))
    for game_id in crowd.games:
        kinds = [kind for _, kind, game in feed if game == game_id]
        assert kinds == [FEED_KIND_OPENED, FEED_KIND_STARTED, FEED_KIND_ENDED]
    await until(lambda: crowd.feed[-1:] == feed[-1:])
    assert crowd.feed == feed, "the feed's reader missed or repeated an entry"
