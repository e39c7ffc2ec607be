import stat
import zipfile

import pytest


@pytest.fixture
def token_file(citadels, home):
    citadels("play --name Ada --crown 1")
    (path,) = (path for path in home.rglob("tokens/*"))
    return path


def test_only_the_user_can_read_the_token(token_file):
    assert stat.S_IMODE(token_file.stat().st_mode) == 0o600


def test_a_new_name_shows_in_games(citadels, token_file):
    assert citadels("player rename Bea").out == "You are now Bea.\n"
    assert "Bea, " in citadels("games --mine").out


def test_a_token_carries_the_player_until_it_is_replaced(citadels, token_file):
    token = citadels("player token").out
    assert citadels("player use --token-file laptop", token).out == "You are now Ada.\n"
    citadels("player replace-token")
    assert token_file.read_text() != token
    assert "Ada" in citadels("player show").out
    assert citadels("player show --token-file laptop").status == 1


def test_a_token_may_be_saved_or_piped_as_windows_does(citadels, home, token_file):
    token = token_file.read_text().strip() + "\r\n"
    (home / "saved").write_text(token, "utf-16")
    assert "Ada" in citadels("player show --token-file saved").out
    assert citadels("player use --token-file piped", "\ufeff" + token).out == "You are now Ada.\n"


def test_a_wrong_token_does_not_displace_the_player(citadels, token_file):
    assert citadels("player use", "wrong\n").status == 1
    assert "Ada" in citadels("player show").out


def test_a_token_that_the_server_does_not_know_is_set_aside(citadels, token_file):
    token_file.write_text("from another database\n")
    played = citadels("play --name Bea --crown 1")
    assert "does not know the player" in played.err
    assert "Bea" in citadels("player show").out
    assert token_file.with_name(token_file.name + ".old").read_text() == "from another database\n"


def test_erasing_asks_first(citadels, token_file):
    assert citadels("player erase", "\n").err == "citadels: Nothing was erased.\n"
    token = citadels("player token").out
    assert citadels("player erase", "y\n").status == 0
    assert not token_file.exists()
    assert citadels("player use", token).status == 1


def test_an_export_is_a_private_file_that_replaces_none(citadels, home):
    citadels("play --private --crown 1 --name Zoë")
    assert citadels("player export mine.zip").status == 0
    assert "Zoë" in zipfile.ZipFile(home / "mine.zip").read("data/players.jsonl").decode()
    assert (home / "mine.zip").stat().st_mode & 0o777 == 0o600

    (home / "mine.zip").write_text("precious")
    assert "exists already" in citadels("player export mine.zip").err
    assert (home / "mine.zip").read_text() == "precious"
    assert citadels("player export mine.zip --overwrite").status == 0
    assert zipfile.is_zipfile(home / "mine.zip")
    assert "Cannot write absent/mine.zip" in citadels("player export absent/mine.zip").err


def test_a_player_chooses_their_notices(citadels, token_file):
    citadels("player notices --off end --off site --off email")
    shown = citadels("player notices --on end").out
    assert shown == "Kinds:  move, clock, invitation, round, end\n"
    for command in "player email ada@site.test", "player forgot-password ada":
        assert "This server sends no e-mail." in citadels(command).err
