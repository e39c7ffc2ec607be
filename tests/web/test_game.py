"""Playing and watching a live game."""

import re

import grpc
from playwright.sync_api import expect

from tests.servers import serving
from tests.web.pages import PHONE, answering, button, chronicle, confirm, dialog, dock, seat
from tests.web.tables import Tables

KING = {"characters": ["king"], "hand": ["temple"]}
HIDE = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def click_a_plain_move(page):
    offers = dock(page).locator("[data-notation]")
    notations = offers.evaluate_all("buttons => buttons.map(button => button.dataset.notation)")
    wanted = ["income", "build", "take_gold", "end", ""]
    first = next(n for verb in wanted for n in notations if n.startswith(verb) and "*" not in n)
    # A pointer would wait half a second whenever the next button came up under it.
    dock(page).locator(f"[data-notation='{first}']").first.dispatch_event("click")


def test_a_whole_game_is_played_by_clicks_while_another_browser_watches(tables, visit):
    table = tables.create(["Ada"], {"bots": ["greedy"] * 3}, setup={"seats": 4})
    player, spectator = visit(table.path, table.tokens[0]), visit(table.path, size=PHONE)
    expect(player.get_by_role("list", name="Hand").locator(".card")).to_have_count(4)
    expect(seat(spectator, "Ada").get_by_label("Cards in hand: 4")).to_be_visible()
    expect(spectator.locator(".card, .offer")).to_have_count(0)

    while "outcome" not in player.locator(".my-move, .outcome").get_attribute("class"):
        with answering(player):
            click_a_plain_move(player)

    end = table.update()
    winner = end.game.seats[end.game.winners[0] - 1].label
    scores = sorted(end.view.result.scores, key=lambda score: -score.total)
    assert end.view.seats[0].city
    for page in (player, spectator):
        expect(page.get_by_role("heading", name=f"Victory for {winner}")).to_be_visible()
        expect(page.locator(".scores .total")).to_have_text([str(score.total) for score in scores])
        expect(page.locator(".winner .tags li")).to_have_text(
            [f"{line.label} {line.points}" for line in scores[0].lines]
        )
        expect(chronicle(page).locator("[data-kind=round]")).to_have_count(end.view.round)

    button(player, "Rematch").click()
    expect(player.get_by_role("heading", name="Round 1", exact=True)).to_be_visible()
    spectator.reload()
    spectator.get_by_role("link", name="Watch the rematch").click()
    expect(spectator).to_have_url(player.url)


def test_a_restart_and_a_reload_keep_the_seat_and_a_move_made_meanwhile(database_url, visit):
    with serving(database_url) as first, grpc.insecure_channel(first.address) as channel:
        table = Tables(channel).at(KING)
        page = visit(table.path, table.tokens[0], url=first.http_url)
        log = chronicle(page)
        expect(log).to_contain_text("Ada is the King")
        first.kill()
    offline = page.get_by_text("The server is not answering")
    expect(offline).to_be_visible()
    button(page, "Take 2 gold").click()

    with serving(database_url, http_port=first.http_port):
        expect(log.get_by_text("Ada takes 2 gold")).to_have_count(1)
        expect(log.get_by_text("Ada is the King")).to_have_count(1)
        expect(offline).to_be_hidden()
        page.reload()
        button(page, "Build a Temple").click()
        expect(button(seat(page, "Ada"), "Temple")).to_be_visible()


def test_a_hidden_tab_holds_no_stream_and_still_signals_my_move(tables, visit):
    table = tables.at({"characters": ["thief"]}, KING)
    page = visit(table.path, table.tokens[1])
    expect(chronicle(page)).to_contain_text("Ada is the Thief")
    expect(page).to_have_title("Citadels")
    with (
        page.expect_event("requestfailed", lambda request: request.url.endswith("WatchGame")),
        page.expect_response("**/GetGame"),
    ):
        page.evaluate(HIDE, True)
    with page.expect_request("**/citadels.v1.*/*") as call:
        table.play("take_gold", "end")
    assert call.value.url.endswith("GetGame")
    expect(page).to_have_title(re.compile("Your move"))
    expect(chronicle(page)).not_to_contain_text("Ada takes 2 gold")
    page.evaluate(HIDE, False)
    expect(chronicle(page)).to_contain_text("Ada takes 2 gold")


def test_a_bot_holds_the_seat_of_a_player_who_leaves_until_they_return(tables, visit):
    table = tables.at({"characters": ["thief"]}, KING, options={"time_limit": {"seconds": 600}})
    page = visit(table.path, table.tokens[1])
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"10:00|9:\d\d"))
    button(page, "Table").click()
    confirm(page, "Leave my seat")
    held = seat(page, "Bo").get_by_label("A bot holds this seat")
    expect(held).to_be_visible()
    button(page, "Take my seat back").click()
    expect(held).to_be_hidden()


def test_a_turn_is_played_with_the_keyboard_alone(tables, visit):
    table = tables.at(KING)
    page = visit(table.path, table.tokens[0])
    question = dock(page).locator(".prompt p")
    expect(question).to_be_focused()
    with answering(page):
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    expect(question).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(button(dialog(page), "Build a Temple")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button(dock(page), "Temple, Religious")).to_be_focused()
    expect(page.locator("dialog")).to_have_count(0)
    with answering(page):
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    assert table.update(1).action.notation == "build temple"


def test_names_stay_text(tables, visit):
    name = "<img src=x><b>{seat}$&</b>"
    table = tables.at(KING, names=[name, "Bo", "Cy", "Di"])
    page = visit(table.path, table.tokens[0])
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    expect(chronicle(page)).to_contain_text(f"{name} is the King")
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("link", name="Citadels").click()
    expect(page.get_by_role("region", name="My games")).to_contain_text(name)
    expect(page.locator("img")).to_have_count(0)
