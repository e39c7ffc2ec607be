"""Every kind of prompt and list, reached from a position and answered by clicks."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from playwright.sync_api import expect

from citadels.v1 import board_pb2
from tests.web.pages import answering, button, dialog, dock, open_prompt, seat
from tests.web.tables import holding


@dataclass
class Case:
    """After the moves `before`, the seat that is asked a `kind` clicks its way to `move`."""

    kind: str
    seats: list[dict]
    before: list[str]
    clicks: list[str]
    move: str
    position: dict = field(default_factory=dict)


DECK = {"deck": ["temple", "castle", "docks"]}
CASES = [
    Case("pick", [{}] * 5, [], ["Pick the King"], "pick king", {"crown": 1}),
    Case(
        "theater",
        [{"city": ["theater"]}],
        ["*"] * 4,
        ["Swap characters…", "Cy"],
        "swap_characters 3",
    ),
    Case("gather", [holding("witch")], [], ["Take 2 gold"], "take_gold"),
    Case("keep", [holding("king")], ["draw"], ["Keep the Castle"], "keep castle", DECK),
    Case("bewitch", [holding("witch")], ["take_gold"], ["Bewitch the King"], "bewitch king"),
    Case(
        "warrant",
        [holding("magistrate"), holding("king", hand=["tavern"])],
        ["take_gold", "warrant king bishop thief", "end", "take_gold", "build tavern"],
        ["Confiscate"],
        "confiscate",
    ),
    Case(
        "threat",
        [holding("blackmailer"), holding("king")],
        ["take_gold", "threaten king bishop", "end", "take_gold"],
        ["bribe"],
        "bribe",
    ),
    Case(
        "reveal",
        [holding("blackmailer"), holding("king")],
        ["take_gold", "threaten king bishop", "end", "take_gold", "pass"],
        ["Reveal"],
        "reveal",
    ),
    Case(
        "take",
        [holding("wizard", gold=4), {"hand": ["castle", "temple"]}],
        ["look 2"],
        ["Build a Castle"],
        "build castle",
    ),
    Case(
        "give",
        [holding("seer", hand=["palace"]), {"hand": ["temple"]}],
        ["foresee"],
        ["Give Bo a Palace", "Confirm"],
        "give 2 palace",
    ),
    Case(
        "crown",
        [holding("assassin"), holding("emperor")],
        ["kill emperor", "take_gold", "end"],
        ["Crown Di"],
        "crown 4",
    ),
    Case(
        "graveyard",
        [holding("warlord"), {"city": ["graveyard", "temple"], "gold": 1}],
        ["take_gold", "destroy 2 temple"],
        ["Take the Temple"],
        "recover",
        {"edition": "classic"},
    ),
    Case(
        "turn",
        [holding("magician", hand=["temple", "temple", "castle"])],
        [],
        ["Discard", "Castle", "Temple", "Confirm (2)"],
        "redraw castle temple",
        DECK,
    ),
    Case(
        "turn",
        [holding("magistrate")],
        [],
        ["Sign a warrant…", "the King", "Thief", "Warlord", "Confirm (2)"],
        "warrant king thief warlord",
    ),
    Case(
        "turn",
        [holding("blackmailer")],
        [],
        ["Threaten…", "Threaten the King", "Bishop", "Warlord", "Confirm (1)"],
        "threaten king warlord",
    ),
    Case(
        "turn",
        [holding("king", gold=3, hand=["thieves_den", "palace"])],
        ["take_gold"],
        ["Build the Thieves' Den", "Palace", "Confirm (1)"],
        "build thieves_den cards palace",
    ),
    Case(
        "turn",
        [holding("cardinal", hand=["manor", "palace"]), {"gold": 1}],
        ["take_gold"],
        ["Build a Manor", "Palace", "Confirm (1)"],
        "build manor from 2 cards palace",
    ),
    Case(
        "turn",
        [holding("king", hand=["necropolis"], city=["temple", "docks"])],
        ["take_gold"],
        ["Build…", "Docks", "Confirm"],
        "build necropolis sacrificing docks",
    ),
    Case(
        "turn",
        [holding("diplomat", city=["temple", "tavern"]), {"city": ["watchtower+", "prison"]}],
        ["take_gold"],
        ["Exchange…", "Exchange…", "your Tavern", "Confirm"],
        "exchange 2 watchtower+ for tavern",
    ),
    Case(
        "turn",
        [holding("spy"), {"hand": ["docks"]}],
        [],
        ["Spy…", "Bo's hand for trade"],
        "spy 2 trade",
    ),
    Case(
        "turn",
        [holding("abbot", city=["temple", "church"])],
        [],
        ["Take income…", "1 gold and a card"],
        "income cards 1",
        DECK,
    ),
]


def pick_any(table):
    asked = table.update().view.prompt.seat
    table.play(table.update(asked).view.prompt.offers[0].notation)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.kind}: {case.move}")
def test_clicks_make_the_move(case, tables, visit):
    table = tables.at(*case.seats, **case.position)
    for notation in case.before:
        pick_any(table) if notation == "*" else table.play(notation)
    asked, page = open_prompt(visit, table)
    expect(dock(page)).to_have_attribute("data-prompt", case.kind)
    with answering(page):
        button(dock(page), case.clicks[0]).click()
        for name in case.clicks[1:]:
            button(dialog(page), name).click()
    assert table.update(asked).action.notation == case.move


def test_a_character_is_set_aside_by_its_card(tables, visit):
    table = tables.create(["Ada", "Bo"], position={"seats": [{}, {}]})
    pick_any(table)
    pick_any(table)
    asked, page = open_prompt(visit, table)
    expect(dock(page)).to_have_attribute("data-prompt", "set_aside")
    offer = table.update(asked).view.prompt.offers[0]
    with answering(page):
        button(dock(page), f"{offer.move.character}, Rank").click()
        button(dialog(page), offer.label).click()
    assert table.update(asked).action.notation == offer.notation


def test_the_cases_cover_every_kind_of_prompt_in_the_api():
    proto = Path(board_pb2.__file__).with_name("board.proto").read_text()
    listed = re.search(r"The kind of question:(.*?)string kind", proto, re.DOTALL)[1]
    assert set(re.findall(r'"(\w+)"', listed)) == {case.kind for case in CASES} | {"set_aside"}


def test_a_district_is_destroyed_where_it_stands(tables, visit):
    table = tables.at(holding("warlord"), {"city": ["temple"]}, {"city": ["temple"]})
    _, page = open_prompt(visit, table)
    with answering(page):
        button(seat(page, "Cy"), "Temple").click()
        button(dialog(page), "Destroy").click()
    assert table.update(1).action.notation == "destroy 3 temple"


def test_a_list_cannot_be_sent_short(tables, visit):
    _, page = open_prompt(visit, tables.at(holding("magistrate")))
    button(page, "Sign a warrant…").click()
    button(dialog(page), "the King").click()
    button(dialog(page), "Thief").click()
    expect(button(page, "Confirm (1)")).to_be_disabled()


def test_ending_a_turn_warns_of_untaken_income(tables, visit):
    table = tables.at(holding("king", city=["manor"]))
    table.play("take_gold")
    _, page = open_prompt(visit, table)
    with answering(page):
        button(page, "End the turn").click()
        button(dialog(page), "Take income").click()
    assert table.update(1).action.notation == "income"
    with answering(page):
        button(page, "End the turn").click()
    assert table.update(1).action.notation == "end"


def test_another_move_that_ends_the_turn_warns_too(tables, visit):
    table = tables.at(
        holding("warlord", city=["fortress"]), {"city": ["temple"]}, edition="classic"
    )
    table.play("take_gold")
    _, page = open_prompt(visit, table)
    with answering(page):
        button(dock(page), "Destroy").click()
        button(dialog(page), "End without it").click()
    assert table.update(1).action.notation == "destroy 2 temple"


def test_a_dialog_closes_when_its_prompt_is_answered_elsewhere(tables, visit):
    table = tables.at(holding("assassin"))
    _, page = open_prompt(visit, table)
    button(page, "Kill…").click()
    expect(dialog(page)).to_be_visible()
    table.play("kill king")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(button(page, "4 King, Killed")).to_be_visible()
