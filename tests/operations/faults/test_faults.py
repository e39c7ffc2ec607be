"""Many games on two nodes, while a seeded schedule breaks things. `--faults N` runs more."""

import asyncio
import random
from collections import Counter
from functools import partial

import pytest

from tests.operations.faults import audit
from tests.operations.faults.crowd import Crowd
from tests.operations.faults.site import Site
from tests.operations.patches import acknowledge_before_commit
from tests.operations.processes import until
from tests.postgres import sql

KINDS = (
    "kill_node",
    "crash_postgres",
    "cut_connections",
    "cut_before_commit",
    "cut_after_commit",
    "drop_hints",
)


def schedule(faults, seed):
    """Each kind in turn, shuffled: the node that it strikes, and how many moves come first."""
    chooser = random.Random(seed)
    kinds = [kind for _ in range(faults) for kind in chooser.sample(KINDS, len(KINDS))][:faults]
    return [(kind, chooser.randrange(2), chooser.choice([0, 5, 20, 60])) for kind in kinds]


async def trial(folder, faults, seed, tables, patch=None):
    """Raises AssertionError if a promise is broken, and otherwise returns the figures."""
    async with Site(folder, patch) as site:
        crowd = Crowd(site, seed)
        playing = asyncio.gather(*(crowd.keep_table() for _ in range(tables)))
        try:
            for kind, place, moves in schedule(faults, seed):
                await progress(site, crowd, moves)
                if kind == "drop_hints":
                    await drop_hints(site, crowd)
                else:
                    await getattr(site, kind)(place)
                audit.require_nothing_lost(site, crowd, crowd.games[-2 * tables :])
            crowd.closing = True
            while not playing.done():
                await progress(site, crowd, 20, unless=playing.done)
            await playing
        finally:
            playing.cancel()
            await asyncio.gather(playing, return_exceptions=True)

        audit.require_nothing_lost(site, crowd, crowd.games)
        assert crowd.refusals == []
        for game_id in crowd.games:
            await site.insist(partial(audit.require_whole_game, crowd=crowd, game_id=game_id))
        [(games, events)] = sql(site.url, "SELECT count(DISTINCT game_id), count(*) FROM events")
        assert games == len(crowd.games)
        assert [error for node in site.nodes for error in node.errors] == []
        return {
            **Counter(kind for kind, _, _ in schedule(faults, seed)),
            "games": games,
            "events": events,
            "moves acknowledged": crowd.moves,
            "updates shown": sum(map(len, crowd.shown.values())),
            "calls and streams retried": site.retries,
            "hints dropped": sum(link.dropped_hints for link in site.links),
        }


async def progress(site, crowd, moves, unless=lambda: False):
    goal = crowd.moves + moves
    await until(lambda: crowd.moves >= goal or crowd.refusals or unless())
    if crowd.refusals:  # a loss says more than the refusal that follows from it
        audit.require_nothing_lost(site, crowd, crowd.games)
    assert crowd.refusals == []


async def drop_hints(site, crowd):
    """No hint reaches either node, and the games must go on all the same."""
    before = [link.dropped_hints for link in site.links]
    for link in site.links:
        link.drops_hints = True
    await until(lambda: [link.dropped_hints for link in site.links] != before)
    await progress(site, crowd, 40)
    for link in site.links:
        link.drops_hints = False


@pytest.mark.timeout(0)  # every wait has its own limit, and a long run needs longer
async def test_no_fault_loses_or_repeats_a_move_or_stops_a_game(tmp_path, pytestconfig):
    faults = pytestconfig.getoption("--faults")
    seed = pytestconfig.getoption("--fault-seed")
    figures = await trial(tmp_path, faults, seed, tables=min(16, 4 + faults // 6))
    for name, figure in figures.items():
        print(f"{name}: {figure}")


async def test_the_trial_catches_a_node_that_acknowledges_before_its_commit(tmp_path):
    with pytest.raises(AssertionError, match="Acknowledged or shown, and not stored"):
        await trial(tmp_path, 60, seed=1, tables=6, patch=acknowledge_before_commit)
