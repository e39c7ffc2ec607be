"""What happens to a player is in view, on a phone too."""

import pytest
from playwright.sync_api import expect

from tests.web.pages import (
    PHONE,
    answering,
    button,
    chronicle,
    confirm,
    dialog,
    dock,
    open_prompt,
    seat,
)
from tests.web.tables import NAMES, holding

HAND = ["temple", "castle", "manor", "palace", "docks", "market", "prison", "church"]
KING = holding("king", gold=3, hand=["temple"])


def news(page):
    return page.get_by_role("region", name="What happened to you")


def test_drawn_cards_come_into_view_under_their_heading(tables, visit):
    table = tables.at(holding("king", hand=HAND), deck=["tavern", "harbor"])
    _, page = open_prompt(visit, table, size=PHONE)
    dock(page).get_by_role("list", name="This round").scroll_into_view_if_needed()
    with answering(page):
        button(page, "Draw 2 cards").click()
    for shown in (
        page.get_by_role("heading", name="To choose from"),
        page.get_by_role("heading", name="Hand", exact=True),
        button(page, "Keep the Tavern"),
        button(page, "Keep the Harbor"),
    ):
        expect(shown).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize(
    ("rival", "moves", "sentence"),
    [
        ("assassin", ["kill king"], "the King. That is your character: you lose its turn"),
        ("thief", ["rob king", "take_gold", "end"], "Ada robs Bo of 3 gold."),
        ("magician", ["swap_hands 2"], "Ada gets a Temple from Bo."),
        ("spy", ["spy 2 trade"], "Ada searches Bo's hand"),
    ],
    ids=["killed", "robbed", "swapped", "searched"],
)
def test_a_victim_is_told_above_the_dock(rival, moves, sentence, tables, visit):
    table = tables.at(holding(rival), KING, holding("warlord"))
    page = visit(table.path, table.tokens[1], size=PHONE)
    expect(chronicle(page)).to_contain_text("Ada is the")
    expect(news(page)).to_have_count(0)
    table.play(*moves)
    expect(news(page).get_by_text(sentence)).to_be_in_viewport(ratio=0.9)
    button(news(page), "Dismiss").click()
    expect(news(page)).to_have_count(0)


def test_the_spy_sees_what_was_found_until_the_next_move(tables, visit):
    table = tables.at(holding("spy"), KING)
    table.play("spy 2 trade")
    _, page = open_prompt(visit, table, size=PHONE)
    expect(news(page)).to_contain_text("It holds a Temple")
    table.play("take_gold")
    expect(news(page)).to_have_count(0)


def test_time_outs_are_counted_up_to_the_loss_of_the_seat(tables, visit):
    table = tables.at(holding("thief"), KING, options={"time_limit": {"seconds": 1}})
    page = visit(table.path, table.tokens[0], size=PHONE)
    expect(button(page, "Take my seat back")).to_be_visible()
    expect(news(page)).to_contain_text("Times in a row: 3. At 3, it takes your seat.")


def test_neither_a_dialog_nor_a_folded_dock_hides_what_is_urgent(tables, visit):
    table = tables.at(holding("thief"), KING, options={"time_limit": {"seconds": 600}})
    page = visit(table.path, table.tokens[1], size=PHONE)
    button(page, "Hide the cards").click()
    button(page, "Table").click()
    expect(dialog(page)).to_contain_text("After 3 times in a row it takes your seat")
    confirm(page, "Leave my seat")
    expect(button(page, "Take my seat back")).to_be_in_viewport()

    _, page = open_prompt(visit, table, size=PHONE)
    button(page, "Rob…").click()
    expect(dialog(page).get_by_role("timer")).to_be_in_viewport()


def test_a_spectator_is_told_so_and_reads_every_name_in_the_last_round(tables, visit):
    city = ["temple", "castle", "manor", "market", "docks", "trading_post"]
    rivals = [{"city": [name]} for name in ["haunted_quarter", "observatory", *HAND[:5]]]
    table = tables.at(holding("king", gold=1, hand=["tavern"], city=city), *rivals)
    table.play("take_gold", "build tavern")
    page = visit(table.path)
    for size in (page.viewport_size, PHONE):
        page.set_viewport_size(size)
        expect(dock(page).get_by_text("You are watching")).to_be_in_viewport()
        expect(dock(page).get_by_text("Last round", exact=True)).to_be_in_viewport()
        names = page.locator(".city .name, .role strong").filter(visible=True)
        expect(names).to_have_count(7 + 7 + 9)
        cut = "names => names.filter(n => n.scrollWidth > n.clientWidth).map(n => n.textContent)"
        assert names.evaluate_all(cut) == []


def test_a_seat_with_every_mark_keeps_its_name_and_purse_on_a_phone(tables, visit):
    city = ["manor", "temple", "market", "prison", "library", "docks"]
    table = tables.at(holding("king", gold=20, hand=["palace"], city=city), holding("bishop"))
    table.play("take_gold", "build palace")
    ada = seat(visit(table.path, table.tokens[0], size=PHONE), "Ada")
    expect(ada).to_contain_text("Complete")
    assert ada.get_by_role("heading").evaluate("name => name.scrollWidth <= name.clientWidth")
    expect(ada.locator(".purse")).to_be_in_viewport(ratio=0.99)


def test_the_one_card_that_can_be_built_comes_into_view(tables, visit):
    table = tables.at(holding("king", hand=[*HAND[1:], "cathedral", "tavern"], city=HAND[4:]))
    _, page = open_prompt(visit, table, size=PHONE)
    with answering(page):
        button(page, "Take 2 gold").click()
    expect(dock(page).locator("[data-verb=build]")).to_be_in_viewport(ratio=0.9)


def test_a_game_opens_at_its_top_and_notes_leave_the_board_in_view(tables, visit):
    seats = [holding("thief"), holding("king", gold=3, hand=HAND), {}, {}]
    table = tables.create(NAMES[:4], {"start_when_full": False}, position={"seats": seats})
    page = visit(table.path, table.tokens[1], size={"width": 320, "height": 568}, guided=True)
    page.get_by_label("Message").scroll_into_view_if_needed()
    table.ask("StartGame", 1)
    table.play("rob king", "take_gold", "end")
    expect(news(page)).to_contain_text("Ada robs Bo")
    expect(page.locator(".tip")).to_be_attached()
    page.get_by_role("heading", name="Round 1").click(trial=True)
    assert page.evaluate("scrollY") == 0
    assert page.locator(".foot").bounding_box()["y"] > 568 / 4
