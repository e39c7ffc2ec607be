import asyncio
import json
import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from citadels.cli import main
from citadels.cli.bots.sequential import SequentialTest
from citadels.cli.bots.simulate import wilson_interval
from citadels.client import Client
from citadels.engine import PRESETS
from citadels.review import game_at
from citadels.tables.records import heading
from citadels.tables.verify import Verifier
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import TableOptions
from tests.servers import CITADELS

PAGE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
PROGRAMS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
(BUILDER,) = (one for one in PROGRAMS if "class Builder" in one)
(FROM_PYTHON,) = (one for one in PROGRAMS if "Game.create" in one)


@pytest.fixture
def citadels(monkeypatch, capsys):
    def run(line):
        monkeypatch.setattr(sys, "argv", ["citadels", *shlex.split(line)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def simulate(citadels):
    return lambda flags: citadels(f"simulate {flags}")


def test_json_holds_only_the_totals(simulate):
    status, out, err = simulate("--games 3 --bots greedy,random,greedy --seed 1 --json")
    totals = json.loads(out)
    assert totals.pop("moves") > 3 * 50
    assert totals == {"games": 3, "wins": {"greedy": 3, "random": 0}}
    assert (status, err) == (0, "")


def test_a_narrow_terminal_loses_no_column(simulate, monkeypatch):
    wide = simulate("--games 1 --seed 1")
    monkeypatch.setenv("COLUMNS", "30")
    assert simulate("--games 1 --seed 1") == wide


def test_a_run_without_a_seed_prints_the_one_that_repeats_it(simulate):
    first = simulate("--games 1")
    seed = first[1].split()[-1]
    assert simulate(f"--games 1 --seed {seed}") == first
    assert simulate("--games 1")[1].split()[-1] != seed


def test_a_seed_plays_the_same_games_in_another_process_with_a_bar_on_a_terminal(simulate):
    flags = "--games 3 --preset cunning_agents --seed é"
    screen, terminal = pty.openpty()
    elsewhere = subprocess.check_output(
        [*CITADELS, "simulate", *flags.split()],
        env=os.environ | {"PYTHONHASHSEED": "1", "TERM": "xterm"},
        stderr=terminal,
        text=True,
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
        while chunk := reader.read(4096):
            shown += chunk
    assert simulate(flags) == (0, elsewhere, "")
    assert b"Playing" in shown


def test_a_bot_takes_each_seat_in_turn_and_its_prints_stay_out_of_the_json(simulate, write_module):
    write_module(
        "talker",
        """
        from citadels.bots import load
        class Talker:
            fresh = True
            def choose(self, view):
                if self.fresh:
                    print(view.prompt.seat, view.edition)
                self.fresh = False
                return load("greedy", 0).choose(view)
        """,
    )
    _, out, err = simulate("--games 4 --bots talker:Talker,random,random --edition classic --json")
    assert err.splitlines() == ["1 classic", "2 classic", "3 classic", "1 classic"]
    assert list(json.loads(out)["wins"]) == ["talker:Talker", "random"]


def verified(file):
    list(verifier := Verifier(file.read_bytes()))
    return verifier.history[-1]


def test_jobs_and_records_change_no_result(simulate, write_module, tmp_path):
    write_module("builder", BUILDER)
    flags = "--games 5 --bots builder:Builder,greedy,random --random --seed 1"
    plain = simulate(flags)
    assert simulate(f"{flags} --records one") == plain
    assert simulate(f"{flags} --records deep/two --jobs 2") == plain
    one, two = (sorted((tmp_path / name).iterdir()) for name in ("one", "deep/two"))
    assert [(f.name, f.read_bytes()) for f in one] == [(f.name, f.read_bytes()) for f in two]
    assert f"{sum(verified(file).state.events - 1 for file in one):,} moves" in plain[1]
    assert heading(one[1].read_bytes())[1] == {"player_1": "builder:Builder"}
    assert [seat.bot for seat in verified(one[1]).outline.seats] == ["random", "", "greedy"]


def test_a_seed_plays_the_games_that_it_did_in_release_1(simulate):
    totals = json.loads(simulate("--games 4 --bots greedy,greedy,random --seed 1 --json")[1])
    assert totals["moves"] == 628


def test_it_plays_with_your_own_cards(simulate, tmp_path):
    preset = PRESETS["cunning_agents"]
    cast, uniques = (
        ", ".join(ids).replace("_", " ").title() for ids in (preset.cast, preset.uniques)
    )
    simulate(f"--games 1 --cast '{cast}' --uniques '{uniques}' --city-size 8 --records {tmp_path}")
    [state] = [verified(file).state for file in tmp_path.iterdir()]
    assert (tuple(state.cast), state.uniques, state.city_size) == (preset.cast, preset.uniques, 8)


async def test_a_server_imports_and_forks_a_simulated_game(server, simulate, tmp_path):
    simulate(f"--games 1 --bots greedy,greedy --records {tmp_path}")
    [file] = tmp_path.iterdir()
    async with Client(server.address) as client:
        await client.create_player("Researcher")
        game_id = (await client.import_game(file.read_bytes())).game.id
        options = TableOptions(bots=["greedy"], start_when_full=True, entropy="mine")
        fork_id = (await client.fork_game(game_id, revision=20, options=options)).game.id
        await client.cancel_game(fork_id)
        file.write_bytes(await client.export_game(fork_id))
    assert not verified(file).created.simulated


def test_a_process_that_dies_is_reported(simulate, write_module):
    write_module("fatal", "import os\nclass Fatal:\n    def choose(self, view): os._exit(1)")
    outcome = simulate("--bots random,fatal:Fatal --seed 7 --jobs 2")
    assert outcome == (1, "", "citadels: A process died while playing seed 7.\n")


LATE_FAULT = """
from citadels.bots import load
class Broken:
    def choose(self, view):
        fails = view.round == 3 and view.prompt.seat == 1
        return {}["key"] if fails else load("greedy", 0).choose(view)
"""


@pytest.mark.parametrize(
    "line",
    [
        "simulate --bots random,broken:Broken --seed 'é 7' --random --city-size 7",
        "simulate --bots random,broken:Broken --seed 'é 7' --jobs 2",
        "compare random broken:Broken --seats 3 --seed 'é 7' --preset cunning_agents",
    ],
)
def test_a_failing_bot_leaves_a_record_and_the_command_for_that_game(citadels, write_module, line):
    write_module("broken", LATE_FAULT)
    cause = "Game 2 of seed é 7: The bot broken:Broken raised KeyError at broken.py:6: 'key'."
    status, out, err = citadels(line)
    told = rf"citadels: {cause} Its record is (\S+)\. To play only that game: citadels (.*)\n"
    file, again = re.fullmatch(told, err).groups()
    assert (status, out, [*map(str, Path().glob("*.jsonl"))]) == (1, "", [file])
    game = game_at(file)
    assert (game.seat, game.state.round) == (1, 3)
    status, _, err = citadels(again)
    assert (status, err.splitlines()[-1], "Traceback" in err) == (1, f"citadels: {cause}", True)
    assert "random: " in citadels(again.replace("--only 2", "--only 1"))[1]


def test_win_rates_are_for_one_seat_and_stand_beside_par(simulate):
    rows = simulate("--games 4 --bots greedy,greedy,random,random --seed 1")[1].splitlines()
    assert rows[1].split()[:8] == ["greedy", "2", "4", "50.0%", "25.5%", "to", "50.0%", "25.0%"]


def test_a_comparison_stops_once_it_is_clear(citadels):
    assert json.loads(citadels("compare greedy random --seed 1 --json")[1]) == {
        "verdict": "first",
        "games": 16,
    }
    assert citadels("compare random greedy --seats 2 --seed 1")[1].startswith("greedy is stronger")
    undecided = citadels("compare greedy greedy --games 7 --seed 1")[1]
    assert re.match(r"Undecided.*\ngreedy won 50.0%.*\n6 games", undecided)


@pytest.mark.parametrize(("chance", "least", "most"), [(0.5, 0, 0.05), (0.6, 0.9, 1)])
def test_how_often_the_sequential_test_gives_a_verdict(chance, least, most):
    random, verdicts, runs = Random(1), 0, 100
    for _ in range(runs):
        test = SequentialTest()
        for _ in range(300):
            test.add(((random.random() < chance) + (random.random() < chance)) / 2)
            if test.verdict != "undecided":
                verdicts += 1
                break
    assert least <= verdicts / runs <= most
    low, high = test.interval
    assert (low < chance < high, low < 0.5 < high) == (True, test.verdict == "undecided")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--games 0", "--games"),
        ("--bots greedy", "Name a bot for each seat"),
        ("--bots greedy,clever", 'There is no bot "clever"'),
        ("--bots greedy,", 'There is no bot ""'),
        ("--bots " + ",".join(["random"] * 9), "2 to 8 seats, not 9"),
        ("--edition 1999", "no edition"),
        ("--jobs 0", "--jobs"),
        ("--cast king,jester", 'no character "jester"'),
        (f"--records {__file__}", "File exists"),
        ("--preset best", "no preset"),
        ("--edition classic --preset first_game", "fixed cast"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(simulate, flags, cause):
    status, out, err = simulate(flags)
    assert (bool(status), out, err.count("\n")) == (True, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(50, 100, (0.4038, 0.5962)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))],
)
def test_the_interval_is_wilsons(wins, games, interval):
    assert wilson_interval(wins, games) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize("command", ["simulate", "compare"])
def test_the_documented_bot_gets_the_documented_results(citadels, write_module, command):
    write_module("builder", BUILDER)
    flags, shown = re.search(rf"\$ citadels ({command} .*?)\n(.*?)```", PAGE, re.DOTALL).groups()
    assert citadels(flags)[1].split() == shown.split()


def test_the_documented_game_from_python_has_a_winner(write_module, capsys):
    write_module("builder", BUILDER)
    exec(FROM_PYTHON, {})
    assert capsys.readouterr().out in ("(1,)\n", "(2,)\n")


async def test_the_documented_bot_plays_unchanged_on_a_server(server, write_module):
    write_module("builder", BUILDER)
    async with Client(server.address) as host:
        await host.create_player("Host")
        options = TableOptions(bots=["random"], start_when_full=True, host_only=True)
        game_id = (await host.create_game(Setup(seats=2), options)).game.id
        bot = await asyncio.create_subprocess_exec(
            *CITADELS, "bot", "builder:Builder", game_id, "--server", server.address
        )
        assert await bot.wait() == 0
        update = (await host.get_game(game_id)).update
    assert update.game.seats[0].name == "Builder"
    assert update.view.result.scores[0].total > 0
