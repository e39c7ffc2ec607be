"""What the screen says is true, and in a player's words."""

from playwright.sync_api import expect

from citadels.v1.review_pb2 import GetHintResponse
from tests.web.pages import PHONE, answering, button, dialog, dock, open_prompt
from tests.web.tables import holding


def test_a_card_that_cannot_be_built_says_why(tables, visit):
    table = tables.at(holding("king", city=["temple"], hand=["palace", "temple"]))
    table.play("take_gold")
    _, page = open_prompt(visit, table, size=PHONE)
    for card, why in [("Palace", "A Palace costs 5 gold and you have 2."), ("Temple", "already")]:
        button(dock(page), card).click()
        expect(dialog(page)).to_contain_text(why)
        button(dialog(page), "Close").click()


def test_the_navigator_is_not_told_to_build(tables, visit):
    cast = ["assassin", "thief", "magician", "king", "bishop", "merchant", "navigator", "warlord"]
    table = tables.at(holding("navigator", hand=["temple"]), cast=cast)
    table.play("take_gold")
    _, page = open_prompt(visit, table, guided=True)
    button(dock(page), "Temple").click()
    expect(dialog(page)).to_contain_text("The Navigator cannot build.")
    expect(page.get_by_text("Now you may build")).to_have_count(0)


def test_a_hint_that_gives_up_a_district_asks_first(tables, visit):
    king = holding("king", city=["framework"], hand=["palace"])
    table = tables.create(["Ada"], {"bots": ["greedy"] * 3}, position={"seats": [king, {}, {}, {}]})
    table.play("take_gold")
    offer = next(one for one in table.update(1).view.prompt.offers if one.move.other_district)
    hint = GetHintResponse(best={"move": offer.move, "label": offer.label}).SerializeToString()
    _, page = open_prompt(visit, table)
    page.route("**/GetHint", lambda ask: ask.fulfill(body=hint, content_type="application/proto"))
    button(page, "Hint").click()
    button(page, "Play it").click()
    expect(dialog(page).get_by_role("list", name="You lose")).to_contain_text("Framework")
    assert table.update(1).action.notation == "take_gold"
    with answering(page):
        button(dialog(page), "Confirm").click()
    assert table.update(1).action.notation == offer.notation


def test_at_two_seats_the_theater_says_whose_characters_it_lists(tables, visit):
    table = tables.create(["Ada", "Bo"], position={"seats": [{"city": ["theater"]}, {}]})
    while (prompt := table.update(1).view.prompt).kind != "theater":
        table.play(table.update(prompt.seat).view.prompt.offers[0].notation)
    _, page = open_prompt(visit, table, size=PHONE)
    button(dock(page), "Swap characters").click()
    expect(dialog(page)).to_contain_text("Which of your own characters do you give Bo?")


def test_the_search_ignores_the_kind_of_apostrophe(visit):
    page = visit("cards")
    for typed in "thieves' den", "thieves\N{RIGHT SINGLE QUOTATION MARK} den":
        page.get_by_label("Search the cards").fill(typed)
        expect(page.locator(".gallery .name")).to_have_text(["Thieves' Den"])


def test_with_no_live_game_watch_offers_bots_and_replays(finished, visit):
    page = visit("cards")
    page.route("**/GetBestGame", lambda ask: ask.fulfill(body="", content_type="application/proto"))
    page.get_by_role("link", name="Watch", exact=True).click()
    expect(button(page, "Play against bots")).to_be_visible()
    page.get_by_role("region", name="Recent replays").get_by_role("link").first.click()
    expect(page.get_by_role("slider")).to_be_visible()
