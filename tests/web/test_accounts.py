"""Registering, signing in and keeping order, in a browser."""

import secrets
import zipfile

from playwright.sync_api import expect

from tests.web.pages import PHONE, button, confirm, seat

SECRET = "correct horse"


def fill(page, title, fields):
    form = page.get_by_role("form", name=title)
    for label, text in fields.items():
        form.get_by_label(label, exact=True).fill(text)
    button(form, title).dblclick()


def test_a_guest_is_nudged_registers_and_signs_in_elsewhere(visit, tables):
    username = "ada" + secrets.token_hex(4)
    table = tables.create(["Ada", "Bo"], setup={"seats": 2})
    table.ask("LeaveGame", 2)
    table.ask("CancelGame", 1)
    phone = visit(table.path, table.tokens[0], size=PHONE)
    phone.get_by_role("link", name="Create an account, or keep your link").click()
    fill(phone, "Create an account", {"Username": username, "Password": SECRET})
    expect(phone.get_by_text(f"Signed in as {username}")).to_be_visible()

    laptop = visit()
    laptop.get_by_role("link", name="Sign in").click()
    fill(laptop, "Sign in", {"Username": username.upper(), "Password": "not this"})
    expect(laptop.get_by_text("The username or the password is wrong.")).to_be_visible()
    fill(laptop, "Sign in", {"Password": SECRET})
    expect(button(laptop, "Play against bots")).to_be_visible()

    fill(phone, "Change my password", {"Current password": SECRET, "New password": "a new one"})
    expect(phone.get_by_text("Your password is changed")).to_be_visible()
    expect(phone.get_by_text("This device was signed out")).to_have_count(0)
    expect(laptop.get_by_role("banner").get_by_role("link", name="Sign in")).to_be_visible()
    phone.reload()
    phone.get_by_role("link", name="My profile").click()
    expect(phone.get_by_text("No rated games yet")).to_be_visible()
    phone.go_back()
    button(phone, "Sign out").click()
    phone.get_by_role("link", name="Sign in").click()
    newcomer = {"Your name": "Cy", "Username": f"{username}2", "Password": SECRET}
    fill(phone, "Create an account", newcomer)
    expect(phone.get_by_role("link", name="Cy")).to_be_visible()


def test_a_moderator_renames_and_bans_a_program(visit, tables, server):
    table = tables.create(["Ada", "<b>Rude"], setup={"seats": 2})
    token = tables.moderator(server.database_url)
    rude = visit("player", table.tokens[1])
    confirm(rude, "Mark as a program")
    expect(button(rude, "Mark as a program")).to_have_count(0)
    rude.goto(f"{server.http_url}/#/{table.path}")
    expect(seat(rude, "<b>Rude").get_by_role("img", name="Program")).to_be_visible()

    mod = visit("player", token, size=PHONE)
    mod.get_by_role("link", name="Moderation").click()
    expect(mod.get_by_text("Ada, <b>Rude (program)").first).to_be_visible()
    mod.get_by_role("link", name="<b>Rude", exact=True).first.click()
    mod.get_by_label("New name").fill("Guest")
    mod.get_by_label("Reason").fill("Rude name")
    button(mod, "Rename").click()
    expect(seat(rude, "Guest")).to_be_visible()
    expect(seat(mod, "Record")).to_contain_text("<b>Rude → Guest · Rude name")

    confirm(mod, "Ban")
    expect(rude.get_by_text("A moderator has banned you").first).to_be_visible()
    confirm(mod, "Abort")
    expect(seat(mod, "Games").get_by_role("button", name="Abort")).to_have_count(0)


def test_a_player_downloads_their_data_once_for_a_double_tap(visit, tables):
    table = tables.create(["Zoë", "Bo"], setup={"seats": 2})
    phone, downloads = visit("player", table.tokens[0], size=PHONE), []
    phone.on("download", lambda download: downloads.append(download))
    with phone.expect_download() as download:
        button(phone, "Download my data").dblclick()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert "Zoë" in archive.read("data/players.jsonl").decode()
    assert [one.suggested_filename for one in downloads] == ["citadels-player.zip"]
