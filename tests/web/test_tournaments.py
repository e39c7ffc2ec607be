"""Organising, entering and following a tournament, on phones."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from citadels.eventstore import Database
from citadels.services.node.maintenance import Maintenance
from tests.web.pages import PHONE, button, confirm, from_menu, seat

AT_A_TABLE = re.compile("#/game/")


def abort(server, page):
    async def as_operator(game_id):
        database = Database(server.database_url, timeout=30)
        try:
            await (await Maintenance.of(database)).abort(game_id)
        finally:
            await database.close()

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        thread.submit(asyncio.run, as_operator(page.url)).result()


def test_friends_play_a_private_tournament(server, tables, visit):
    host = visit(token=tables.player("Ada"), size=PHONE)
    from_menu(host, "Tournaments")
    button(host, "New tournament").click()
    host.get_by_label("Name of the tournament").fill("<b>Cup</b>")
    host.get_by_label("Seats").select_option("2")
    host.get_by_label("Time for each move").select_option(label="1 hour")
    host.get_by_label("Break between rounds").select_option(label="No break")
    host.get_by_label("Private").check()
    button(host, "Create the tournament").dblclick()
    expect(host.get_by_role("heading", name="<b>Cup</b>")).to_be_visible()
    link = host.get_by_label("Link to this tournament").input_value()
    button(host, "Start round 1").click()
    expect(host.get_by_text("at least two entrants")).to_be_visible()

    stranger = visit(link.partition("?")[0], size=PHONE)
    expect(stranger.get_by_role("heading", name="This tournament cannot be shown")).to_be_visible()
    friend = visit(link, size=PHONE, locale="fr")
    friend.get_by_label("Votre nom").fill("Bo")
    button(friend, "S'inscrire").click()
    expect(host.get_by_role("rowheader", name="Bo")).to_be_visible()
    button(host, "Start round 1").click()
    for page in host, friend:
        expect(page).to_have_url(AT_A_TABLE)
    first = host.url

    stranger.goto(link)
    stranger.get_by_role("link", name="Table 1").click()
    expect(seat(stranger, "Ada")).to_be_visible()

    abort(server, host)
    host.get_by_role("link", name="Go to your table").click()
    expect(host).not_to_have_url(first)
    expect(friend).to_have_url(host.url)

    stranger.get_by_role("link", name="Standings").click()
    expect(stranger.get_by_text("Round 2 of 3")).to_be_visible()
    stranger.get_by_label("Round", exact=True).select_option("1")
    stranger.get_by_role("link", name="Replay").click()
    expect(stranger).to_have_url(re.compile("#/replay/"))
    expect(seat(stranger, "Ada")).to_be_visible()

    host.goto(link)
    expect(host.get_by_role("link", name="Go to your table")).to_be_visible()
    expect(host.get_by_role("row", name="Bo").locator(".points")).to_have_text("1")
    assert host.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert Axe().run(host).response["violations"] == []
    confirm(host, "Remove Bo")
    expect(host.get_by_role("row", name="Bo")).to_contain_text("Withdrawn")
    confirm(host, "Call it off")
    expect(host.get_by_text("Called off")).to_be_visible()
    from_menu(host, "Tournaments")
    expect(host.get_by_role("region", name="My tournaments").get_by_role("link")).to_have_count(1)
