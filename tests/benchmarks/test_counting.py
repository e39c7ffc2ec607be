"""The harness counts what was done, and the floor does what the server did."""

import subprocess
import sys

import psutil
import pytest

from benchmarks import capacity, floor, plans, stock
from benchmarks.daemons import lay_for_daemons
from benchmarks.figures import Figure, percentile, table, with_rows
from benchmarks.loads import Playing, cost_of_a_move
from benchmarks.matches import lay, lay_watched
from benchmarks.meter import Usage, family_cpu
from benchmarks.rig import Miscount, Rig
from benchmarks.rounds import alternate, usual
from benchmarks.scripts import script
from benchmarks.wires import Wires, in_batches
from citadels.cli.postgres import PrivatePostgres

BURN = "import time\nwhile time.process_time() < 0.2: pass\n"


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with PrivatePostgres(tmp_path_factory.mktemp("bench")) as cluster:
        rig = Rig(cluster)
        with rig.fresh_database():
            plans.prepare(rig)
            yield rig


@pytest.fixture(scope="module")
def node(rig):
    with rig.node() as node:
        yield node


@pytest.fixture
async def wires(node):
    async with Wires(node.address) as wires:
        yield wires


def traffic(match):
    return match.reply_sizes, [stream.sizes for stream in match.seats + match.spectators]


async def test_every_counted_move_is_stored_and_the_floor_sends_the_same_sizes(rig, node, wires):
    scripts = [script(0), script(1).first(20), script(2).first(15)]
    matches = await in_batches(lay_watched(wires, one, spectators=2) for one in scripts)
    await cost_of_a_move(node, matches, at_once=2)
    for match in matches:
        stored = rig.sql("SELECT max(revision) FROM events WHERE game_id = %s", match.game_id)
        assert stored - match.start == match.made == len(match.script.moves)
        assert [len(sizes) for sizes in traffic(match)[1]] == [match.made + 1] * 6
    with pytest.raises(Miscount, match="ended"):
        await matches[0].seats[0].reach(matches[0].revision + 1)

    async with floor.replayed(matches) as (server, bare_wires, again):
        for match in again:
            await match.watch_from_seats()
            await match.add_spectators(bare_wires, 2)
        await cost_of_a_move(server, again, at_once=2)
        assert len(server.process.net_connections()) == 1 + 3 * 6
    assert [*map(traffic, again)] == [*map(traffic, matches)]


async def test_cost_is_divided_by_the_moves_made_while_the_meter_ran(wires):
    class OneSecond:
        def meter(self):
            return self

        def read(self):
            return Usage(1, 1, 1, 1)

    matches = [await lay(wires, script(0).first(moves)) for moves in (14, 6)]
    assert (await cost_of_a_move(OneSecond(), matches, at_once=1)).server == 1 / 10


async def test_a_round_makes_exactly_its_moves_and_fails_when_games_run_out(node, wires):
    matches = await lay_for_daemons(wires, [script(n).first(10) for n in range(3)])
    playing = Playing(node, matches, moves=12, at_once=2)
    await playing()
    assert sum(match.made for match in matches) == 12
    assert matches[2].made == 0
    with pytest.raises(Miscount, match="Too few games"):
        await Playing(node, matches[:1], moves=12, at_once=1)()


async def test_sides_take_turns_to_go_first_and_a_figure_is_the_median_with_its_spread():
    ticks = iter(range(6))

    async def tick():
        return next(ticks)

    assert await alternate(3, tick, tick) == [(0, 1), (3, 2), (4, 5)]
    figure = usual("a", "Cost", [9, 1, 2], "ms")
    assert figure.text == "2 ms (1 to 9)"
    assert figure.entries == {"a": 2, "a_lowest": 1, "a_highest": 9}


@pytest.mark.parametrize("copies", [stock.copies, stock.copies_with_own_players])
async def test_copies_of_a_game_go_on_from_where_it_stood(rig, wires, copies):
    match = await lay(wires, script(0))
    await match.play(5)
    for copy in copies(rig, match, 2):
        await copy.watch_from_seats()
        await copy.play(1)
        stored = rig.sql("SELECT count(*) FROM events WHERE game_id = %s", copy.game_id)
        assert stored == match.revision + 1


async def test_plans_show_a_table_that_is_read_from_end_to_end(rig, wires):
    await lay(wires, script(0))
    with plans.scans(rig) as pages:
        rig.sql("SELECT max(payload::text) FROM events")
    assert pages["Seq Scan on `events`"] > 0


def test_cpu_of_children_counts_whether_they_live_or_have_ended():
    parent = f"""
import subprocess, sys
subprocess.run([sys.executable, "-c", {BURN!r}])
subprocess.run([sys.executable, "-c", {BURN + "print(flush=True); input()"!r}])
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", parent], **pipes) as process:
        process.stdout.readline()
        watched = psutil.Process(process.pid)
        children = family_cpu(watched) - sum(watched.cpu_times()[:2])
        process.communicate(b"\n")
    assert 0.35 < children < 0.55


def test_percentiles_are_samples_by_rank():
    assert [percentile(range(200, 0, -1), percent) for percent in (50, 99, 100)] == [100, 198, 200]
    assert percentile([7], 50) == 7


def test_a_missed_target_is_marked():
    figures = [
        Figure("a", "Low", 1.5, "×", most=1.5),
        Figure("b", "High", 1.51, "×", most=1.5),
        Figure("c", "Slow", 1234.5, "a second", least=2000),
    ]
    assert table(figures).splitlines()[2:] == [
        "| Low | 1.5 × | 1.5 or less |",
        "| High | 1.51 × | 1.5 or less: **missed** |",
        "| Slow | 1,234 a second | 2,000 or more: **missed** |",
    ]


def test_a_parts_new_rows_replace_only_its_own():
    old, kept = "| `a` | Old | 7 |\n" * 2, "| `ab` | Kept | 8 |\n\n- `a` is told of here.\n"
    figures = [Figure("a", "New", 1, most=2), Figure("b", "Aside", 2).as_detail()]
    assert with_rows(old + kept, "a", figures) == "| `a` | New | 1 |\n" + kept


def test_the_capacity_plan_follows_from_the_figures():
    measured = {
        "half_load_server_cpu_ms": 1,
        "half_load_postgres_cpu_ms": 0.25,
        "idle_core_share": 0.25,
        "four_nodes_server_vs_one": 3,
        "four_nodes_postgres_vs_one": 2,
        "live_game_kib": 24,
        "spectator_kib": 250,
        "empty_node_mib": 100,
        "update_bytes": 1000,
        "move_wal_bytes": 1000,
        "move_stored_bytes": 500,
    }
    plan = capacity.plan(Figure(key, "", value) for key, value in measured.items())
    assert [figure.value for figure in plan] == [100_000, 400, 800, 2600, 50, 100, 4, 100, 4.32]
