"""A move says what it will cost before it is made, and a second tap makes no other."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.pages import PHONE, answering, button, dialog, dock, open_prompt
from tests.web.tables import holding

TAP_TWICE = """async (first) => {
    const {x, y} = first.getBoundingClientRect();
    const at = {clientX: x + 9, clientY: y + 9, detail: 1, bubbles: true};
    const underFinger = () => document.elementFromPoint(at.clientX, at.clientY).closest("button");
    const slid = new Promise((resolve) => new MutationObserver(() => {
        const second = underFinger();
        if (second && second !== first) resolve(second);
    }).observe(document.body, {childList: true, subtree: true}));
    first.dispatchEvent(new MouseEvent("click", at));
    const second = await slid;
    second.dispatchEvent(new MouseEvent("click", at));
    return second.ariaLabel;
}"""


@pytest.mark.parametrize(
    ("seats", "clicks", "title", "lost", "move"),
    [
        (
            [holding("king", city=["framework"], hand=["palace"])],
            ["Build a Palace"],
            "You lose",
            ["Framework"],
            "build palace sacrificing framework",
        ),
        (
            [holding("diplomat", city=["palace"]), {"city": ["temple", "docks"]}],
            ["Exchange…", "for their Temple"],
            "You give Bo",
            ["Palace"],
            "exchange 2 temple for palace",
        ),
        (
            [holding("king", city=["armory", "manor"])],
            ["Armory"],
            "You lose",
            ["Armory", "Manor"],
            "armory 1 manor",
        ),
        (
            [holding("magician", hand=["castle", "temple"])],
            ["Swap hands…", "Cy's"],
            "You give Cy",
            ["Castle", "Temple"],
            "swap_hands 3",
        ),
        (
            [holding("king", city=["museum"], hand=["palace"])],
            ["Museum: put"],
            "Goes under the Museum",
            ["Palace"],
            "museum palace",
        ),
    ],
    ids=["framework", "diplomat", "armory", "magician", "museum"],
)
def test_what_a_move_gives_up_is_shown_first(seats, clicks, title, lost, move, tables, visit):
    table = tables.at(*seats)
    table.play("take_gold")
    _, page = open_prompt(visit, table, size=PHONE)
    button(dock(page), clicks[0]).click()
    for name in clicks[1:]:
        button(dialog(page), name).click()
    expect(dialog(page).get_by_role("list", name=title).locator(".name")).to_have_text(lost)
    assert table.update(1).action.notation == "take_gold"
    with answering(page):
        button(dialog(page), "Confirm").click()
    assert table.update(1).action.notation == move


def test_short_buttons_show_their_verb_and_amounts(tables, visit):
    warlord = holding("warlord", gold=2, city=["prison"], hand=["castle"])
    table = tables.at(warlord, {"city": ["temple", "docks"]})
    table.play("take_gold")
    _, page = open_prompt(visit, table)
    expect(button(page, "Build a Castle")).to_have_text("Build4")
    expect(button(page, "Take income")).to_have_text("Take income+1")
    button(page, "Destroy…").click()
    expect(button(dialog(page), "Destroy Bo's Docks")).to_have_text("Destroy2")


def test_the_seer_is_told_who_gets_a_card_and_the_emperor_why_the_turn_goes_on(tables, visit):
    table = tables.at(holding("seer"), holding("emperor", hand=["temple"]))
    table.play("foresee")
    _, page = open_prompt(visit, table)
    expect(dock(page)).to_contain_text("give back to Bo")
    table.play("give 2 temple", "take_gold", "end", "take_gold")
    _, page = open_prompt(visit, table)
    expect(dock(page)).to_contain_text("cannot end your turn until you hand the crown")


def test_the_price_falls_with_each_card_that_pays_it(tables, visit):
    table = tables.at(holding("king", gold=3, hand=["thieves_den", "palace", "temple"]))
    table.play("take_gold")
    _, page = open_prompt(visit, table)
    button(page, "Build the Thieves' Den").click()
    expect(dialog(page)).to_contain_text("The cards that you choose are discarded")
    for card, price in [("Palace", 5), ("Temple", 4)]:
        button(dialog(page), card).click()
        expect(dialog(page)).to_contain_text(f"You pay {price} gold.")


def test_a_destruction_that_was_put_off_for_income_is_offered_again(tables, visit):
    warlord = holding("warlord", city=["fortress"])
    table = tables.at(warlord, {"city": ["temple"]}, edition="classic")
    table.play("take_gold")
    _, page = open_prompt(visit, table)
    button(dock(page), "Destroy").click()
    button(dialog(page), "Take income").click()
    expect(dialog(page)).to_have_accessible_name(re.compile("Destroy Bo's Temple"))
    assert table.update(1).action.notation == "income"
    with answering(page):
        button(dialog(page), "Confirm").click()
    assert table.update(1).action.notation == "destroy 2 temple"


def test_a_second_tap_does_not_build_the_card_that_slid_under_the_finger(tables, visit):
    table = tables.at(holding("architect", gold=9, hand=["castle", "temple", "manor"]))
    table.play("take_gold")
    _, page = open_prompt(visit, table, size=PHONE)
    builds = dock(page).locator("[data-verb=build]")
    first = builds.first.get_attribute("data-notation")
    with answering(page):
        assert builds.first.evaluate(TAP_TWICE).startswith("Build")
    expect(dock(page)).to_have_attribute("aria-busy", "false")
    assert table.update(1).action.notation == first
    with answering(page):
        builds.first.click()
    assert len(table.update().view.seats[0].city) == 2
