"""Table talk."""

import grpc
import pytest
from playwright.sync_api import expect

from citadels.v1 import admin_pb2, chat_pb2, chat_pb2_grpc
from tests.web.pages import PHONE, button, dialog, dock
from tests.web.tables import _as, holding

# What a phone's keyboard leaves of it, in a browser that shrinks the page.
ABOVE_A_KEYBOARD = PHONE | {"height": 330}


@pytest.fixture
def speak(server):
    with grpc.insecure_channel(server.address) as channel:
        service = chat_pb2_grpc.ChatServiceStub(channel)
        yield lambda table, player, text: service.Say(
            chat_pb2.SayRequest(game_id=table.id, text=text), metadata=_as(table.tokens[player - 1])
        )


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


def test_a_message_behind_the_hand_is_unread_and_loses_a_removed_name(server, speak, tables, visit):
    table = tables.at(holding("king", hand=["temple"]))
    page = visit(table.path, table.tokens[0], size=PHONE)
    expect(chat(page)).to_contain_text("Spectators can read this too")
    chat(page).get_by_role("log").evaluate("log => log.scrollIntoView({block: 'end'})")
    page.mouse.wheel(0, 40)
    speaker = speak(table, 2, "Hello").message.player_id
    expect(chat(page).get_by_text("Hello")).to_be_in_viewport()
    button(page, "Chat (1)").click()
    expect(button(page, "Chat (1)")).to_have_count(0)

    name = admin_pb2.ImposeNameRequest(player=speaker, name="Polite")
    tables.admin.ImposeName(name, metadata=_as(tables.moderator(server.database_url)))
    expect(chat(page).get_by_role("log")).to_have_text("Polite Hello")


def test_what_was_said_while_a_player_was_away_is_unread(server, speak, tables, visit):
    table = tables.at(holding("king", hand=["temple"]))
    speak(table, 2, "Hello")
    page = visit(table.path, table.tokens[0], size=PHONE)
    expect(chat(page)).to_contain_text("Hello")
    for text in ("Your move, Ada", "Still your move"):
        page.goto(f"{server.http_url}/healthz")
        speak(table, 2, text)
        page.goto(f"{server.http_url}/#/{table.path}")
        button(page, "Chat (1)").click()
        expect(button(page, "Chat (1)")).to_have_count(0)


def test_a_sentence_survives_a_keyboard_the_start_and_the_player_s_turn(speak, tables, visit):
    table = tables.create(["Ada", "Bo"], {"start_when_full": False}, setup={"seats": 2, "crown": 1})
    page = visit(table.path, table.tokens[1], size=PHONE)
    expect(page.locator(".preview")).to_be_visible()
    speak(table, 1, "Ready?")
    button(page, "Chat (1)").click()
    field = chat(page).get_by_label("Message")
    page.set_viewport_size(ABOVE_A_KEYBOARD)
    field.click()
    page.keyboard.type("Good ")
    table.ask("StartGame", 1)
    expect(dock(page)).to_contain_text("Waiting for Ada")
    expect(field).to_be_focused()
    page.keyboard.type("luck, ")
    table.play(table.update(1).view.prompt.offers[0].notation)
    expect(dock(page)).to_contain_text("Your move")
    page.keyboard.type("Ada")
    expect(field).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(chat(page).get_by_role("log")).to_contain_text("Good luck, Ada")
    dock(page).locator("[data-verb=pick]").first.click()
    expect(dock(page)).to_contain_text("Set a character aside")
