"""What helps a person at the terminal: editing, looking things up, short names, and wrapping."""

import asyncio
import json
import re

import pytest
from rich.cells import cell_len

from citadels.cli.terminal.outages import reporting_outages
from citadels.cli.terminal.words import words
from citadels.cli.terminal.wrapping import wrap
from citadels.client import Client
from citadels.engine.text import LANGUAGES
from tests.cli.terminal import terminal
from tests.cli.test_play import MAGISTRATE, game_of
from tests.relay import Relay
from tests.waiting import until

UP, CONTROL_C = "\x1b[A", "\x03"


@pytest.fixture
def play(citadels, home):
    (home / "position.toml").write_text(MAGISTRATE)

    def typing(*lines, options=""):
        return citadels(f"play --position position.toml {options}", "\n".join([*lines, ""]))

    return typing


def test_a_line_is_completed_recalled_and_kept_while_others_move(home):
    (home / "position.toml").write_text(MAGISTRATE)
    with terminal("play --position position.toml --friends 1 --name Ada --language fr") as ada:
        game = ada.expect(r"citadels play (\w+)")[1]
        ada.expect(">")
        ada.press("rul\t")
        ada.expect("es")
        with terminal(f"play {game} --name Bea --token-file bea"):
            ada.expect("take_gold")
        ada.expect("> rules")
        ada.type("condottiere")
        ada.expect("Condottiere +Vous")
        ada.type(UP)
        ada.expect("Condottiere +Vous")
        ada.type("take_gold")
        ada.expect(r"(?s)build town_hall.*>")
        ada.press("bu\t")
        ada.expect("ild")
        ada.press("hotel\t")
        ada.expect("town_hall")
        ada.type("")
        ada.expect(r"(?s)Ada \w+ un Hôtel de Ville.*>")
        ada.press(CONTROL_C)
        assert ada.process.wait() == 130
        with pytest.raises(AssertionError, match="ended without"):
            ada.expect("Traceback")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Town Hall", "● Town Hall 5 +Trade"),
        ("battlefield", "■ Barracks 3 +Military"),
        ("haunted", "Haunted Quarter 2 +In scoring"),
        ("墓地", "Graveyard 5 +When another"),
        ("warlrod", 'There is no card "warlrod". Did you mean "warlord"'),
        ("mag", '"mag" could be "magistrate" or "magician"'),
    ],
)
def test_rules_explains_one_card(play, name, shown):
    assert re.search(shown, play(f"rules {name}").out)


def test_log_repeats_what_the_seat_saw(play):
    _, _, whole, first, ninth, _ = play("take_gold", "log", "log 1", "log 9").out.split("> \n")
    assert "The game starts." in whole
    assert "Player takes 2 gold." in whole
    assert first.startswith("Round 1 begins.")
    assert "Player takes 2 gold." in first
    assert ninth == "Round 9 has not been played.\n"


def test_a_table_and_its_refusals_speak_the_players_language(play, citadels):
    shown = play("take_gold", "build 宫殿", "99", "help", options="--language zh-CN").out
    assert "你的手牌里没有这张牌。" in shown
    assert "请从 1 到" in shown
    assert "显示桌面" in shown
    assert "merveilles, pas 1." in citadels("play --uniques keep --language fr").err


@pytest.mark.parametrize("language", LANGUAGES[1:], ids=lambda language: language.tag)
def test_the_terminal_has_each_text_in_every_language(language):
    english, other = words("en"), words(language.tag)
    assert {key for key in english if other[key] == english[key]} <= {"points"}


def test_a_game_is_named_by_the_start_of_its_id_or_by_its_link(citadels, ended):
    def watched(name):
        return json.loads(citadels(f"watch {name} --json").out)["gameId"]

    assert watched(ended.game_id[:6]) == watched(ended.game_id[:8]) == ended.game_id
    assert watched(f"http://localhost:8080/#/game/{ended.game_id}") == ended.game_id
    private = game_of(citadels("play --private --crown 1"))
    assert game_of(citadels(f"play {private[:6]}")) == private
    assert "no such game" in citadels(f"watch {private[:6]} --token-file stranger").err


def test_a_start_that_fits_two_games_is_refused(citadels, server):
    async def two_alike():
        async with Client(server.address) as client:
            await client.create_player("Ann")
            starts = set()
            while (start := (await client.create_game()).game.id[0]) not in starts:
                starts.add(start)
            return start

    assert "More than one game" in citadels(f"watch {asyncio.run(two_alike())}").err


@pytest.mark.parametrize("eyes", ["", "--seat 2", "--open --language fr"])
def test_a_record_replays_with_no_server_as_its_game_does(citadels, home, ended, eyes):
    (home / "game.jsonl").write_text(citadels(f"export {ended.game_id}").out)
    from_file = citadels(
        f"replay game.jsonl {eyes} --server localhost:1 --from {ended.revision - 9}"
    )
    assert "[red]Ada" in from_file.out
    assert from_file == citadels(f"replay {ended.game_id} {eyes} --from {ended.revision - 9}")


def test_a_file_that_cannot_be_replayed_says_why(citadels, home):
    (home / "photo.png").write_bytes(b"\x89PNG\r\n")
    assert "pas une partie enregistrée" in citadels("replay photo.png --language fr").err
    assert "gone.jsonl: No such file" in citadels("replay gone.jsonl").err


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("  Ada builds a Town Hall.", ["  Ada builds a", "  Town Hall."]),
        ("Il faut bâtir : « un »", ["Il faut", "  bâtir :", "  « un »"]),
        ("Ada 建造了城堡、神殿。", ["Ada 建造了城", "  堡、神殿。"]),
        ("a " + "x" * 20, ["a", "  " + "x" * 12, "x" * 8]),
    ],
)
def test_text_wraps_between_words(text, lines):
    assert list(wrap(text, 14, 2)) == lines


@pytest.mark.parametrize("language", ["en", "fr", "zh-TW"])
def test_nothing_at_a_table_is_wider_than_80_columns(play, monkeypatch, language):
    monkeypatch.setenv("COLUMNS", "80")
    shown = play("help", "rules", "end", "kill king", options=f"--language {language}").out
    assert max(map(cell_len, shown.splitlines())) <= 80


async def test_an_outage_that_many_clients_meet_is_reported_once(server, capsys):
    async with Relay(server.address) as relay:
        clients = [Client(relay.address) for _ in range(3)]
        await asyncio.gather(*(client.get_catalog() for client in clients))
        with reporting_outages(words("en").__getitem__):
            relay.refusing = True
            relay.cut()
            calls = asyncio.gather(*(client.get_catalog() for client in clients))
            await until(lambda: all(client._server._lost for client in clients))
            relay.refusing = False
            await calls
        await asyncio.gather(*(client.close() for client in clients))
    assert capsys.readouterr().err.splitlines() == [
        f"The server at {relay.address} is unavailable. Trying again.",
        f"The server at {relay.address} is back.",
    ]
