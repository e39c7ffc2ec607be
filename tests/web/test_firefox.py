"""The main path, in a second browser engine."""

from tests.programs import require
from tests.web.firefox import firefox_tab
from tests.web.tables import holding

OFFER = ".dock .offer"


def test_a_newcomer_plays_and_a_game_is_won_and_replayed(server, tables, tmp_path):
    with firefox_tab(require("firefox-esr"), tmp_path) as tab:
        tab.open(server.http_url)
        tab.click("form input")
        tab.type("Fox")
        tab.click("button", "Play against bots")
        tab.click("button", "Skip the guide")
        tab.click(OFFER, "Pick the")
        tab.find(".log li", "Fox picks the")
        tab.reload()
        tab.find(".seat h2", "Fox")

        city = ["framework", "temple", "manor", "docks", "prison", "market"]
        table = tables.at(holding("architect", city=city, hand=["palace", "tavern"]))
        tab.evaluate(f"() => localStorage.setItem('citadels.token', '{table.tokens[0]}')")
        tab.open(f"{server.http_url}/?again#/{table.path}")
        tab.click(OFFER, "Take 2 gold")
        tab.click(OFFER, "Build a Palace by destroying")
        tab.click("dialog button", "Confirm")
        tab.click(OFFER, "Build a Tavern")
        tab.find(".last-round")
        tab.click(OFFER, "End the turn")
        tab.find("h2", "Victory for Ada")
        assert tab.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
        tab.click("a", "Replay")
        tab.find("input[type=range]")
        assert tab.script_errors == []
    assert list(table.update().game.winners) == [1]
