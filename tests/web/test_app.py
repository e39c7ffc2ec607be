"""The client as an installed app, and games that are played over days."""

import json
import re

from playwright.sync_api import expect

from tests.web.pages import PHONE, answering, button, dialog, dock, set_hidden
from tests.web.tables import holding

# Stands in for the system's tray, which a browser without a window lacks.
KEEP_NOTICES = """() => {
    self.shown = new Promise((resolve) => {
        registration.showNotification = async (title, options) => resolve({title, ...options});
    });
}"""
PRESS = """async () => {
    WindowClient.prototype.focus = async () => {};
    const notification = {...await shown, close() {}};
    dispatchEvent(Object.assign(new Event("notificationclick"), {notification, waitUntil() {}}));
    return [notification.title, notification.body];
}"""


def test_it_can_be_installed_caches_nothing_and_a_push_opens_its_table(browser, server, tables):
    table = tables.at(holding("king"))
    with browser.new_context(locale="en", device_scale_factor=0.5) as profile:
        page = profile.new_page()
        with profile.expect_event("serviceworker") as started:
            page.goto(server.http_url)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        tools = profile.new_cdp_session(page)
        manifest = tools.send("Page.getAppManifest")
        assert (manifest["url"], manifest["errors"]) == (f"{page.url}manifest.webmanifest", [])
        for icon in json.loads(manifest["data"])["icons"]:
            assert page.request.get(page.url + icon["src"]).headers["content-type"] == "image/png"

        started.value.evaluate(KEEP_NOTICES)
        notice = {"title": "Your move", "body": "<b>Ada", "tag": table.id, "url": f"#/{table.path}"}
        tools.send("ServiceWorker.enable")
        push = {"origin": server.http_url, "registrationId": "0", "data": json.dumps(notice)}
        tools.send("ServiceWorker.deliverPushMessage", push)
        assert started.value.evaluate(PRESS) == ["Your move", "<b>Ada"]
        expect(dock(page)).to_contain_text("Waiting for Ada")
        assert page.evaluate("caches.keys()") == []


def test_a_page_that_wakes_to_another_release_loads_it(server, visit):
    page = visit("cards")
    page.get_by_label("Search the cards").fill("king")
    set_hidden(page, True)
    with page.expect_response(f"{server.http_url}/"):
        set_hidden(page, False)
    page.get_by_label("Search the cards").press_sequentially("'s")
    expect(page.get_by_label("Search the cards")).to_have_value("king's")

    newer = "<script src='assets/newer.js'></script>"
    page.route(f"{server.http_url}/", lambda route: route.fulfill(body=newer), times=1)
    set_hidden(page, True)
    set_hidden(page, False)
    expect(page.get_by_label("Search the cards")).to_have_value("")


def test_a_player_who_comes_back_catches_up_and_goes_from_game_to_game(tables, visit):
    first = tables.at(holding("thief"), holding("king", gold=1, hand=["temple"]))
    first.play("take_gold", "end", "take_gold", "build temple", "end")
    while (prompt := first.update(1).view.prompt).seat != 1:
        first.play(first.update(prompt.seat).view.prompt.offers[0].notation)
    second = tables.create_as(first.tokens[:2], setup={"seats": 2, "crown": 1})
    page = visit(first.path, first.tokens[0], size=PHONE)
    button(page, "Since your last move").click()
    expect(dialog(page)).to_contain_text("Bo builds a Temple")
    expect(dialog(page)).not_to_contain_text("Ada takes 2 gold")
    button(dialog(page), "Close").click()

    with answering(page):
        dock(page).locator("[data-verb=pick]").first.click()
    page.get_by_role("link", name="Next game (1)").click()
    expect(page).to_have_url(re.compile(second.id))
    expect(dock(page)).to_contain_text("Your move")
    expect(button(page, "Since your last move")).to_have_count(0)


def test_a_new_table_is_live_or_a_move_a_day(tables, visit):
    page = visit(token=tables.player("Ada"), size=PHONE)
    button(page, "Create a table").click()
    expect(page.get_by_role("radio", name="Live")).to_be_checked()
    page.get_by_role("radio", name="A move a day").check()
    button(page, "Create the table").click()
    expect(page.locator(".waiting")).to_contain_text("1 day a move")


def test_a_slow_game_starts_while_its_host_is_away_and_offers_notices(tables, visit):
    host = visit(token=tables.player("Ada"), size=PHONE)
    button(host, "Create a table").click()
    host.get_by_role("radio", name="A move a day").check()
    host.get_by_label("Seats").select_option("2")
    button(host, "Create the table").click()
    expect(host.locator(".waiting")).to_contain_text("The game starts once every seat is taken")
    expect(host.get_by_role("link", name="Notices")).to_be_in_viewport()
    with host.expect_response(re.compile("SetCrown")):
        host.get_by_label("Crown").select_option(label="Ada")

    friend = visit(host.url, tables.player("Bo"), size=PHONE)
    button(friend, "Take a seat").click()
    expect(dock(friend)).to_contain_text("Waiting for Ada")
    friend.get_by_role("link", name="Notices").click()
    expect(friend.get_by_role("region", name="Notices")).to_be_in_viewport()
