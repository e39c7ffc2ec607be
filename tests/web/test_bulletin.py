"""What concerns a player reaches them on any page, and open pages show what has changed."""

import re

import grpc
from playwright.sync_api import expect

from citadels.v1 import admin_pb2, lobby_pb2, tournament_pb2, tournament_pb2_grpc
from tests.web.pages import PHONE, button, dialog, dock, seat
from tests.web.tables import _as, holding


def bulletin(page):
    return page.locator(".bulletin").filter(visible=True)


def test_an_entrant_in_a_dialog_of_another_game_hears_that_a_round_has_begun(server, tables, visit):
    table = tables.at(holding("king"))
    ada, bo = table.tokens[:2]
    page = visit(table.path, ada, size=PHONE)
    button(page, "Rules").click()
    with grpc.insecure_channel(server.address) as channel:
        cups = tournament_pb2_grpc.TournamentServiceStub(channel)
        wish = tournament_pb2.CreateTournamentRequest(
            name="Cup", rounds=1, time_limit={"seconds": 3600}
        )
        cup = {"tournament_id": cups.CreateTournament(wish, metadata=_as(bo)).tournament.id}
        for token in ada, bo:
            cups.JoinTournament(tournament_pb2.JoinTournamentRequest(**cup), metadata=_as(token))
        cups.StartTournament(tournament_pb2.StartTournamentRequest(**cup), metadata=_as(bo))
    dialog(page).get_by_role("link", name="A tournament round has begun").click()
    expect(seat(page, "Bo")).to_be_visible()
    assert table.id not in page.url
    page.go_back()
    expect(seat(page, "Cy")).to_be_visible()
    expect(bulletin(page)).to_have_count(0)


def test_a_rematch_is_announced_and_so_are_its_refusal_and_withdrawal(tables, visit):
    table = tables.create(["Ada", "Bo"], {"private": True}, setup={"seats": 2})
    table.ask("LeaveGame", 2)
    table.ask("CancelGame", 1)
    ada, bo = (visit(table.path, token, size=PHONE) for token in table.tokens)
    button(ada, "Rematch").click()
    bulletin(bo).get_by_role("link", name="Rematch offered").click()
    button(bo, "Decline").click()
    expect(bulletin(ada)).to_have_text("Bo has declined")
    expect(bulletin(ada)).to_be_in_viewport()

    button(ada, "Invite a player").click()
    button(dialog(ada), "Bo").click()
    bo.get_by_role("link", name="Rematch offered").click()
    expect(button(bo, "Join the rematch")).to_be_visible()
    button(ada, "Withdraw the invitation").click()
    expect(bulletin(bo)).to_contain_text("This invitation is over")
    expect(bo.get_by_role("button", name=re.compile("Join|Take a seat"))).to_have_count(0)


def test_a_ban_and_its_end_show_on_an_open_page(server, tables, visit):
    table = tables.at(holding("king"))
    moderator = _as(tables.moderator(server.database_url))
    ada = table.update().game.seats[0].player_id
    page = visit(token=table.tokens[0])
    expect(seat(page, "My games")).to_contain_text("Your move")
    ban = admin_pb2.SetBannedRequest(player=ada, banned=True)
    tables.admin.SetBanned(ban, metadata=moderator)
    expect(bulletin(page)).to_contain_text("A moderator has banned you")
    expect(seat(page, "My games")).not_to_contain_text("Your move")
    expect(page).to_have_title("Citadels")

    tables.admin.SetBanned(admin_pb2.SetBannedRequest(player=ada), metadata=moderator)
    expect(page.locator("body")).not_to_contain_text("banned")
    name = admin_pb2.ImposeNameRequest(player=ada, name="Polite")
    tables.admin.ImposeName(name, metadata=moderator)
    expect(page.get_by_role("banner")).to_contain_text("Polite")


def test_being_signed_out_is_explained_until_signing_in_leads_back_to_the_table(tables, visit):
    table = tables.at(holding("king"), options={"private": True})
    page = visit(table.path, table.tokens[0], size=PHONE)
    expect(dock(page)).to_contain_text("Your move")
    replace = lobby_pb2.ReplaceTokenRequest(request_id="a random text that is long enough")
    token = tables.lobby.ReplaceToken(replace, metadata=_as(table.tokens[0])).token
    expect(bulletin(page)).to_contain_text("This device was signed out")
    page.reload()
    bulletin(page).get_by_role("link", name="Sign in").click()
    page.get_by_label("Your secret link").fill("wrong")
    button(page, "Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("secret link is no longer valid")
    page.get_by_label("Your secret link").fill(token)
    button(page, "Continue").click()
    expect(dock(page)).to_contain_text("Your move")
    expect(bulletin(page)).to_have_count(0)
