"""Replaying a finished game."""

import re

from playwright.sync_api import expect

from tests.web.pages import button, dialog, seat


def round_heading(page, number):
    return page.get_by_role("heading", name=f"Round {number}", exact=True)


def test_a_replay_steps_plays_and_slides_to_the_end(finished, visit):
    page = visit(finished.path)
    page.get_by_role("link", name="Replay").click()
    slider = page.get_by_role("slider")
    button(page, "Next move").click()
    button(page, "Next move").click()
    button(page, "Previous move").click()
    expect(slider).to_have_value("1")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(slider).not_to_have_value("1")
    button(page, "Pause").click()
    button(page, "Next round").click()
    expect(round_heading(page, 2)).to_be_visible()
    slider.press("End")
    totals = [str(score.total) for score in finished.update().view.result.scores]
    expect(page.get_by_role("list", name="Final scores")).to_be_visible()
    expect(page.get_by_role("figure").get_by_role("listitem")).to_have_text(
        [re.compile(rf"\D{total}$") for total in totals]
    )


def test_a_link_leads_to_the_same_move_through_the_same_eyes(finished, visit):
    then = finished.update(revision=60, perspective={"open": True})
    hands = [[card.replace("_", " ") for card in secrets.hand] for secrets in then.view.secrets]
    page = visit(f"replay/{finished.id}?at=60")
    shown = page.get_by_role("list", name="Hand").locator(".name")
    expect(shown).to_have_count(sum(map(len, hands)))

    page.get_by_label("Point of view").select_option("2")
    other = visit(page.get_by_label("Link to this move").input_value())
    expect(round_heading(other, then.view.round)).to_be_visible()
    assert hands[1]
    expect(other.get_by_role("list", name="Hand").locator(".name")).to_have_text(
        hands[1], ignore_case=True
    )
    page.get_by_label("Point of view").select_option("spectator")
    expect(shown).to_have_count(0)


def test_a_downloaded_record_opens_as_a_replay(finished, tables, visit):
    page = visit(f"replay/{finished.id}", tables.player("Ada"))
    with page.expect_download() as download:
        button(page, "Download the record").click()
    moves = page.get_by_role("slider").get_attribute("max")
    page.get_by_role("link", name="Citadels").click()
    page.get_by_label("Open a record").set_input_files(download.value.path())
    expect(page.get_by_role("slider")).to_have_attribute("max", moves)
    assert finished.id not in page.url


def test_a_visitor_plays_on_from_a_move(finished, visit):
    then = finished.update(revision=60).view
    page = visit(f"replay/{finished.id}?at=60")
    button(page, "Play on from here").click()
    dialog(page).get_by_label("Your name").fill("Zoe")
    button(dialog(page), "Create the table").click()
    expect(page.locator(".my-move")).to_be_visible()
    expect(round_heading(page, then.round)).to_be_visible()
    gold = then.seats[then.prompt.seat - 1].gold
    expect(seat(page, "Zoe").get_by_label(f"Gold: {gold}")).to_be_visible()
