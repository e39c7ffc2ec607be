"""Organising, entering and following a tournament, on phones."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from axe_playwright_python.sync_playwright import Axe
from google.protobuf.message_factory import GetMessageClass
from playwright.sync_api import expect

from citadels.services.node.maintenance import Maintenance
from tests.postgres import open_database
from tests.services.callers import METHODS
from tests.web.pages import PHONE, button, confirm, from_menu, seat

AT_A_TABLE = re.compile("#/game/")


def abort(server, page):
    async def as_operator(game_id):
        async with open_database(server.database_url) as database:
            await (await Maintenance.of(database)).abort(game_id)

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        thread.submit(asyncio.run, as_operator(page.url)).result()


def calls(channel, tournament_id):
    """Makes a call as a token's player, and names the tournament if its request can."""

    def call(name, token, /, **fields):
        method = METHODS[name]
        request, response = map(GetMessageClass, (method.input_type, method.output_type))
        if "tournament_id" in method.input_type.fields_by_name:
            fields["tournament_id"] = tournament_id
        kind = channel.unary_stream if method.server_streaming else channel.unary_unary
        send = kind(
            f"/{method.containing_service.full_name}/{name}",
            request.SerializeToString,
            response.FromString,
        )
        return send(request(**fields), metadata=[("authorization", f"Bearer {token}")])

    return call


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
    host.get_by_role("link", name="Go to your table", exact=True).click()
    expect(host).not_to_have_url(first)
    expect(friend).to_have_url(host.url)

    expect(stranger.locator(".tournament-progress")).to_have_text("Round 1 of 3")
    stranger.get_by_role("link", name="Standings").click()
    expect(stranger.get_by_text("Round 2 of 3")).to_be_visible()
    stranger.get_by_label("Round", exact=True).select_option("1")
    replay = stranger.get_by_role("link", name="Replay")
    replay.scroll_into_view_if_needed()
    scroll = stranger.evaluate("scrollY")
    assert scroll > 0
    replay.click()
    expect(seat(stranger, "Ada")).to_be_visible()
    stranger.go_back()
    expect(stranger.get_by_label("Round", exact=True)).to_have_value("1")
    stranger.wait_for_function("wanted => scrollY === wanted", arg=scroll)
    replay.click()
    stranger.get_by_role("link", name="Standings").click()
    expect(stranger.get_by_label("Round", exact=True)).to_have_value("1")

    host.goto(link)
    expect(host.get_by_role("link", name="Go to your table", exact=True)).to_be_visible()
    expect(host.get_by_role("row", name="Bo").locator(".points")).to_have_text("1")
    confirm(host, "Remove Bo")
    expect(host.get_by_role("row", name="Bo")).to_contain_text("Removed")
    expect(host.get_by_label("Link to this tournament")).not_to_have_value(link)
    code = host.get_by_label("Link to this tournament").input_value().partition("?")[2]
    expect(host).to_have_url(re.compile(code))
    expect(stranger.get_by_role("heading", name="This tournament cannot be shown")).to_be_visible()
    friend.goto(link)
    expect(friend.get_by_text("vous a retiré de ce tournoi")).to_be_visible()
    from_menu(host, "Tournaments")
    expect(host.get_by_role("region", name="My tournaments").get_by_role("link")).to_have_count(1)


def test_a_league_is_followed_from_its_start_time_to_its_winner(server, tables, visit):
    ada, bo, cy = map(tables.player, ["Ada", "Bo", "Cy"])
    host = visit(token=ada, size=PHONE)
    from_menu(host, "Tournaments")
    button(host, "New tournament").click()
    host.get_by_label("Name of the tournament").fill("League")
    host.get_by_label("Rounds", exact=True).select_option("1")
    host.get_by_label("Time for each move").select_option(label="1 hour")
    host.get_by_label("Break between rounds").select_option(label="1 hour")
    tomorrow = datetime.now() + timedelta(days=2)
    host.get_by_label("Start by itself").fill(f"{tomorrow:%Y-%m-%dT%H:%M}")
    host.get_by_label("End with a final").check()
    button(host, "Create the tournament").click()
    expect(host.get_by_text(f"Starts: {tomorrow:%b} {tomorrow.day}")).to_be_visible()
    call = calls(tables.channel, host.url.rpartition("/")[2])
    for token in bo, cy:
        call("JoinTournament", token)
    confirm(host, "Start now")
    expect(host).to_have_url(AT_A_TABLE)
    for token in bo, cy, ada:
        call("Resign", token, game_id=host.url.rpartition("/")[2])
    progress = host.locator(".tournament-progress")
    expect(progress).to_contain_text("Round 1 of 1 · Points earned: 0 · Forfeit: resigned")
    expect(progress).to_contain_text("Final: ")
    host.get_by_role("link", name="Standings").click()
    expect(host.locator(".finishers li")).to_have_text(
        [re.compile(seat) for seat in (r"1Delphine Bot", r"2Ada.*resigned\+0", "3Cy", "4Bo")]
    )
    assert host.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert Axe().run(host).response["violations"] == []

    made = call("CreateTournament", ada, name="Rude", rounds=1, setup={"seats": 2}).tournament
    call = calls(tables.channel, made.id)
    for name, token in [("Join", ada), ("Join", bo), ("Start", ada)]:
        rounds = call(f"{name}Tournament", token).tournament.rounds
    loser = visit(f"game/{rounds[0].game_ids[0]}", token=bo)
    call("Resign", bo, game_id=rounds[0].game_ids[0])
    expect(loser.get_by_text("The tournament is won by Ada.")).to_be_visible()
    moderator = visit(f"tournament/{made.id}", token=tables.moderator(server.database_url))
    confirm(moderator, "Remove the tournament's name")
    expect(moderator.get_by_role("heading", name="Unnamed tournament")).to_be_visible()


def test_a_rated_table_outlives_its_tournament_and_a_removed_entrant_is_told(server, tables, visit):
    ada, bo, cy = map(tables.player, ["Ada", "Bo", "Cy"])
    rules = {"name": "Cup", "setup": {"seats": 2}, "rated": True, "time_limit": {"seconds": 3600}}
    cup = calls(tables.channel, "")("CreateTournament", ada, **rules).tournament
    call = calls(tables.channel, cup.id)
    for token in ada, bo, cy:
        entered = call("JoinTournament", token).tournament.standings
    call("RemoveEntrant", ada, player_id=entered[-1].player_id)
    page = visit(f"tournament/{cup.id}", token=cy)
    expect(page.get_by_text("has removed you")).to_be_visible()
    expect(button(page, "Join")).to_have_count(0)

    [game_id] = call("StartTournament", ada).tournament.rounds[0].game_ids
    page = visit(f"tournament/{cup.id}", token=bo)
    expect(page.get_by_role("link", name="Go to your table", exact=True)).to_be_visible()
    button(page, "Withdraw").click()
    expect(page.get_by_role("dialog")).to_contain_text("your rating falls")
    button(page, "Back").click()
    call("CancelTournament", ada)
    expect(page.get_by_role("link", name="Table 1")).to_contain_text("Not counted")
    expect(page.get_by_role("link", name="Replay")).to_have_count(0)
    page.get_by_role("link", name="Go to your table", exact=True).click()
    call("Resign", bo, game_id=game_id)
    expect(page.locator(".rating-change")).to_have_text(["Rating 1500 (±0)", "Rating 1386 (−114)"])
    expect(page.locator(".outcome")).to_contain_text("A forfeit earns the others no rating")

    moderator = visit("admin", token=tables.moderator(server.database_url))
    confirm(moderator, "Void")
    expect(button(moderator, "Undo the void")).to_be_visible()
    page.goto(f"{server.http_url}/#/profile")
    expect(page.get_by_text("Voided: not rated")).to_be_visible()
    expect(page.get_by_role("region", name="Head to head")).to_contain_text("Bo placed ahead of")
    button(page, "Play again with Ada").click()
    expect(page).to_have_url(AT_A_TABLE)
    [own] = next(call("WatchPlayer", ada)).games
    assert (own.invited, own.game.rematch_of) == (True, game_id)
