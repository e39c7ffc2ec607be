"""Setting a table, and waiting at it."""

import re

from playwright.sync_api import expect

from tests.web.pages import PHONE, button, confirm, dialog, seat

CARDS = "Cast and unique districts"
TICK = "boxes => boxes.forEach((box, index) => setTimeout(() => box.click(), 30 * index))"


def cast(scope):
    return scope.get_by_role("list", name="Characters").get_by_role("button")


def sitter(page, number):
    return page.get_by_role("list", name="Seats").get_by_role("listitem").nth(number - 1)


def test_the_preview_has_only_the_cards_that_will_be_played(visit):
    page = visit()
    button(page, "Create a table").click()
    page.get_by_label(CARDS).select_option("ambitious_aristocrats")
    expect(cast(page)).to_have_count(8)
    page.get_by_label("Add a rank 9").check()
    expect(cast(page)).to_have_count(9)
    expect(button(page, "Queen")).to_have_count(0)
    page.get_by_label("Seats").select_option("5")
    expect(button(page, "Queen")).to_be_visible()
    page.get_by_label("Seats").select_option("2")
    expect(dialog(page).get_by_role("status")).to_contain_text("not allowed with 2 seats")
    expect(button(page, "Create the table")).to_be_disabled()
    page.get_by_label("Add a rank 9").click()
    expect(dialog(page)).to_contain_text("8 districts complete a city")
    expect(page.get_by_label("Add a rank 9")).to_have_count(0)


def test_custom_cards_are_counted_kept_and_shown_to_the_guests(tables, visit):
    page = visit(token=tables.player("Ada"), size=PHONE)
    button(page, "Create a table").click()
    page.get_by_label("Districts to complete").select_option("8")
    page.get_by_label(CARDS).select_option(label="Custom cards")
    page.get_by_role("combobox", name="Rank 3").select_option("seer")
    page.get_by_role("checkbox", name="Theater").check()
    expect(page.get_by_role("checkbox", name=re.compile("Theater.*character"))).to_be_checked()
    expect(page.get_by_text("15 of 14")).to_be_in_viewport()
    page.get_by_role("checkbox", name="Smithy").uncheck()

    page.get_by_label(CARDS).select_option(label="Random cards")
    page.keyboard.press("Escape")
    button(page, "Create a table").click()
    page.get_by_label(CARDS).select_option(label="Custom cards")
    button(page, "Create the table").click()
    guest = visit(page.get_by_label("Link to this table").input_value())
    expect(button(guest, "Seer")).to_be_visible()
    expect(guest.get_by_text("8 districts complete a city")).to_be_visible()
    guest.get_by_text("Unique districts in play").click()
    expect(button(guest, "Theater")).to_be_visible()
    expect(button(guest, "Smithy")).to_have_count(0)

    page.get_by_role("link", name="Citadels").click()
    button(page, "Create a table").click()
    dialog(page).get_by_role("checkbox", checked=True).evaluate_all(TICK)
    expect(page.get_by_text("Unique districts: 0 of 14")).to_be_visible()
    expect(button(page, "Create the table")).to_be_disabled()


def test_asking_again_after_a_lost_answer_and_a_reload_makes_one_table(tables, visit):
    def lose_answer(route):
        route.fetch()
        route.abort()

    page = visit(token=tables.player("Ada"))
    page.route("**/CreateGame", lose_answer)
    button(page, "Create a table").click()
    button(page, "Create the table").click()
    expect(page.get_by_text("The server is not answering").last).to_be_in_viewport()
    page.reload()
    page.unroute_all(behavior="ignoreErrors")
    button(page, "Create a table").click()
    button(page, "Create the table").click()
    expect(button(page, "Start, with bots")).to_be_visible()
    page.get_by_role("link", name="Citadels").click()
    expect(page.get_by_role("region", name="My games").get_by_role("listitem")).to_have_count(1)


def test_the_code_field_takes_a_link_or_full_width_and_doubts_a_wrong_code(tables, visit):
    table = tables.create(["Ada"], {"private": True})
    page = visit()
    home, code = page.url, table.invite_code
    link = f"{home}{table.path}?invite={code}"
    page.get_by_label("Invite code").fill("BBBB-BBBB")
    button(page, "Go to the table").click()
    expect(page.get_by_role("alert")).to_contain_text("Check it")
    for typed in (f"Join us: {link}.", "".join(chr(ord(symbol) + 0xFEE0) for symbol in code)):
        page.goto(home)
        page.get_by_label("Invite code").fill(typed)
        button(page, "Go to the table").click()
        expect(page).to_have_url(link)
        expect(button(page, "Take a seat")).to_be_visible()


def test_a_waiting_room_asks_before_it_loses_anyone(tables, visit):
    table = tables.create(["Ada", "Bo"])
    host = visit(table.path, table.tokens[0], size=PHONE)
    friend = visit(table.path, table.tokens[1])
    add = button(sitter(host, 3), "Add a bot").bounding_box()
    button(sitter(host, 3), "Add a bot").click()
    assert button(sitter(host, 3), "Remove").bounding_box()["x"] >= add["x"] + add["width"] - 1

    button(sitter(friend, 4), "Sit here").click()
    expect(sitter(host, 4)).to_contain_text("Bo")
    expect(sitter(friend, 4)).to_contain_text("You")
    expect(friend.get_by_role("alert")).to_have_count(0)

    button(host, "Leave my seat").click()
    expect(dialog(host)).to_contain_text("Another player becomes the host")
    button(dialog(host), "Back").click()
    confirm(host, re.compile("Remove Bo$"))
    expect(friend.get_by_role("alert")).to_contain_text("removed you")
    expect(button(host, "Leave my seat")).to_have_count(0)
    confirm(host, "Cancel the game")
    host.get_by_role("link", name="Back to the lobby").click()
    finished = host.get_by_role("region", name="Finished games")
    expect(finished).not_to_contain_text("Loading")
    expect(finished.locator(f"[href*='{table.id}']")).to_have_count(0)


def test_a_rematch_has_the_crown_that_was_chosen(tables, visit):
    table = tables.create(["Ada", "Bo"], setup={"seats": 2, "crown": 1})
    host = visit(table.path, table.tokens[0])
    button(host, "Table").click()
    expect(button(dialog(host), "Leave my seat")).to_be_visible()
    expect(button(host, "Cancel the game")).to_have_count(0)
    table.ask("LeaveGame", 2)
    confirm(host, "Cancel the game")

    button(host, "Rematch").click()
    with host.expect_response("**/SetCrown"):
        host.get_by_label("Crown", exact=True).and_(host.locator("select")).select_option("2")
    table.ask("RematchGame", 2)
    expect(seat(host, "Bo").get_by_label("Crown")).to_be_visible()


def test_a_seatless_host_follows_a_private_game_to_its_rematch(tables, visit):
    options = {"private": True, "host_only": True, "bots": ["greedy"]}
    table = tables.create(["Ada", "Bo"], options, setup={"seats": 2})
    table.ask("LeaveGame", 2)
    host = visit(table.path, table.tokens[0])
    expect(host.get_by_role("list", name="Final scores")).to_be_visible()
    table.ask("RematchGame", 2)
    host.reload()
    host.get_by_role("link", name="Watch the rematch").click()
    expect(host.get_by_role("heading", name="Round 1", exact=True)).to_be_visible()
