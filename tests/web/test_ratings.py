"""The leaderboard, profiles and the Watch page."""

import grpc
import pytest
from playwright.sync_api import expect

from tests.services.ratings.site import NAMES, ranked_server  # noqa: F401
from tests.web.pages import PHONE, button, from_menu, seat
from tests.web.tables import Tables
from tests.web.test_access import assert_usable


@pytest.fixture
def site(ranked_server):  # noqa: F811
    with grpc.insecure_channel(ranked_server.address) as channel:
        yield Tables(channel), ranked_server.http_url


def follow(scope, name):
    scope.get_by_role("link", name=name, exact=True).click()


def test_the_lobby_leads_to_the_leaderboard_and_on_to_profiles(site, visit):
    page = visit(url=site[1], size=PHONE)
    from_menu(page, "Leaderboard")
    rows = page.locator("tbody tr")
    expect(rows).to_have_count(20)
    button(page, "Show more").dblclick()
    expect(rows).to_have_count(len(NAMES) + 5)
    expect(rows.filter(has_text=NAMES[1]).locator(".tag")).to_have_text("Program")
    expect(rows.locator(".tag", has_text="Bot")).to_have_count(5)
    best = rows.filter(has_text=NAMES[0])
    rating = best.locator("b").inner_text()
    assert_usable(page)

    follow(best, NAMES[0])
    expect(page.get_by_role("heading", level=1)).to_have_text(NAMES[0])
    expect(page.locator(".totals dd").first).to_contain_text(rating)
    expect(page.get_by_role("row", name="King").get_by_role("cell")).to_have_text(
        ["72", "36", "100%"]
    )
    assert len(page.locator(".rating-chart polyline").get_attribute("points").split()) == 1 + 36
    assert_usable(page)

    page.goto(f"{site[1]}/#/profile/nobody")
    expect(page.get_by_text("There is no such player")).to_be_visible()


def test_the_watch_page_waits_for_a_game_and_moves_on_when_it_ends(site, visit):
    tables, url = site
    page = visit(url=url, size=PHONE)
    from_menu(page, "Watch")
    expect(page.get_by_text("No game is live")).to_be_visible()
    first = tables.create(["Ada", "Bo"], setup={"seats": 2})
    expect(seat(page, "Ada")).to_be_visible()
    second = tables.create(["Cy"], {"bots": ["greedy"]}, setup={"seats": 2})

    first.ask("LeaveGame", 1)
    first.ask("LeaveGame", 2)
    expect(page.get_by_text("The next game follows")).to_be_visible()
    expect(page.locator(".scores").get_by_role("link")).to_have_count(2)
    expect(seat(page, "Cy")).to_be_visible()
    assert page.url.endswith("#/watch")

    follow(seat(page, "Cy"), "Cy")
    expect(page.get_by_text("No rated games yet")).to_be_visible()
    expect(page.get_by_role("region", name="Public games").get_by_role("link")).to_have_count(1)
    page.go_back()
    follow(seat(page, "Bot Berta"), "Bot Berta")
    expect(page.locator(".profile > header .tag")).to_have_text("Bot")
    games = page.get_by_role("region", name="Public games").get_by_role("link")
    expect(games).to_have_count(0)
    second.ask("CancelGame", 1)
    page.reload()
    expect(games).to_contain_text(["Cy"])
