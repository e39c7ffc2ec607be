"""A link that the client shows, in a field or the address bar, works for whoever is given it."""

import re

from playwright.sync_api import expect

from citadels.v1 import lobby_pb2
from tests.web.pages import button, seat
from tests.web.tables import _as


def test_a_private_replay_s_link_has_its_code_however_it_was_reached(tables, visit):
    table = tables.create(["Ada", "Bo"], {"private": True}, setup={"seats": 2})
    table.ask("LeaveGame", 2)
    table.ask("CancelGame", 1)
    page = visit(f"replay/{table.id}", table.tokens[0])
    with_code = re.compile(f"invite={table.invite_code}")
    expect(page.get_by_label("Link to this move")).to_have_value(with_code)
    expect(page).to_have_url(with_code)
    expect(seat(visit(page.url), "Ada")).to_be_visible()


def test_after_a_bar_the_host_s_address_has_the_new_code(tables, visit):
    table = tables.create(["Ada", "Eve"], {"private": True}, setup={"seats": 3})
    host = visit(table.path, table.tokens[0])
    expect(host).to_have_url(re.compile(table.invite_code))
    eve = table.update(1).game.seats[1].player_id
    bar = lobby_pb2.BarPlayerRequest(game_id=table.id, player_id=eve)
    tables.lobby.BarPlayer(bar, metadata=_as(table.tokens[0]))
    expect(host).not_to_have_url(re.compile(table.invite_code))
    expect(button(visit(host.url), "Take a seat")).to_be_visible()
