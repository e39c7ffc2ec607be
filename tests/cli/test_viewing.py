import io
import json
import re
import subprocess

import pytest
from rich.console import Console

from citadels.cli.terminal.board import Board
from citadels.cli.terminal.plain import plain
from citadels.cli.terminal.screen import Screen
from citadels.cli.terminal.words import words
from citadels.v1.catalog_pb2 import GetCatalogResponse
from citadels.v1.table_pb2 import Update
from tests.servers import CITADELS


def updates(outcome):
    assert (outcome.status, outcome.err) == (0, "")
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_watching_from_the_start_equals_the_replay(citadels, ended):
    watched = updates(citadels(f"watch {ended.game_id} --from 1 --json"))
    assert [update["revision"] for update in watched] == list(range(1, ended.revision + 1))
    assert watched == updates(citadels(f"replay {ended.game_id} --json"))
    assert updates(citadels(f"watch {ended.game_id} --json")) == watched[-1:]


@pytest.mark.parametrize(("eyes", "seats"), [("", []), ("--seat 2", [2]), ("--open", [1, 2])])
def test_a_replay_takes_a_point_of_view(citadels, ended, eyes, seats):
    start = ended.revision - 1
    first = updates(citadels(f"replay {ended.game_id} {eyes} --from {start} --json"))[0]
    assert first["revision"] == start
    assert [secrets["seat"] for secrets in first["view"].get("secrets", [])] == seats


def test_a_replay_steps_by_key(citadels, ended):
    stepped = citadels(f"replay {ended.game_id} --step", "\n\nb\n9\nwhat\nr\n99999\n\n")
    *first, next_round, last = map(int, re.findall(r"^(\d+)/\d+> ", stepped.out, re.M))
    assert (first, last) == ([1, 2, 3, 2, 9, 9], ended.revision)
    assert "Round 2 begins" in stepped.out.partition(f"{next_round}/")[0]


def test_the_last_board_shows_every_city_and_score(citadels, ended):
    shown = citadels(f"watch {ended.game_id}").out
    board, _, scores = shown.partition("Final scores")
    for seat, score in zip(ended.view.seats, ended.view.result.scores, strict=True):
        figures = rf"{seat.gold} +{seat.hand_size} +{seat.points} +✓?{seat.city_count}/8"
        assert re.search(rf"│ +{seat.seat} .* {figures}", board)
        assert re.search(rf"{seat.seat} .* {score.total} +Districts", scores)
    assert len(re.findall(r"[◆▲●■★] [A-Z]", board.partition("Hand")[0])) == sum(
        len(seat.city) for seat in ended.view.seats
    )


def test_a_narrow_board_loses_no_district(ended):
    def districts(width):
        console = Console(width=width, file=io.StringIO())
        console.print(Board(GetCatalogResponse(), ended))
        return sorted(re.findall(r"[a-z_]+ [1-6]\b", console.file.getvalue().partition("City")[2]))

    built = [f"{each.id} {each.cost}" for seat in ended.view.seats for each in seat.city]
    assert districts(50) == districts(100) == sorted(built)


def test_a_name_is_never_markup(citadels, ended):
    assert citadels(f"watch {ended.game_id}").out.count("[red]Ada :smile:") >= 3
    assert "[red]Ada :smile:" in citadels("games --state ended --limit 0").out


def test_escape_codes_from_a_server_are_not_passed_on(ended, capsys):
    update = Update()
    update.CopyFrom(ended)
    attack = "\x1b[2J\x9b\u202e\r"
    update.game.seats[0].name = update.facts[0].text = update.action.text = attack
    update.view.seats[0].city[0].id = update.view.result.scores[0].lines[0].label = attack
    Screen(GetCatalogResponse()).show(update)
    shown = capsys.readouterr().out
    assert plain(attack) == "\ufffd[2J\ufffd\ufffd "
    assert shown.count("[2J") >= 5
    assert not set(shown) & set("\x1b\x9b\u202e\r")


@pytest.mark.parametrize(("locale", "word"), [("fr_CA.UTF-8", "Manche"), ("zh_TW.UTF-8", "城市")])
def test_the_board_speaks_the_locale(citadels, ended, monkeypatch, locale, word):
    monkeypatch.setenv("LANG", locale)
    assert word in citadels(f"watch {ended.game_id}").out
    assert word not in citadels(f"watch {ended.game_id} --language en").out


def test_a_language_that_the_board_lacks_gets_english():
    assert words("de") == words("en") != words("fr")


def test_games_lists_by_state_and_owner(citadels, ended):
    citadels("play --private --crown 1 --name Ada")
    _, row = citadels("games --mine").out.splitlines()
    assert re.match(r"\w+ +[-\d]+ [:\d]+ +2016 +your move, private +Ada, ", row)
    assert row.split()[0] not in citadels("games --limit 0").out
    assert citadels("games --mine --state ended").out == "No games.\n"
    assert ended.game_id in citadels("games --state ended --limit 0").out


def test_a_closed_pipe_is_quiet(home, ended):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*CITADELS, "replay", ended.game_id], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1
