"""`citadels tournament`, and the recipe of docs/competition.md."""

import csv
import io
import json
import os
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

from tests.cli.terminal import terminal
from tests.examples.pages import blocks


def test_the_organisers_recipe_runs_a_tournament_of_daemons(citadels, home, server):
    (recipe,) = blocks("docs/competition.md", "sh", server)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = f"trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n{recipe}"
    subprocess.run(["bash", "-ec", script], env=os.environ | {"PATH": path}, check=True)
    rows = list(csv.DictReader((home / "cup.csv").read_text("utf-8-sig").splitlines()))
    assert sorted(row["name"] for row in rows) == ["Ben", "Cy"]
    assert {(row["games"], row["program"]) for row in rows} == {("2", "1")}

    (cup,) = map(json.loads, citadels("tournament list --mine --json").out.splitlines())
    cup = json.loads(citadels(f"tournament standings {cup['id']} --json").out)
    points = dict.fromkeys((row["player_id"] for row in rows), 0)
    for paired in cup["rounds"]:
        game = json.loads(citadels(f"watch {paired['gameIds'][0]} --json").out)["game"]
        for seat, result in zip(game["seats"][:2], game["results"], strict=False):
            points[seat["playerId"]] += 4 - result["place"]
    assert points == {row["player_id"]: int(row["points"]) for row in rows}
    assert len({paired["tables"][0]["playerIds"][0] for paired in cup["rounds"]}) == 2


def test_an_entrant_waits_in_the_terminal_for_its_table_and_then_the_standings(citadels):
    start = f"{datetime.now() + timedelta(days=1):%Y-%m-%d %H:%M}"
    assert "--start" in citadels("tournament create Cup --start soon").err
    cup = citadels(f"tournament create Cup --players 2 --private --start '{start}'").out.strip()
    assert "not in Cup" in citadels(f"tournament play {cup}").err
    citadels(f"tournament join {cup}")
    citadels(f"tournament join {cup} --token-file other")
    with terminal(f"tournament play {cup}") as entrant:
        entrant.expect(f"Cup: open, and starts at {start}. Waiting")
        game_id = citadels(f"tournament start {cup}").out.splitlines()[1].split()[1]
        entrant.expect(f"Game {game_id}")
        citadels(f"tournament cancel {cup}")
        entrant.expect("Cup: called off")


def test_a_name_is_never_a_formula(citadels):
    cup = citadels("tournament create '[red]Cup' --private --pace 60").out.strip()
    names = ["=1+1", "@SUM(A1)", "-2", "＋3", 'a;"=B1', 'Ann, "the" A-list']
    for number, name in enumerate(names):
        assert citadels(f"tournament join {cup} --name='{name}' --token-file {number}").status == 0
    saved = citadels(f"tournament standings {cup} --csv").out
    assert saved.startswith("\ufeff")  # otherwise a spreadsheet garbles Zoë
    rows = csv.DictReader(io.StringIO(saved[1:]))
    assert [row["name"] for row in rows] == [
        *(f"'{name}" for name in names[:4]),
        "a;'\"=B1",
        names[-1],
    ]

    bare, _, code = cup.partition(".")
    assert "no such tournament" in citadels(f"tournament tables {bare} --token-file new").err
    link = f"http://localhost/#/tournament/{bare}?invite={code}"
    assert "No round" in citadels(f"tournament tables {link} --token-file new").out
    assert citadels(f"tournament leave {cup} --token-file 0").status == 0
    first = citadels(f"tournament standings {cup}").out.splitlines()[2].split()[-1]
    assert citadels(f"tournament remove {cup} {first}").status == 0
    assert citadels(f"tournament new-code {cup}").out.strip() not in (cup, "")
    assert citadels(f"tournament start {cup}").out.count("playing") == 1
    assert citadels(f"tournament cancel {cup}").out.startswith("[red]Cup: called off.\nRank")
    assert "called off, private" in citadels("tournament list --mine").out


def test_withdrawing_from_a_rated_game_asks_first_and_a_result_shows_the_cost(citadels):
    cup = citadels("tournament create Cup --players 2 --rated --time-limit 1h").out.strip()
    citadels(f"tournament join {cup} --name Ann")
    citadels(f"tournament join {cup} --name Ben --token-file other")
    citadels(f"tournament start {cup}")
    with terminal(f"tournament leave {cup}") as entrant:
        entrant.expect("your rating falls")
    rows = json.loads(citadels(f"tournament standings {cup} --json").out)["standings"]
    assert not any(row.get("withdrawn") for row in rows)
    [ben] = [row["playerId"] for row in rows if row["name"] == "Ben"]
    citadels(f"tournament remove {cup} {ben}")
    assert "Ben (forfeit) 1500→1386" in citadels("games --mine --state ended").out
