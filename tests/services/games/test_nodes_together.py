import asyncio

from citadels.eventstore import EventStore
from citadels.services.games import timekeeper
from tests.postgres import sql
from tests.services.callers import Refused
from tests.services.stages import duel, first_move, lobby


async def test_nodes_that_look_at_once_start_one_exhibition(node, monkeypatch, database_url):
    count, looked = EventStore.count, asyncio.Barrier(2)

    async def count_together(*arguments):
        counted = await count(*arguments)
        await looked.wait()
        return counted

    monkeypatch.setattr(EventStore, "count", count_together)
    slow = {"bot_pace": 60_000}
    async with node(slow, exhibition=True) as one, node(slow, exhibition=True) as other:
        await asyncio.gather(one.ListGames(), other.ListGames())
    assert sql(database_url, "SELECT count(*) FROM games") == [(1,)]


async def test_a_timer_that_another_nodes_move_made_stale_writes_nothing(node, monkeypatch):
    async with node() as one, node() as other:
        ann, ben = await one.player("Ann"), await one.player("Ben")
        timers, written = [], []
        monkeypatch.setattr(timekeeper.Timekeeper, "_plan", lambda *call: timers.append(call))
        asked = await ann.now(await duel(ann, ben, time_limit={"seconds": 100}))
        keeper, game_id, *_ = timers[-1]
        await ann.at(other).answer(asked, first_move(asked))

        async def reschedule(*arguments):
            written.append(arguments)

        monkeypatch.setattr(EventStore, "reschedule", reschedule)
        await keeper._act(game_id)
    assert not written


async def test_calls_that_race_on_two_nodes_do_not_pass_the_limit_on_games(node, database_url):
    limits = {"games_per_player": 3, "games_per_address": 10}
    async with node(limits=limits) as one, node(limits=limits) as other:
        ann, *hosts = [await one.player(f"Player {n}") for n in range(8)]
        tables = [await lobby(host) for host in hosts[:4]]

        async def admitted(calls):
            outcomes = await asyncio.gather(*calls, return_exceptions=True)
            refusals = [outcome for outcome in outcomes if isinstance(outcome, Exception)]
            assert all(isinstance(r, Refused) and r.reason == "TOO_MANY_GAMES" for r in refusals)
            return len(outcomes) - len(refusals)

        joins = [
            ann.at(at).JoinGame(game_id=g) for g, at in zip(tables, [one, other] * 2, strict=True)
        ]
        assert await admitted(joins + [lobby(ann.at(at)) for at in [one, other] * 5]) == 3
        await admitted([lobby(host.at(at)) for host in hosts for at in (one, other)])
    assert sql(database_url, "SELECT count(*) FROM games") == [(10,)]
    assert sql(database_url, "SELECT * FROM room_claims") == []
