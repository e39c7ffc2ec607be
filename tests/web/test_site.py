"""A club's own site: its pages, joining it, and keeping order in it."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.postgres import fresh_database, sql
from tests.servers import CITADELS, serving
from tests.web.pages import PHONE, button, confirm
from tests.web.test_accounts import SECRET, fill

NAME = "The Tuesday Evening Society of Citadel Builders"


@pytest.fixture(scope="module")
def server(postgres_url, migrated_template, tmp_path_factory):
    pages = tmp_path_factory.mktemp("pages")
    (pages / "contact.md").write_text("# Write to us\n<b>Ask</b> Jo")
    (pages / "notice.md").write_text("No games on **Monday**")
    flags = "--members-only", "--site-name", NAME, "--site-pages", pages
    with fresh_database(postgres_url, migrated_template) as url, serving(url, *flags) as running:
        yield running


def join(page, name):
    fill(page, "Create an account", {"Your name": name, "Username": name, "Password": SECRET})
    expect(button(page, "Play against bots")).to_be_visible()


def test_a_club_invites_warns_and_bans_and_its_members_block(server, visit):
    invite = [*CITADELS, "admin", "invite", "--database-url", server.database_url]
    code = subprocess.check_output(invite, text=True).strip()
    jo = visit(f"player?invite={code}")
    join(jo, "Jo")
    sql(server.database_url, "UPDATE players SET moderator = true")
    jo.goto(f"{server.http_url}/#/admin")
    button(jo, "Create an invitation").click()
    link = jo.get_by_role("region", name="Invitations to the site").locator("input[readonly]")

    bo = visit("leaderboard", size=PHONE)
    expect(bo.get_by_text("This site is for members")).to_be_visible()
    expect(bo).to_have_title(NAME)
    assert bo.request.get(f"{server.http_url}/manifest.webmanifest").json()["name"] == NAME
    assert bo.evaluate("document.documentElement.scrollWidth <= innerWidth")
    bo.get_by_role("form", name="Sign in").get_by_role("link", name="Write to us").click()
    expect(bo.get_by_role("article")).to_have_text("<b>Ask</b> Jo")
    expect(bo.get_by_label("Notice")).to_contain_text("No games on Monday")
    bo.get_by_role("link", name="Privacy").click()
    bo.goto(f"{server.http_url}/#/leaderboard")
    bo.get_by_label("Invitation code or link").fill(link.input_value())
    fill(bo, "Create an account", {"Your name": "Bo", "Username": "Bo", "Password": SECRET})
    expect(bo.get_by_role("heading", name="Leaderboard")).to_be_visible()
    bo.get_by_role("link", name=NAME).click()
    button(bo, "Play against bots").click()
    expect(bo.get_by_role("heading", name="Round 1", exact=True)).to_be_visible()

    [(bo_id,)] = sql(server.database_url, "SELECT id FROM players WHERE name = 'Bo'")
    jo.goto(f"{server.http_url}/#/profile/{bo_id}")
    confirm(jo, "Block")
    expect(button(jo, "Unblock Bo")).to_be_visible()
    jo.goto(f"{server.http_url}/#/admin/{bo_id}")
    jo.get_by_label("Warning that the player will read").fill("Mind your words")
    button(jo, "Warn").click()
    warning = bo.locator(".bulletin", has_text="Mind your words")
    expect(warning).to_be_visible()
    warning.get_by_role("button").click()
    expect(warning).to_have_count(0)
    jo.get_by_label("Length of a mute or ban").select_option(label="1 day")
    confirm(jo, "Ban")
    expect(bo.get_by_text("It ends on")).to_be_visible()


def test_the_installed_app_has_the_site_s_name(server, visit):
    manifest = visit().request.get(f"{server.http_url}/manifest.webmanifest")
    assert (manifest.json()["name"], manifest.json()["display"]) == (NAME, "standalone")
