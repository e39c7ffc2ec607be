"""Table talk."""

from playwright.sync_api import expect

from tests.web.pages import PHONE, button, dialog


def chat(page):
    return page.get_by_role("region", name="Chat")


def say(page, text):
    chat(page).get_by_label("Message").fill(text)
    button(chat(page), "Send").dblclick()


def test_friends_talk_before_and_during_a_game_and_a_spectator_apart(tables, visit):
    table = tables.create(["Ada", "Bo"], {"start_when_full": False}, setup={"seats": 2})
    ada, bo = visit(table.path, table.tokens[0]), visit(table.path, table.tokens[1], size=PHONE)
    say(ada, "<b>Ready?</b>")
    expect(chat(bo).get_by_role("log")).to_have_text("Ada <b>Ready?</b>")

    table.ask("StartGame", 1)
    visitor = visit(table.path)
    chat(visitor).get_by_label("Message").fill("Go Bo")
    chat(visitor).get_by_label("Your name").fill("Cy")
    button(chat(visitor), "Send").click()
    expect(chat(visitor)).to_contain_text("Cy (spectator) Go Bo")
    bo.reload()
    expect(chat(bo).get_by_role("log")).to_have_text("Ada <b>Ready?</b>")

    button(chat(bo), "Ada").click()
    button(dialog(bo), "Mute Ada").click()
    expect(chat(bo)).not_to_contain_text("Ready")
    button(chat(bo), "Unmute Ada").click()
    table.ask("LeaveGame", 2)
    table.ask("CancelGame", 1)
    expect(chat(bo).get_by_role("log")).to_contain_text("Ready?</b>Cy (spectator) Go Bo")
