"""Reviews, hints and live chances."""

import re

import pytest
from playwright.sync_api import expect

from citadels.v1.game_pb2 import WatchGameRequest
from tests.services.endings import LAST_ROUND
from tests.web.pages import PHONE, answering, button, chronicle, dialog, dock, seat
from tests.web.tables import holding


def last_round(tables):
    """Ada moves first, and wins if she builds her Palace."""
    return tables.create(["Ada"], {"bots": ["greedy"] * 3}, position=LAST_ROUND)


def chances(page):
    return page.get_by_role("list", name="Chances of winning").get_by_role("listitem")


@pytest.fixture(scope="module")
def thrown_away(tables):
    table = last_round(tables)
    table.play("take_gold", "end")
    for _ in table.games.WatchGame(WatchGameRequest(game_id=table.id)):
        pass
    return table


def test_a_review_leads_to_the_mistake_and_to_another_try(thrown_away, visit):
    page = visit(thrown_away.path, thrown_away.tokens[0], size=PHONE)
    page.get_by_role("link", name="Review the game").click()
    review = page.get_by_role("region", name="Review")
    expect(review).to_have_attribute("aria-busy", "false")
    expect(review).to_contain_text("Mistakes: 1")
    expect(review.get_by_role("heading", name="Ada: 50% accuracy")).to_be_in_viewport()
    costliest = review.get_by_role("list", name="Costliest moves")
    button(costliest, "End").click()
    verdict = review.get_by_role("status")
    expect(verdict).to_contain_text(
        re.compile("Mistake Here Ada chose “End.*Better: “(Build|Take)")
    )
    expect(verdict).to_contain_text("the city is completed first, for 4 points")
    button(verdict, "Play on from here").click(trial=True)  # nothing covers it
    expect(verdict).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowRight")
    expect(verdict).to_contain_text("Turning point")
    page.get_by_role("slider").press("End")
    expect(chances(page)).to_have_text([re.compile(f" {each}%$") for each in (0, 100, 0, 0)])

    review.locator(".ring").click(force=True)
    expect(verdict).to_contain_text("Mistake")
    button(review, "Next key moment").press("Enter")
    button(costliest, "Play on from here").click()
    dialog(page).get_by_label("Bots' level").select_option("easy")
    button(dialog(page), "Create the table").click()
    expect(button(dock(page), "Build a Palace")).to_be_visible()
    expect(chronicle(page)).to_contain_text("Ada takes 2 gold")
    expect(seat(page, "Ada").get_by_label("Gold: 5")).to_be_visible()
    expect(page.get_by_role("img", name="Easy bot")).to_have_count(3)


def test_a_review_outlasts_an_outage_and_a_reload(thrown_away, visit):
    page = visit(f"replay/{thrown_away.id}")
    page.route("**/ReviewGame", lambda route: route.abort())
    button(page, "Review").click()
    expect(page.get_by_role("progressbar", name="Reviewing")).to_be_visible()
    expect(page.get_by_text("The server is not answering")).to_be_visible()
    page.unroute_all()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page).to_have_url(re.compile("review=1"))
    page.reload()
    page.get_by_label("Whose mistakes").select_option(label="Ada")
    page.get_by_text("Mistakes: 1").click()
    button(page.get_by_role("list", name="Key moments"), "Mistake Ada").click()
    expect(page.get_by_text("Here Ada chose “End")).to_be_visible()
    page.get_by_role("slider").press("End")
    expect(chronicle(page).get_by_role("listitem").last).to_be_in_viewport()
    expect(button(page, "Download")).to_be_in_viewport()


def test_a_running_game_has_no_review(tables, visit):
    table = last_round(tables)
    page = visit(f"replay/{table.id}?view=spectator&review=1")
    expect(page.get_by_role("alert")).to_contain_text("ended")
    button(page, "Review").click()
    expect(page.get_by_role("figure")).to_contain_text("Points")
    expect(button(page, "Review")).to_have_count(0)


def test_a_hint_is_played_and_goes_with_its_prompt(tables, visit):
    table = last_round(tables)
    table.play("take_gold")
    page = visit(table.path, table.tokens[0], size=PHONE)
    button(dock(page), "Hint").click()
    hint = page.get_by_role("complementary", name="Hint")
    expect(hint).to_contain_text(
        re.compile("The expert would choose “(Build|Take).*”. .*(first|points)")
    )
    with answering(page):
        button(hint, "Play it").click()
    expect(hint).to_have_count(0)
    ada = table.update().view.seats[0]
    assert (ada.gold, ada.city_count) in [(0, 7), (7, 6)]


def test_a_hint_is_in_view_above_a_tall_dock_on_the_smallest_phone(tables, visit):
    seats = [holding("magician", hand=["temple", "manor"]), {}, {}, {}]
    table = tables.create(["Ada"], {"bots": ["greedy"] * 3}, position={"seats": seats})
    table.play("take_gold")
    page = visit(table.path, table.tokens[0], size={"width": 320, "height": 568})
    button(dock(page), "Hint").click()
    expect(page.get_by_role("complementary", name="Hint")).to_be_in_viewport(ratio=0.95)


def test_among_people_there_is_no_hint_and_only_a_spectator_may_ask_for_chances(tables, visit):
    table = tables.at(*LAST_ROUND["seats"])
    player, spectator = visit(table.path, table.tokens[0]), visit(table.path)
    expect(player.locator(".my-move")).to_be_visible()
    expect(button(player, "Hint")).to_have_count(0)
    expect(player.get_by_label("Live chances")).to_have_count(0)

    expect(spectator.get_by_label("Live chances")).not_to_be_checked()
    expect(chances(spectator)).to_have_count(0)
    spectator.get_by_label("Live chances").check()
    ada = chances(spectator).first
    expect(ada).to_contain_text("%")
    table.play("take_gold", "build palace")
    expect(ada).to_have_text(re.compile(r" (9\d|100)%$"))
