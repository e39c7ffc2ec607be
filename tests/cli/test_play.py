import json
import re
import signal

import pytest

from tests.cli.terminal import terminal

ALWAYS_THE_FIRST = "1\n" * 3000
MAGISTRATE = """
seats = [{ characters = ["magistrate"], gold = 5, hand = ["town_hall"] }, { characters = ["king"] }]
deck = ["manor"]
"""


def game_of(outcome):
    return re.search(r"^Game (\w+)\.", outcome.out, re.M)[1]


@pytest.fixture
def magistrate(citadels, home):
    (home / "position.toml").write_text(MAGISTRATE)
    return lambda *lines: citadels("play --position position.toml", "\n".join([*lines, ""]))


@pytest.mark.parametrize("setup", ["--edition classic", "--preset vicious_nobles"])
def test_a_whole_game_is_played_by_number(citadels, setup):
    played = citadels(f"play {setup} --players 4 --seed test", ALWAYS_THE_FIRST)
    assert (played.status, played.err) == (0, "")
    assert "Final scores" in played.out
    assert "\x1b" not in played.out


def test_moves_are_typed_in_words_and_a_refusal_asks_again(magistrate):
    played = magistrate("build town hall", "Take_Gold", "build Hôtel de Ville")
    refusal, built = (played.out.index(text) for text in ("gather", "Player builds a Town Hall"))
    assert refusal < built
    assert "To come back" in played.out


@pytest.mark.parametrize(
    "lines",
    [
        ["3", "1 2"],
        ["3", "1", "1"],
        ["3", "1, 1", "1 2 3", "9", "2,1"],
        ["3", "1", "king"],
        ["4", "", "99", "3", "Magician King"],
        ["warrant thief king magician"],
    ],
)
def test_a_blank_is_filled_by_numbers_or_names(magistrate, lines):
    expected = "on the Thief, the Magician and the King. The signed one is on the Thief."
    assert expected in magistrate(*lines).out


def test_rules_explains_the_cards_in_play(magistrate):
    assert re.search(r"Warlord +You may destroy", magistrate("rules").out)


def test_play_alone_goes_back_to_the_unfinished_game(citadels):
    first = game_of(citadels("play --crown 1", "1\n"))
    assert game_of(citadels("play")) == first
    assert game_of(citadels("play --new")) != first


def test_a_seat_that_was_left_is_taken_back(citadels):
    game = game_of(citadels("play --crown 1 --pace 1m", "leave\n"))
    assert "Pick a character" in citadels(f"play {game}").out


def test_an_ended_game_is_forked_and_played_again(citadels, ended):
    fork = citadels(f"play {ended.game_id} --fork {ended.revision - 1} --seat 2", ALWAYS_THE_FIRST)
    assert "2 Player" in fork.out.partition("Final scores")[2]
    rematch = game_of(citadels(f"play {game_of(fork)} --rematch"))
    newest = json.loads(citadels("games --mine --limit 1 --json").out)
    assert (newest["id"], newest["rematchOf"]) == (rematch, game_of(fork))


def test_a_host_in_a_terminal_waits_for_a_friend_starts_and_interrupts(citadels):
    with terminal("play --players 3 --friends 2 --private --crown 1") as host:
        host.expect("Your name")
        host.type("Ada")
        code = host.expect(r"citadels play (\S+) ")[1]
        host.type("1")
        host.expect("It is not your move")
        with terminal(f"play {code.lower()} --name Bea --token-file bea") as friend:
            host.expect("2 Bea")
            host.type("start")
            host.expect("Pick a character")
            host.type("1")
            friend.expect("Ada picks a character")
            friend.expect("Pick a character")
            friend.type("leave")
            assert friend.process.wait() == 0
        host.expect("a bot")
        host.process.send_signal(signal.SIGINT)
        assert host.process.wait() == 130
        with pytest.raises(AssertionError, match="ended without"):
            host.expect("Traceback")
        assert b"\x1b[1m" in host.shown


def test_a_player_who_ran_out_of_time_is_told_how_to_return(citadels):
    with terminal("play --name Ada --players 2 --crown 1 --time-limit 1 --pace 0.3") as player:
        player.expect("Type `back`")
        player.type("back")
        player.expect(r"Ada .*back")
        player.expect(r"\[0:00:0\d left\]")


def test_leaving_a_rated_game_and_resigning_ask_first(citadels):
    line = "play --players 2 --rated --time-limit 1h"
    played = citadels(line, "leave\nno\nresign\n\nclaim\nresign\nyes\n")
    assert played.out.count("This game is rated, so a forfeit costs you rating points.") == 3
    assert "only when every rival has left" in played.out
    assert "a bot holds" not in played.out
    assert re.search(r"wins by forfeit.*★ 2 .*1 Player \(bot\) \(forfeit\)", played.out, re.S)


def test_undo_takes_back_a_move_until_one_has_shown_a_card(magistrate):
    played = magistrate("undo", "take_gold", "undo", "take_gold", "build town hall", "undo")
    assert played.out.count("Player takes back a move.") == 1
    assert played.out.count("`undo` takes back your last move.") == 2
    assert played.out.count("You can take back only your own last move") == 1
    assert "showed a hidden card" in played.out
