"""A newcomer is taught the game."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.web.pages import PHONE, answering, button, dialog, dock, open_prompt
from tests.web.tables import holding
from tests.web.test_prompts import CASES


def tip(page):
    return page.get_by_role("complementary", name="Guide")


def test_the_rules_lead_to_a_guided_game(visit):
    page = visit(size=PHONE)
    page.get_by_role("link", name="How to play").first.click()
    button(page, "Assassin").click()
    expect(dialog(page)).to_contain_text("You may kill any other character")
    button(dialog(page), "Close").click()
    page.get_by_label("Your name").fill("Newcomer")
    button(page, "Play a guided game").click()
    expect(tip(page)).to_contain_text("the game ends when one has 7 districts")
    button(page, "Skip the guide").click()
    page.reload()
    expect(dock(page)).to_have_attribute("data-prompt", "pick")
    expect(tip(page)).to_have_count(0)


def test_each_kind_of_prompt_is_explained_once(tables, visit):
    table = tables.at(holding("thief"), holding("king"), deck=["temple", "docks"])
    _, page = open_prompt(visit, table, guided=True)
    expect(tip(page)).to_contain_text("Your character has been called")
    with answering(page):
        button(page, "Take 2 gold").click()
    expect(tip(page)).to_contain_text("Now you may build")
    button(page, "Got it").click()
    expect(tip(page)).to_have_count(0)

    table.play("end")
    page.evaluate("token => localStorage.setItem('citadels.token', token)", table.tokens[1])
    page.reload()
    expect(button(page, "Take 2 gold")).to_be_visible()
    expect(tip(page)).to_have_count(0)
    button(page, "Draw 2 cards").click()
    expect(tip(page)).to_contain_text("What you keep goes to your hand")


def test_every_kind_of_prompt_has_a_tip():
    texts = (Path(__file__).parents[2] / "clients/web/src/text/guide.ts").read_text("utf-8")
    assert set(re.findall(r'"tip\.(\w+)"', texts)) >= {case.kind for case in CASES} | {"set_aside"}
