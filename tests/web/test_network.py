"""The screen tells the truth about the network."""

import asyncio
import base64
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import grpc
import pytest
from google.rpc.error_details_pb2 import RetryInfo
from playwright.sync_api import expect

from citadels.v1 import lobby_pb2
from tests.relay import Relay
from tests.replicas import back_up, restore
from tests.servers import serving
from tests.web.pages import (
    answering,
    button,
    chronicle,
    confirm,
    dialog,
    dock,
    open_prompt,
    seat,
    set_hidden,
)
from tests.web.tables import Tables, holding

KING = holding("king", hand=["temple"])
TEN_MINUTES = {"time_limit": {"seconds": 600}}
OFFLINE = "The server is not answering"


@pytest.fixture
def relay(server):
    """A relay before the HTTP port, in a thread of its own."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    with ExitStack() as stack:
        stack.callback(loop.close)
        stack.callback(thread.join)
        stack.callback(loop.call_soon_threadsafe, loop.stop)
        relay = Relay(f"127.0.0.1:{server.http_port}")
        yield asyncio.run_coroutine_threadsafe(relay.__aenter__(), loop).result()
        asyncio.run_coroutine_threadsafe(relay.__aexit__(), loop).result()


def test_silent_connections_are_noticed_and_replaced(relay, tables, visit):
    table = tables.at(KING, options=TEN_MINUTES)
    _, page = open_prompt(visit, table, url=f"http://{relay.address}")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d:\d\d"))
    expect(chronicle(page)).to_contain_text("Ada is the King")  # so the game's stream is open
    relay.silent = True  # otherwise the page could reconnect before we look
    relay.freeze()
    expect(page.get_by_text(OFFLINE)).to_be_visible()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d:\d\d\?"))
    button(page, "Take 2 gold").click()
    relay.silent = False
    # The browser has up to six connections, and each has to be found dead.
    expect(chronicle(page).get_by_text("Ada takes 2 gold")).to_have_count(1, timeout=60_000)
    expect(page.get_by_text(OFFLINE)).to_be_hidden()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d:\d\d$"))


def test_a_tab_that_slept_shows_what_happened_meanwhile_and_plays_on(tables, visit):
    table = tables.at(holding("thief"), KING, options=TEN_MINUTES)
    page = visit(table.path, table.tokens[1])
    expect(chronicle(page)).to_contain_text("Ada is the Thief")
    tools = page.context.new_cdp_session(page)
    set_hidden(page, True)
    tools.send("Page.setWebLifecycleState", {"state": "frozen"})
    table.play("rob king", "take_gold", "end")
    tools.send("Page.setWebLifecycleState", {"state": "active"})
    set_hidden(page, False)
    expect(page.get_by_role("region", name="What happened to you")).to_contain_text("Ada will rob")
    with answering(page):
        button(page, "Take 2 gold").click()
    expect(chronicle(page).get_by_text("Ada takes 2 gold")).to_have_count(1)


def test_offline_the_page_says_so_and_back_takes_a_confirmation_back(tables, visit):
    table = tables.at(KING, options=TEN_MINUTES)
    _, page = open_prompt(visit, table)
    expect(page).to_have_title(re.compile("Your move"))
    button(page, "Table").click()
    page.context.set_offline(True)
    try:
        confirm(page, "Leave my seat")
        expect(dialog(page)).to_contain_text("This device is offline. Your clock may still be")
        button(dialog(page), "Back").click()
    finally:
        page.context.set_offline(False)
    button(dialog(page), "Close").click()
    # A call that still waited would keep this on show until it had been sent.
    expect(page.locator(".offline")).to_have_count(0)
    assert table.update().game.seats[0].bot == ""


def test_a_queued_move_is_shown_and_outlives_a_reload(tables, visit):
    table = tables.at(KING, deck=["docks", "manor"])
    _, page = open_prompt(visit, table)
    page.route("**/MakeMove", lambda route: route.abort())
    button(page, "Take 2 gold").click()
    for _ in range(2):
        expect(dock(page)).to_contain_text("Waiting to be sent: Take 2 gold")
        expect(button(page, "Draw 2 cards")).to_be_disabled()
        page.reload()
    page.unroute("**/MakeMove")
    expect(chronicle(page).get_by_text("Ada takes 2 gold")).to_have_count(1)
    expect(button(page, "Build a Temple")).to_be_enabled()


def test_a_move_that_came_too_late_is_named_in_an_error_that_stays_on_its_page(tables, visit):
    table = tables.at(KING, deck=["docks", "manor"])
    _, page = open_prompt(visit, table, locale="fr-CA")
    page.route("**/MakeMove", lambda route: route.abort())
    with page.expect_event("requestfailed", lambda one: one.url.endswith("MakeMove")) as sent:
        page.locator("[data-verb=take_gold]").click()
    assert sent.value.headers["accept-language"] == "fr"
    table.play("draw")
    page.unroute("**/MakeMove")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"coup «\sPrendre.*pas été"))
    expect(page.get_by_role("alert")).not_to_contain_text("answered")
    page.get_by_role("link", name="Citadels").click()
    expect(page.locator(".board")).to_have_count(0)
    assert page.get_by_role("alert").count() == 0


def refuse_once(page, seconds):
    """Has the next move refused with a delay, as by a busy server. Returns when each was sent."""
    times = []
    delay = RetryInfo(retry_delay={"seconds": seconds}).SerializeToString()
    detail = {"type": "google.rpc.RetryInfo", "value": base64.b64encode(delay).decode()}
    refusal = {"code": "resource_exhausted", "message": "Too quick.", "details": [detail]}

    def answer(route):
        times.append(time.monotonic())
        if len(times) > 1:
            return route.continue_()
        return route.fulfill(status=429, json=refusal, headers={"citadels-reason": "RATE_LIMITED"})

    page.route("**/MakeMove", answer)
    return times


def test_a_short_retry_delay_is_obeyed_and_a_long_one_is_an_error_that_leaves(tables, visit):
    _, page = open_prompt(visit, tables.at(KING))
    times = refuse_once(page, 1)
    with answering(page):
        button(page, "Take 2 gold").click()
    assert times[1] - times[0] >= 1

    times = refuse_once(page, 60)
    button(page, "Build a Temple").click()
    expect(page.get_by_role("alert")).to_contain_text("Too quick.")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert len(times) == 1


def test_the_clock_is_the_server_s_on_a_device_whose_own_is_wrong(tables, visit):
    table = tables.at(KING, options=TEN_MINUTES)
    page = visit("cards", table.tokens[0])
    page.evaluate("""() => {
        const now = Date.now;
        Date.now = () => now() + 3600_000;
        window.shown = new Set();
        new MutationObserver(() => shown.add(document.querySelector("[role=timer]")?.textContent))
            .observe(document.body, {subtree: true, childList: true, characterData: true});
    }""")
    page.evaluate("path => { location.hash = '#/' + path }", table.path)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"10:00|[89]:\d\d"))
    assert "0:00" not in page.evaluate("[...shown]")


def test_a_new_name_replaces_the_old_one_at_the_table_and_in_the_log(tables, visit):
    table = tables.at(KING)
    page = visit(table.path, table.tokens[1])
    log = chronicle(page)
    expect(log).to_contain_text("Ada is the King")
    ada = [("authorization", f"Bearer {table.tokens[0]}")]
    tables.lobby.RenamePlayer(lobby_pb2.RenamePlayerRequest(name="Zoe"), metadata=ada)
    expect(seat(page, "Zoe")).to_be_visible()
    expect(log).to_contain_text("Zoe is the King")
    expect(page.locator("main")).not_to_contain_text("Ada")
    tables.lobby.ErasePlayer(lobby_pb2.ErasePlayerRequest(), metadata=ada)
    expect(page.locator("main")).not_to_contain_text("Zoe")
    expect(log).to_contain_text("is the King")


def test_a_table_starts_again_from_what_a_restored_server_has(database_url, visit, tmp_path):
    with (
        serving(database_url) as node,
        grpc.insecure_channel(node.address) as channel,
        ThreadPoolExecutor() as aside,  # Playwright has this thread's event loop
    ):
        table = Tables(channel).at(KING, deck=["docks", "manor"])
        aside.submit(asyncio.run, back_up(database_url, tmp_path / "dump")).result()
        table.play("draw")
        _, page = open_prompt(visit, table, url=node.http_url)
        log = chronicle(page)
        expect(log).to_contain_text("Ada draws")

        # The page comes back only once another move has taken the lost one's revision.
        page.route("**/GetGame", lambda route: route.abort())
        aside.submit(asyncio.run, restore(database_url, tmp_path / "dump")).result()
        expect(page.get_by_text(OFFLINE)).to_be_visible()
        page.wait_for_event("requestfailed", lambda request: request.url.endswith("GetGame"))
        while table.update().view.prompt.kind != "turn":
            time.sleep(0.1)
        table.play("take_gold")
        page.unroute("**/GetGame")
        expect(log).to_contain_text("Ada takes 2 gold")
        expect(log).not_to_contain_text("Ada draws")
        expect(button(page, "Build a Temple")).to_be_enabled()
