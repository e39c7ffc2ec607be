"""Many games on two nodes, while a seeded schedule breaks things. `--faults N` runs more."""

import asyncio
import random
from collections import Counter
from functools import partial

import psycopg
import pytest

from tests.operations.faults import audit
from tests.operations.faults.crowd import LOSS, Crowd
from tests.operations.faults.site import Site
from tests.operations.patches import acknowledge_before_commit
from tests.postgres import sql
from tests.waiting import PATIENCE, until

# How often each strikes in a round of 50. Those that take seconds are rare.
KINDS = {
    "kill_node": 3,
    "kill_erasing_node": 1,
    "crash_postgres": 4,
    "cut_connections": 8,
    "cut_before_commit": 10,
    "cut_after_commit": 10,
    "silence_connections": 1,
    "drop_hints": 2,
    "repeat_hints": 1,
    "reorder_hints": 1,
    "route_to_standby": 4,
    "stop_standby": 3,
    "fail_over": 1,
    "restore_backup": 1,
}
_TRACES = """SELECT 1 FROM players WHERE id = ANY(%(ids)s)
             UNION SELECT 1 FROM chat_messages WHERE player_id = ANY(%(ids)s)"""


def schedule(faults, seed):
    """One of each kind, then rounds: a kind, the node that it strikes, and the moves before it."""
    chooser = random.Random(seed)
    kinds = chooser.sample(list(KINDS), len(KINDS))
    while len(kinds) < faults:
        kinds += chooser.sample(list(KINDS), sum(KINDS.values()), counts=KINDS.values())
    return [(kind, chooser.randrange(2), chooser.choice([0, 5, 10, 30])) for kind in kinds[:faults]]


async def trial(folder, faults, seed, tables, patch=None):
    """Returns the figures, unless a promise is broken."""
    async with Site(folder, patch) as site:
        crowd, erasures = Crowd(site, seed), []
        try:
            async with asyncio.TaskGroup() as tasks:
                watching = tasks.create_task(audit.watch_for_losses(site, crowd))
                reading = tasks.create_task(crowd.read_feed())
                playing = [tasks.create_task(crowd.keep_table()) for _ in range(tables)]
                for kind, place, moves in faults:
                    await progress(crowd, moves)
                    if kind.endswith("_hints"):
                        await spoil_hints(site, crowd, kind.removesuffix("_hints"))
                    elif kind == "kill_erasing_node":
                        erasures.append(await kill_erasing_node(site, crowd, place))
                    else:
                        await getattr(site, kind)(place)
                crowd.closing = True
                for table in playing:
                    while not table.done():
                        await progress(crowd, 20, unless=table.done)
                watching.cancel()
                await site.insist(partial(audit.require_whole_feed, crowd=crowd))
                reading.cancel()
        except ExceptionGroup as group:
            group.add_note(f"Wrong refusals: {site.wrong_refusals}")
            raise

        assert site.wrong_refusals == set()
        await until(lambda: not sql(site.url, _TRACES, {"ids": erasures}))
        for game_id in crowd.games:
            async with asyncio.timeout(PATIENCE):
                await site.insist(
                    partial(audit.require_whole_game, site=site, crowd=crowd, game_id=game_id)
                )
        [(games, events)] = sql(site.url, "SELECT count(DISTINCT game_id), count(*) FROM events")
        assert games == len(crowd.games)
        assert [error for node in site.nodes for error in node.errors] == []
        return {
            **Counter(kind for kind, _, _ in faults),
            "games": games,
            "events": events,
            "moves acknowledged": crowd.moves,
            "updates shown": sum(map(len, crowd.shown.values())),
            "feed entries": len(crowd.feed),
            "streams started again after a restore": crowd.fresh_starts,
            "calls and streams retried": site.retries,
            **{
                f"hints: {way}": sum(link.spoiled_hints[way] for link in site.links)
                for way in ("drop", "repeat", "reorder", "stale")
            },
        }


async def progress(crowd, moves, unless=lambda: False):
    goal = crowd.moves + moves
    await until(lambda: crowd.moves >= goal or unless())


async def spoil_hints(site, crowd, way):
    """Both nodes' hints are spoiled in this way, and the games must go on all the same."""
    before = [link.spoiled_hints[way] for link in site.links]
    for link in site.links:
        link.spoils_hints = way
    await until(lambda: [link.spoiled_hints[way] for link in site.links] != before)
    await progress(crowd, 40)
    for link in site.links:
        link.spoils_hints = ""


async def kill_erasing_node(site, crowd, place):
    """Kills a node that has begun to erase a player who has spoken, and returns their id."""
    await until(lambda: crowd.games)
    player = await site.insist(lambda one: one.player("Leaving"))
    await site.insist(lambda one: player.at(one).Say(game_id=crowd.games[0], text="Goodbye"))
    begun = "SELECT 1 FROM jobs WHERE kind = 'erasure' AND starts_with(key, %s)"
    with psycopg.connect(site.url) as obstacle:
        obstacle.execute("SELECT FROM players WHERE id = %s FOR UPDATE", [player.id])
        erasing = asyncio.create_task(
            site.insist(lambda _: player.at(site.callers[place]).ErasePlayer())
        )
        await until(lambda: sql(site.url, begun, [player.id]))
        erasing.cancel()
        site.serving[place].process.kill()
    await site.kill_node(place)
    return player.id


@pytest.mark.timeout(0)  # every wait has its own limit, and a long run needs longer
async def test_no_fault_loses_or_repeats_a_move_or_stops_a_game(tmp_path, pytestconfig):
    faults = pytestconfig.getoption("--faults")
    seed = pytestconfig.getoption("--fault-seed")
    figures = await trial(tmp_path, schedule(faults, seed), seed, tables=min(8, 3 + faults // 20))
    for name, figure in figures.items():
        print(f"{name}: {figure}")


async def test_the_trial_catches_a_node_that_acknowledges_before_its_commit(tmp_path):
    faults = [("cut_before_commit", number % 2, 5) for number in range(60)]
    with pytest.raises(ExceptionGroup) as caught:
        await trial(tmp_path, faults, seed=1, tables=6, patch=acknowledge_before_commit)
    assert caught.group_contains(AssertionError, match=LOSS)
