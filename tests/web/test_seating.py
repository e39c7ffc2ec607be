"""Finding a game, invitations, and a host's answers to an impostor and an absent player."""

import re
import secrets

import grpc
from playwright.sync_api import expect

from citadels.v1 import account_pb2, account_pb2_grpc, game_pb2, lobby_pb2
from tests.web.pages import PHONE, button, confirm, dialog, from_menu
from tests.web.tables import _as


def sitters(page):
    return page.get_by_role("list", name="Seats").get_by_role("listitem")


def playing(page):
    return page.get_by_role("heading", name="Round 1", exact=True)


def find(page, name):
    button(page, "Find a game").click()
    dialog(page).get_by_label("Your name").fill(name)
    dialog(page).get_by_label("Seats").select_option("2")
    dialog(page).get_by_label("Let bots fill").uncheck()
    button(dialog(page), "Find a game").dblclick()


def test_two_newcomers_find_each_other_but_not_after_leaving_the_page(visit):
    ada = visit(size=PHONE)
    expect(ada.locator(".hero .primary")).to_have_count(1)
    find(ada, "Ada")
    expect(ada.get_by_role("heading", name="Looking for players")).to_be_visible()
    with ada.expect_request("**/FindGame"):  # which keeps the seat
        ada.reload()
    expect(sitters(ada)).to_contain_text(["Ada", "Free seat"])
    bo = visit()
    with ada.expect_response("**/LeaveGame"):
        ada.get_by_role("link", name="Citadels").click()
    find(bo, "Bo")
    expect(sitters(bo)).to_contain_text(["Bo", "Free seat"])
    button(ada, "Find a game").click()
    dialog(ada).get_by_label("Seats").select_option("2")
    button(dialog(ada), "Find a game").click()
    for page in ada, bo:
        expect(playing(page)).to_be_visible()
    assert ada.url == bo.url


def test_a_host_invites_an_opponent_who_accepts_and_a_username_that_declines(server, tables, visit):
    ada, bo = tables.create(["Ada", "Bo"], setup={"seats": 2}).tokens
    cy, username = tables.player("Cy"), f"cy{secrets.token_hex(4)}"
    register = account_pb2.RegisterRequest(username=username, password="long enough")
    with grpc.insecure_channel(server.address) as channel:
        account_pb2_grpc.AccountServiceStub(channel).Register(register, metadata=_as(cy))
    table = tables.create_as([ada], {"private": True, "start_when_full": False}, setup={"seats": 3})
    host, guest = visit(table.path, ada, size=PHONE), visit(token=bo, size=PHONE)

    button(host, "Invite a player").click()
    button(dialog(host), "Bo").click()
    button(host, "Invite a player").click()
    host.get_by_label("Their username").fill(username.upper())
    dialog(host).get_by_role("button", name="Invite", exact=True).click()
    expect(sitters(host)).to_contain_text(
        ["Ada", re.compile("Bo.*Invited"), re.compile("Cy.*Invited")]
    )
    button(host, "Start without them").click()
    expect(dialog(host)).to_contain_text("No answer yet from Bo and Cy")
    button(dialog(host), "Back").click()

    button(guest, "Accept").dblclick()
    expect(sitters(guest).nth(1)).to_contain_text("You")
    expect(guest.locator("code")).to_have_text(host.locator("code").inner_text())
    other = visit(table.path, cy)
    expect(button(other, "Decline")).to_be_visible()
    expect(other.get_by_label("Link to this table")).to_have_count(0)
    button(other, "Decline").click()
    expect(button(other, "Play against bots")).to_be_visible()
    expect(sitters(host).nth(2)).to_contain_text("Free seat")
    expect(other.locator(".bulletin")).to_have_count(0)


def test_a_friend_on_another_page_hears_of_an_invitation_a_lost_seat_and_a_start(tables, visit):
    table = tables.create(["Ada", "Bo"], {"start_when_full": False}, setup={"seats": 2})
    ada, bo = table.tokens
    bo_id = table.update().game.seats[1].player_id
    page = visit(token=bo, size=PHONE)
    expect(page.get_by_role("region", name="My games").get_by_role("listitem")).to_be_visible()
    from_menu(page, "Leaderboard")
    clear = lobby_pb2.ClearSeatRequest(game_id=table.id, seat=2)
    tables.lobby.ClearSeat(clear, metadata=_as(ada))
    expect(page.get_by_text("You no longer have a seat")).to_be_visible()

    invite = lobby_pb2.InvitePlayerRequest(game_id=table.id, player_id=bo_id)
    tables.lobby.InvitePlayer(invite, metadata=_as(ada))
    expect(page.get_by_label("Games that wait for you: 1")).to_be_visible()
    page.get_by_role("link", name="You are invited").click()
    button(page, "Accept").click()
    expect(sitters(page).nth(1)).to_contain_text("You")
    from_menu(page, "Leaderboard")
    table.ask("StartGame", 1)
    page.get_by_role("link", name="Your game has started").click()
    expect(playing(page)).to_be_visible()


def test_a_rematch_that_started_without_me_can_be_watched(tables, visit):
    table = tables.create(["Ada", "Bo"], {"private": True}, setup={"seats": 2})
    table.ask("LeaveGame", 2)
    table.ask("CancelGame", 1)
    host, late = (visit(table.path, token) for token in table.tokens)
    button(host, "Rematch").click()
    expect(sitters(host).nth(1)).to_contain_text(re.compile("Bo.*Invited"))
    confirm(host, "Start without them")
    expect(playing(host)).to_be_visible()
    button(late, re.compile("rematch", re.I)).click()
    expect(late).to_have_url(re.compile(re.search(r"game/\w+", host.url)[0]))
    expect(playing(late)).to_be_visible()


def test_a_bar_tells_the_player_and_shows_the_host_a_new_code(tables, visit):
    table = tables.create(["Ada", "Eve"], {"private": True}, setup={"seats": 3})
    host, eve = (visit(f"{table.path}?invite={table.invite_code}", one) for one in table.tokens)
    expect(sitters(eve)).to_have_count(3)
    button(host, "Remove Eve").click()
    host.get_by_label("Do not let them back").check()
    button(dialog(host), "Remove Eve").click()
    expect(eve.get_by_text("The host has barred you")).to_be_visible()
    request = game_pb2.GetGameRequest(game_id=table.id)
    code = tables.games.GetGame(request, metadata=_as(table.tokens[0])).invite_code
    assert code != table.invite_code
    expect(host.locator("code")).to_have_text(code)


def test_a_host_gives_the_seat_of_a_player_who_is_away_to_a_bot(tables, visit):
    options = {"time_limit": {"seconds": 6}, "host_only": True, "bots": ["greedy"]}
    table = tables.create(["Ada", "Bo"], options, setup={"seats": 2, "crown": 1})
    host = visit(table.path, table.tokens[0], size=PHONE)
    expect(host.get_by_text("Bo seems to be away.")).to_be_visible()
    confirm(host, "Let a bot play")
    expect(host.get_by_text("Bo is idle, so a bot now holds the seat.")).to_be_attached()
