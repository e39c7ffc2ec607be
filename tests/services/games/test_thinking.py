"""The thinking bots on the server, and their pool."""

import asyncio
import os
import signal
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import grpc
import psutil
import pytest
from msgspec.structs import replace

from citadels import bots, engine
from citadels.services.games import bot_moves, pool_jobs, timekeeper
from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.fairness import Party
from citadels.services.runtime.pool import JobFailed, ProcessPool
from citadels.tables import events, seating
from citadels.tables.change import Change
from citadels.tables.forks import fork
from citadels.tables.play import make_move
from citadels.tables.plays import plays_of
from citadels.tables.simulated import history_of
from citadels.tables.table import Occupant, evolve
from citadels.v1.table_pb2 import ACTION_KIND_MOVED
from tests.servers import serving
from tests.services.callers import Caller
from tests.services.endings import last_round, throw_away
from tests.services.stages import has_ended, lobby
from tests.tables.tables import choose, laid, run, seeded
from tests.waiting import until

ANN, BEN = Party("here", "ann"), Party("here", "ben")


def workers(parent=None):
    found = []
    for child in psutil.Process(parent).children():
        try:
            if "citadels.services.runtime.worker" in child.cmdline():
                found.append(child)
        except psutil.Error:
            pass
    return found


def searches(kind):
    return metrics.THINKING_MOVES.labels(kind)._value.get()


def bot_moves_in(updates):
    return [u for u in updates if u.action.kind == ACTION_KIND_MOVED and u.action.seat != 1]


def autogroup(pid):
    """Its name and niceness, if Linux has put it in a session's group."""
    file = Path(f"/proc/{pid}/autogroup")
    return file.read_text().split() if file.exists() else []


@pytest.fixture
async def pool_of():
    background = Background()
    yield lambda size, prepare=os.getpid: ProcessPool(size, 3, prepare, background)
    await background.stop()
    assert workers() == []


async def test_a_pool_starts_late_runs_low_and_survives_its_processes(pool_of):
    pool = pool_of(2)
    assert workers() == []
    first = await pool.run(ANN, os.getpid)
    assert [worker.pid for worker in workers()] == [first]
    assert psutil.Process(first).nice() == min(19, psutil.Process().nice() + 3)
    if group := autogroup(first):
        assert group[0] not in autogroup(os.getpid())
        assert int(group[-1]) == psutil.Process(first).nice()
    with pytest.raises(JobFailed):
        await pool.run(ANN, partial(int, "a hand"))
    assert await pool.run(ANN, os.getpid) == first
    with pytest.raises(JobFailed):
        await pool.run(ANN, partial(os._exit, 1))
    assert await pool.run(ANN, os.getpid) != first


async def test_a_pool_whose_processes_cannot_start_fails_its_jobs(pool_of):
    with pytest.raises(JobFailed):
        await pool_of(1, partial(os._exit, 1)).run(ANN, os.getpid)


async def test_parties_take_turns_at_a_pool(pool_of):
    pool = pool_of(1)
    *anns, bens = await asyncio.gather(
        *[pool.run(party, time.monotonic_ns) for party in [ANN] * 10 + [BEN]]
    )
    assert sum(ann < bens for ann in anns) <= 2


class Observer(bots.Bot):
    def __init__(self):
        self.seen = []

    def observe(self, view, facts):
        self.seen.append((view, tuple(facts)))

    def choose(self, view):
        return bots.load("greedy", 1).choose(view)


def stored_game(game_id, history):
    rows = [(t.at, events.FORMAT, events.encode(t.event)) for t in history]
    return pool_jobs.StoredGame(game_id, rows)


def test_a_worker_observes_what_a_bot_would_however_the_events_come(monkeypatch):
    setup, observers, seen = engine.Setup(seats=4), [Observer() for _ in range(4)], []
    game = bots.play(engine.Game.create(setup, b"seed"), observers)
    history = history_of(setup, b"seed", [Occupant(bot="hard")] * 4, game.events[:60])
    monkeypatch.setattr(
        engine.Knowledge, "observe", lambda _, view, facts: seen.append((view, tuple(facts)))
    )
    for length in 20, 21, 21, len(history):
        pool_jobs.knowledge_of(stored_game("whole", history[:length]), 2)
    assert seen == observers[1].seen[:60]

    seen.clear()  # the game goes back, as after a restore
    pool_jobs.knowledge_of(stored_game("whole", history[:30]), 2)
    assert seen == observers[1].seen[: len([*plays_of(history[:30])])]

    seen.clear()
    change = Change(created := evolve(None, fork("whole", history, history[0].created), 1), 1)
    seating.start_with(change, [Occupant(bot="hard")] * 4)
    for length in 2, len(change.added):
        pool_jobs.knowledge_of(stored_game("fork", [created, *change.added[:length]]), 2)
    assert seen[:-1] == observers[1].seen[:60]


async def test_a_bot_thinks_once_and_its_game_waits_for_a_dead_pool(node, monkeypatch):
    async with node(think_time=300) as one, node(think_time=300) as other:
        assert [bot.id for bot in (await one.GetCatalog()).bots][2:] == [*bots.LEVELS]
        monkeypatch.setattr(timekeeper, "_CLAIM", 60_000)
        monkeypatch.setattr(timekeeper, "_HEAD_START", 0)
        ann, before = await one.player("Ann"), searches("full")
        game_id = await last_round(ann, "expert")
        assert workers() == []
        await throw_away(ann, game_id)
        updates = await ann.at(other).watch(game_id)
        assert searches("full") - before == len(bot_moves_in(updates)) > 0
        assert {update.action.bot for update in bot_moves_in(updates)} == {"hard"}
        assert list(updates[-1].game.winners) == [2]
        for earlier, update in pairwise(updates):  # a forced move waits as long as a hard one
            if bot_moves_in([update]):
                assert update.time.ToMilliseconds() - earlier.time.ToMilliseconds() >= 290

        monkeypatch.setattr(timekeeper, "_CLAIM", 100)
        frozen = workers()
        for worker in frozen:
            worker.send_signal(signal.SIGSTOP)
        game_id = await last_round(ann, "hard")
        mistake = await throw_away(ann, game_id)
        await asyncio.sleep(0.4)
        for worker in frozen:
            worker.kill()  # within its job
        await ann.until(game_id, has_ended)
        again = (await ann.replay(game_id, perspective={"open": True}))[mistake:]
        first = (await ann.replay(updates[0].game_id, perspective={"open": True}))[mistake:]
        assert [update.action for update in again] == [update.action for update in first]
    assert workers() == []


@pytest.mark.parametrize(
    ("table", "hurried"),
    [
        ({}, True),
        ({"rated": True}, False),
        ({"tournament": "cup"}, False),
        ({"chosen_seed": True}, False),
    ],
)
async def test_only_a_game_with_nothing_at_stake_hurries_its_bot(table, hurried):
    history = laid(
        replace(seeded(), setup=engine.check(engine.Setup(seats=4)), **table), bot="hard"
    )

    class LatePool:
        async def warm_up(self, seconds):
            pass

        async def up_to(self, game_id, table):
            return stored_game(str(table.outline), history)

        async def run(self, party, job):
            await asyncio.sleep(0.002)
            return job()

    thinking, thoughts = bot_moves.Thinking(LatePool(), LatePool(), 1), []
    while len(thoughts) < 3:
        move = choose("greedy", history[-1])
        if bot_moves.thinker_to_move(history[-1]):
            thoughts.append(await thinking.move("game", history[-1], 1, ANN))
        run(history, 0, partial(make_move, move=move, mover="player"))
    assert any(thought.hurried for thought in thoughts) == hurried


async def test_a_seat_that_is_filled_at_the_start_gets_the_chosen_bot(ann):
    game_id = await lobby(ann, 3, bot_pace={"seconds": 60})
    await ann.StartGame(game_id=game_id, fill_with_bots=True, bot="easy")
    assert [seat.bot for seat in (await ann.now(game_id)).game.seats] == ["", "easy", "easy"]


async def test_a_killed_node_leaves_no_process_and_another_takes_its_claim(node, database_url):
    with serving(database_url, "--think-time", 2) as doomed:
        async with grpc.aio.insecure_channel(doomed.address) as channel:
            ann = await Caller(channel).player("Ann")
            game_id = await last_round(ann, "easy")
            await throw_away(ann, game_id)
        orphans = await until(lambda: workers(doomed.process.pid))
        doomed.kill()

    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    await until(lambda: all(map(gone, orphans)))
    async with node(think_time=10) as anyone:
        await anyone.until(game_id, has_ended)
