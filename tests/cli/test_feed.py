"""`citadels feed`, `export --out`, `games --mine` and `bot --daemon`."""

import asyncio
import json
import re
import signal
import subprocess
import sys

from citadels.cli.bots.daemon import outcome
from citadels.client import Client
from citadels.v1.feed_pb2 import PlayerGame
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import TableOptions
from tests.client.tables import against_a_bot
from tests.examples.pages import blocks
from tests.servers import CITADELS
from tests.waiting import until


async def duel(host, guest, **options):
    options = TableOptions(start_when_full=True, **options)
    made = await host.create_game(Setup(seats=2, crown=1), options)
    await guest.join_game(made.game.id)
    return made.game.id


def test_the_feed_is_printed_and_exported_from_a_position(citadels, ended, home):
    lines = citadels("feed --no-follow --json").out.splitlines()
    entries = [one for one in map(json.loads, lines) if one["game"]["id"] == ended.game_id]
    assert [entry["kind"].removeprefix("FEED_KIND_") for entry in entries] == [
        "OPENED",
        "STARTED",
        "ENDED",
    ]
    last = int(entries[-1]["position"])
    line = citadels(f"feed --no-follow --after {last - 1}").out.splitlines()[0]
    assert re.match(rf"{last}  .*  {ended.game_id}  ended \(finished\)  \[red\]Ada :smile:", line)

    exported = citadels(f"export --after {last - 1} --out records")
    record = home / "records" / f"{ended.game_id}.jsonl"
    assert record.read_text() == citadels(f"export {ended.game_id}").out
    record.unlink()
    assert citadels(f"export --after {exported.out} --out records").status == 0
    assert not record.exists()
    assert "ends at position" in citadels("feed --after 999999999999").err
    assert citadels(f"export {ended.game_id} --after 1").status == 2


def test_my_games_put_those_that_wait_for_me_first(citadels, server, home):
    async def prepare():
        async with Client(server.address) as me, Client(server.address) as rival:
            await me.create_player("Me")
            await rival.create_player("Rival")
            (home / "me").write_text(me.token)
            past = await duel(rival, me)
            await me.leave_game(past)
            await rival.cancel_game(past)
            timed, untimed = (
                await duel(me, rival, time_limit={"seconds": 7200}),
                await duel(me, rival),
            )
            offered = (await rival.rematch_game(past)).game.id
            return [timed, untimed, offered, await duel(rival, me), "Ended", past]

    order = asyncio.run(prepare())
    lines = citadels("games --mine --token-file me").out.splitlines()
    assert [line.split()[0] for line in lines if line] == ["Game", *order]
    assert re.search(r"your move, (1:5\d:\d\d|2:00:00) left", lines[1])
    assert f"rematch of {order[-1]} offered" in lines[3]
    assert citadels("games --my-move --token-file me").out.count("your move") == 2


def test_a_daemon_is_a_player_of_its_own_and_plays_on_until_stopped(server, home):
    async def host():
        async with Client(server.address) as client:
            await client.create_player("Host")
            options = TableOptions(host_only=True, bots=["greedy"], start_when_full=True)
            return (await client.create_game(Setup(seats=2), options)).game.id

    game_id = asyncio.run(host())
    command = [*CITADELS, "bot", "greedy", game_id, "--daemon"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with process:
        try:
            line = process.stdout.readline()
            assert process.poll() is None
        finally:
            process.send_signal(signal.SIGINT)
        assert re.fullmatch(rf"{game_id}: place [12] of 2, with \d+ points\.\n", line)
        assert re.fullmatch(r"Playing as greedy, .*\s*", process.stderr.read())
    assert [path.suffix for path in (home / ".config/citadels/tokens").iterdir()] == [".greedy"]


def test_a_daemon_whose_bot_keeps_failing_stops_seeking(server, home):
    (home / "idle.py").write_text("class Idle:\n    def choose(self, view): ...\n")
    options = "--daemon --seek --against random --players 2 --max-games 1"
    command = [*CITADELS, "bot", "idle:Idle", *options.split()]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=home, text=True, **pipes) as process:
        try:
            _, *failures, last = (process.stderr.readline() for _ in range(5))
        finally:
            process.send_signal(signal.SIGINT)
    assert all(": left. The bot idle:Idle returned None" in line for line in failures)
    assert last == "After 3 failures in a row, it has stopped seeking games.\n"


def test_a_daemon_tells_of_a_forfeit_and_of_its_rating():
    lost = {"place": 2, "score": 30, "forfeit": True, "rating_before": 1500, "rating_change": -80}
    own = PlayerGame(seat=1, game={"seats": [{"player_id": "me"}, {}], "results": [lost, {}]})
    assert outcome(own) == "place 2 of 2, with 30 points, by forfeit. Rating: 1500→1420"


def test_the_commands_that_read_the_feed_succeed(citadels, server, ended):
    (script,) = (one for one in blocks("docs/clients.md", "sh", server) if "citadels feed" in one)
    for line in script.splitlines():
        # The shared server may hold hundreds of games, and one export is enough.
        if " export " in line:
            last = citadels("feed --no-follow").out.splitlines()[-1].split()[0]
            line = line.replace("--after 0", f"--after {int(last) - 1}")
        assert citadels(line.removeprefix("citadels ")).status == 0, line


async def test_the_daemon_of_the_bots_page_plays(server):
    (program,) = (one for one in blocks("docs/bots.md", "python", server) if "Daemon" in one)
    async with Client(server.address) as client:
        first = await against_a_bot(client)
        process = await asyncio.create_subprocess_exec(sys.executable, "-c", program, client.token)

        async def moved():
            assert process.returncode is None
            return (await client.get_game(first.game_id)).update.revision > first.revision

        try:
            await until(moved)
        finally:
            process.kill()
            await process.wait()
