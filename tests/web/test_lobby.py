"""Getting to a table, and looking after one's player."""

import re

from playwright.sync_api import expect

from tests.web.pages import button, chronicle, confirm, dialog, seat


def test_a_name_and_a_click_start_a_game_against_bots(visit):
    page = visit()
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Bots' level").select_option("easy")
    button(page, "Play against bots").click()
    expect(seat(page, "Ada")).to_contain_text("You")
    expect(page.get_by_role("img", name="Easy bot")).to_have_count(3)
    expect(page).to_have_title(re.compile("Your move"))
    game = page.url
    page.get_by_role("link", name="Citadels").click()
    expect(page).to_have_title("(1) Citadels")
    page.get_by_role("region", name="My games").get_by_role("listitem").click()
    expect(page).to_have_url(game)


def test_friends_gather_at_a_private_table(tables, visit):
    host = visit(token=tables.player("Ada"))
    button(host, "Create a table").click()
    host.get_by_label("Cast and unique districts").select_option("cunning_agents")
    host.get_by_label("Time for each move").select_option(label="1 hour")
    host.get_by_label("Private").check()
    button(host, "Create the table").click()
    link = host.get_by_label("Link to this table").input_value()

    friend = visit(link.partition("?")[0])
    expect(friend.get_by_role("heading", name="This game cannot be shown")).to_be_visible()
    friend.get_by_label("Invite code").fill(host.locator("code").inner_text().lower())
    button(friend, "Go to the table").click()
    expect(friend).to_have_url(link.replace("/game/", "/#/game/"))
    friend.get_by_label("Your name").fill("Bo")
    button(friend, "Take a seat").click()
    confirm(host, "Remove Bo")
    expect(host.get_by_text("Free seat", exact=True)).to_have_count(3)
    button(friend, "Take a seat").click()
    expect(host.get_by_text("Free seat", exact=True)).to_have_count(2)
    button(host, "Add a bot").click()
    expect(friend.get_by_text("Free seat", exact=True)).to_have_count(1)

    host.get_by_label("Crown").select_option(label="Bo")
    host.get_by_label("Bots' level").select_option("hard")
    button(host, "Start, with bots").click()
    for level in ("Normal bot", "Hard bot"):
        expect(host.get_by_role("img", name=level)).to_have_count(1)
    expect(seat(host, "Bo").get_by_label("Crown")).to_be_visible()
    expect(friend.locator(".my-move").get_by_role("timer")).to_be_visible()
    expect(button(friend, "1 Witch")).to_be_visible()


def test_a_player_is_carried_to_another_device_until_the_link_is_replaced(tables, visit):
    home = visit("player", tables.player("Ada"))
    home.get_by_label("Your name").fill("Adele")
    button(home, "Rename").click()
    expect(home.get_by_role("link", name="Adele")).to_be_visible()
    button(home, "Show my secret link").click()
    secret = home.get_by_label("Secret link", exact=True)
    link = secret.input_value()

    away = visit(link)
    expect(away).not_to_have_url(re.compile("key="))
    button(away, "Continue").click()
    expect(away.get_by_role("link", name="Adele", exact=True)).to_be_visible()

    confirm(home, "Replace my link")
    expect(secret).not_to_have_value(link)
    away.reload()
    expect(away.get_by_label("Your name")).to_be_visible()
    home.reload()
    expect(home.get_by_role("link", name="Adele")).to_be_visible()


def test_an_erased_name_is_gone_from_its_games(tables, visit):
    table = tables.at({}, {"characters": ["king"]})
    page = visit("player", table.tokens[0])
    confirm(page, "Erase my player")
    expect(button(page, "Play against bots")).to_be_visible()
    page.goto(page.url + table.path)
    expect(seat(page, "Seat 1")).to_be_visible()
    expect(chronicle(page)).to_contain_text("Bo is the King")
    expect(page.get_by_role("main")).not_to_contain_text("Ada")


def test_a_device_whose_token_was_replaced_is_signed_out_and_can_play(tables, visit):
    token = tables.player("Ada")
    page = visit(token=token)
    expect(page.get_by_role("region", name="My games")).not_to_contain_text("Loading")
    expect(page.get_by_role("link", name="Ada", exact=True)).to_be_visible()
    confirm(other := visit("player", token), "Replace my link")
    expect(other.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("This device was signed out")).to_be_visible()
    page.get_by_label("Your name").fill("Bo")
    button(page, "Play against bots").click()
    expect(seat(page, "Bo")).to_contain_text("You")


def test_the_gallery_is_searched_and_a_card_s_rules_are_printed_once(visit):
    page = visit("cards")
    page.get_by_label("Search the cards").fill("SMITH")
    expect(page.locator(".card")).to_have_count(1)
    rules = page.locator(".card .rules").inner_text()
    button(page, "Smithy").click()
    assert dialog(page).inner_text().count(rules) == 1
