"""The client serves every reader: by screen reader, on a phone, in the dark, in any language."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from citadels.engine import CHARACTERS, DISTRICTS
from tests.web.pages import PHONE, button, chronicle, dialog, seat

SOURCE = Path(__file__).parents[2] / "clients/web/src"


def assert_usable(page):
    report = Axe().run(page)
    impacts = {violation["impact"] for violation in report.response["violations"]}
    assert not impacts & {"serious", "critical"}, report.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize("device", [{}, {"theme": "dark", "size": PHONE}], ids=["desk", "phone"])
def test_no_page_has_a_serious_axe_finding_or_scrolls_sideways(device, finished, tables, visit):
    rival = {"city": ["castle+", "museum", "prison"], "museum": ["docks"]}
    warlord = {"characters": ["warlord"], "hand": ["temple", "smithy"]}
    table = tables.at(
        warlord, *[rival | {"museum": [], "city": ["manor"]}] * 6, rival, names=["W" * 32] * 8
    )
    table.play("take_gold")
    waiting = tables.create(["Ada"], {"bots": ["greedy"]})
    page = visit(token=table.tokens[0], guided=True, **device)
    home = page.url

    expect(page.get_by_role("region", name="My games").get_by_role("listitem")).to_be_visible()
    assert_usable(page)
    for path, ready, opener in [
        ("", ".hero", "Create a table"),
        ("player", "input", None),
        ("records", "[type=file]", None),
        ("guide", ".how-to-play", None),
        (waiting.path, ".sitters", None),
        (table.path, ".log li", None),
        (table.path, ".log li", "Destroy…"),
        (finished.path, ".scores", None),
        (f"replay/{finished.id}?at=40", ".chart", None),
    ]:
        page.goto(home + path)
        expect(page.locator(ready).first).to_be_visible()
        if opener:
            button(page, opener).click()
            expect(dialog(page)).to_be_visible()
        assert_usable(page)


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    page = visit(theme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(16, 21, 42)")
    button(page, "Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("background-color", "rgb(234, 223, 198)")


def test_the_browser_s_language_is_used_until_another_is_chosen(tables, visit):
    table = tables.at({"characters": ["king"], "city": ["town_hall"]})
    page = visit(table.path, table.tokens[0], locale="fr-CA")
    expect(page).to_have_title(re.compile("À vous"))
    expect(button(seat(page, "Ada"), "Hôtel de Ville")).to_be_visible()
    expect(chronicle(page)).to_contain_text("Roi")
    page.get_by_label("Langue").select_option("zh-Hant")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hant")
    expect(button(seat(page, "Ada"), "市政廳")).to_be_visible()
    expect(chronicle(page)).to_contain_text("國王")
    expect(chronicle(page)).not_to_contain_text("Roi")
    expect(page.locator("[data-verb=take_gold]")).to_contain_text("金幣")


def test_every_card_has_its_art():
    def drawn(name):
        return set(re.findall(r"^  (\w+): \[", (SOURCE / "art" / name).read_text(), re.MULTILINE))

    assert drawn("characters.ts") == set(CHARACTERS)
    assert drawn("districts.ts") == set(DISTRICTS)
