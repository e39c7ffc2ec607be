"""Choosing notices on the player's page, and the links in e-mails."""

import json
import re

import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect

from tests.postgres import free_port, fresh_database, sql
from tests.servers import serving
from tests.services.callers import WebCaller
from tests.services.notices.receivers import Browser, MailServer, link_in
from tests.web.pages import PHONE, button

# A browser's own subscription would be made at its maker's push service, so this stands in for it.
SUBSCRIBE = """({endpoint, ...keys}) => {
    Notification.requestPermission = async () => window.permission;
    PushManager.prototype.subscribe = async ({applicationServerKey}) => {
        window.serverKey = applicationServerKey;
        const subscription = {endpoint, toJSON: () => ({endpoint, keys})};
        PushManager.prototype.getSubscription = async () => subscription;
        return subscription;
    };
}"""


@pytest.fixture
def site(postgres_url, migrated_template):
    """A server whose mail and pushes go to a port of this test's own, and that mail."""
    inbox = MailServer()
    smtp = Controller(inbox, "127.0.0.1", free_port(), ready_timeout=60)
    smtp.start()
    own = f"127.0.0.1:{smtp.port}"
    with (
        fresh_database(postgres_url, migrated_template) as url,
        serving(url, "--smtp-url", f"smtp://{own}", "--push-hosts", f"http://{own}") as server,
    ):
        yield server, inbox.mail, Browser(f"http://{own}/device").keys
    smtp.stop()


def follow(page, mail, count):
    while len(mail) < count:
        page.wait_for_timeout(50)
    page.goto(link_in(mail[count - 1]))


def test_a_player_subscribes_chooses_confirms_an_address_and_resets_a_password(site, visit):
    server, mail, keys = site
    made = WebCaller(server.http_url).post(
        "/citadels.v1.LobbyService/CreatePlayer", b'{"name": "Ada"}', "application/json"
    )
    page = visit("player/notices", json.load(made)["token"], url=server.http_url, size=PHONE)
    notices = page.get_by_role("region", name="Notices")
    page.evaluate(SUBSCRIBE, keys)
    button(notices, "Notify me on this device").click()
    expect(page.get_by_text("This browser blocks notices")).to_be_visible()
    page.evaluate("window.permission = 'granted'")
    button(notices, "Notify me on this device").click()
    expect(notices.get_by_role("listitem")).to_have_text(re.compile("This device"))
    assert len(page.evaluate("serverKey")) == 87
    with page.expect_response("**/ChooseNotices"):
        notices.get_by_label("A game’s end").uncheck()
    assert sql(server.database_url, "SELECT kind FROM unwanted_notices") == [("end",)]

    notices.get_by_label("E-mail address").fill("ada@site.test")
    button(notices, "Send me a link").click()
    expect(notices).to_contain_text("Open the link")
    follow(page, mail, 1)
    button(page, "Confirm my address").click()
    expect(page.get_by_text("Your address is confirmed.")).to_be_visible()

    page.goto(f"{server.http_url}/#/player")
    expect(notices.get_by_label("Send notices to this address")).to_be_checked()
    form = page.get_by_role("form", name="Create an account")
    form.get_by_label("Username").fill("ada")
    form.get_by_label("Password", exact=True).fill("correct horse")
    button(form, "Create an account").click()
    button(page, "Sign out").click()
    expect(page).to_have_url(f"{server.http_url}/#/")
    assert sql(server.database_url, "TABLE push_devices") == []

    page.goto(f"{server.http_url}/#/player")
    page.get_by_role("link", name="Forgot your password?").click()
    page.get_by_label("Username or e-mail address").fill("ada")
    button(page, "Send me a link").click()
    expect(page.get_by_text("a link is on its way")).to_be_visible()
    follow(page, mail, 2)
    page.get_by_label("New password").fill("battery staple")
    button(page, "Choose a new password").click()
    expect(page.get_by_text("You are signed in with your new password")).to_be_visible()


def test_on_plain_http_the_page_says_why_there_is_no_push_and_offers_no_e_mail(tables, visit):
    page = visit("cards", tables.player("Ada"))
    page.evaluate("delete window.PushManager")
    page.evaluate("() => { Object.defineProperty(window, 'isSecureContext', {value: false}) }")
    page.evaluate("location.hash = '#/player'")
    notices = page.get_by_role("region", name="Notices")
    expect(notices).to_contain_text("only from sites with HTTPS")
    expect(notices.get_by_role("button")).to_have_count(0)
