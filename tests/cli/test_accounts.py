import json
import secrets

import pytest

SECRET = "correct horse"


@pytest.fixture
def username(citadels):
    """That of the user's player, who has a private game."""
    username = "ada" + secrets.token_hex(4)
    citadels("play --name Ada --crown 1 --private")
    assert citadels(f"player register {username}", f"{SECRET}\n").status == 0
    return username


def test_an_account_follows_its_player_to_another_machine(citadels, username, home):
    laptop = "--token-file laptop"
    assert "is wrong" in citadels(f"player sign-in {username} {laptop}", "not this\n").err
    assert "No password" in citadels(f"player sign-in {username} {laptop}").err
    signed = citadels(f"player sign-in {username} {laptop}", f"{SECRET}\r\n")
    assert signed.out == "You are now Ada.\n"

    assert citadels(f"player change-password {laptop}", f"{SECRET}\n a new one \n").status == 0
    assert citadels("player show").status == 1
    assert citadels(f"player sign-in {username}", " a new one \n").status == 0
    assert citadels(f"player sign-out {laptop}").status == 0
    assert not (home / "laptop").exists()
    assert username in citadels("player show").out


def test_a_program_is_marked_at_the_table_and_in_lists(citadels, username):
    assert citadels("player declare-program --yes").status == 0
    assert "Ada (program)" in citadels("games --mine").out
    assert "Ada (program)" in citadels("play").out


def test_the_operator_names_a_moderator_who_keeps_order(citadels, username, server):
    here = f"--database-url '{server.database_url}'"
    mod = "--token-file mod"
    citadels(f"play --name Mod --crown 1 {mod}")
    assert "Only a moderator" in citadels(f"admin games {mod}").err
    mod_id = citadels(f"player show {mod}").out.split("Id:")[1].split()[0]
    assert "is a moderator" in citadels(f"admin appoint {mod_id} {here}").out
    assert mod_id in citadels(f"admin moderators {here}").out
    assert "guest" in citadels(f"admin reset-password {mod_id} {here}").err

    game = json.loads(citadels(f"admin games --player {username} --json {mod}").out)
    assert game["hostId"] in citadels(f"admin games --player {username} {mod}").out
    citadels("play", "say Fools\n")
    said = citadels(f"admin chat {game['id']} {mod}").out.splitlines()[1]
    assert said.endswith("Fools")
    citadels(f"admin delete-message {said.split()[0]} {mod}")
    assert citadels(f"admin chat {game['id']} {mod}").out == "No messages.\n"
    assert citadels(f"admin abort {game['id']} {mod}").out == "The game is aborted.\n"
    assert "name locked" in citadels(f"admin rename {username} Eve --reason Rude {mod}").out
    assert "A moderator chose" in citadels("player rename Ada").err
    citadels(f"admin warn {username} 'Be kind' {mod}")
    assert "warns you: Be kind" in citadels("games").err
    assert "Muted until" in citadels(f"admin mute {username} --for 2h {mod}").out
    citadels(f"player block {mod_id}")
    assert mod_id in citadels("player blocked").out
    assert citadels("site privacy").out.startswith("# Privacy")
    assert "banned" in citadels(f"admin ban {username} {mod}").out
    assert "has banned you" in citadels("games").err
    for undo in "unban", "unmute", "free-name":
        citadels(f"admin {undo} {username} {mod}")
    assert "Marks" not in citadels(f"admin show {username} {mod}").out

    password = citadels(f"admin reset-password {username} {here}").out
    assert citadels(f"player sign-in {username}", password).status == 0
    _, reset, *_, renamed, _ = citadels(f"admin log --player {username} {mod}").out.splitlines()
    assert "the operator" in reset
    assert f"Mod ({mod_id})" in renamed
    assert renamed.endswith("Ada → Eve; Rude")
    assert "Only a rated game" in citadels(f"admin void {game['id']} {mod}").err
    cup = citadels("tournament create Rude").out.strip()
    for act in (
        f"void-player {username}",
        f"void-player {username} --undo",
        f"unname-tournament {cup}",
    ):
        citadels(f"admin {act} {mod}")
    log = citadels(f"admin log --limit 3 {mod}").out
    assert all(act in log for act in ("void player", "restore player", "unname tournament"))
    assert "is not a moderator" in citadels(f"admin dismiss {mod_id} {here}").out


def test_an_account_can_come_before_the_first_game(citadels):
    username = "bo" + secrets.token_hex(4)
    assert citadels(f"player register {username} --name Bo", f"{SECRET}\n").status == 0
    assert citadels("player use --token-file phone", citadels("player token").out).status == 0
    citadels("player sign-out")
    assert "Name:  Bo" in citadels("player show --token-file phone").out
