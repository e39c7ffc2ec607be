"""Replaying a finished game."""

import re

from playwright.sync_api import expect

from citadels.v1.game_pb2 import WatchGameRequest
from tests.web.pages import PHONE, button, dialog, seat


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


def test_a_new_visitor_opens_a_downloaded_record_and_finds_it_again(finished, visit):
    page = visit(f"replay/{finished.id}")
    with page.expect_download() as download:
        button(page, "Download the record").click()
    moves = page.get_by_role("slider").get_attribute("max")
    page.get_by_role("link", name="Citadels").click()
    page.get_by_role("link", name="Open a record").click()
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Record file").set_input_files(download.value.path())
    button(page, "Open").click()
    expect(page.get_by_role("slider")).to_have_attribute("max", moves)
    assert finished.id not in page.url
    page.go_back()
    page.get_by_role("region", name="Records that I have opened").get_by_role("link").click()
    expect(page.get_by_text("Its players go by their seats")).to_be_visible()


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
    button(page, "Table").click()
    page.get_by_role("link", name="See the game that led here").click()
    expect(page).to_have_url(re.compile(rf"replay/{finished.id}\?at=60"))


def test_a_file_that_is_no_record_or_too_large_is_called_so(tables, tmp_path, visit):
    page = visit("records", tables.player("Ada"))
    file = tmp_path / "holiday.png"
    for content, saying in [(b"\x89PNG\r\n", "^This is not a Citadels"), (bytes(5 << 20), "5 MB")]:
        file.write_bytes(content)
        page.get_by_label("Record file").set_input_files(file)
        button(page, "Open").click()
        expect(page.get_by_role("alert")).to_contain_text(re.compile(saying))


def test_a_seat_s_view_has_the_characters_that_it_could_pick(tables, visit):
    table = tables.create(["Ada", "Bo"], setup={"seats": 2, "crown": 2})
    offered = [offer.move.character for offer in table.update(2).view.prompt.offers]
    table.ask("LeaveGame", 2)
    table.ask("CancelGame", 1)
    page = visit(f"replay/{table.id}?view=2")
    choices = page.get_by_role("list", name="To choose from").locator(".name")
    expect(choices).to_have_text(offered, ignore_case=True)
    page.keyboard.press("ArrowRight")  # to where a bot holds the seat
    expect(page.get_by_role("slider")).to_have_value("1")
    expect(choices).to_have_text(offered, ignore_case=True)
    page.get_by_label("Point of view").select_option("1")
    expect(choices).to_have_count(0)


def test_an_outage_never_leaves_hands_under_another_point_of_view(finished, visit):
    page = visit(f"replay/{finished.id}?at=60&view=2.5", size=PHONE)
    shown = page.get_by_role("list", name="Hand").locator(".name")
    expect(shown).not_to_have_count(0)
    expect(page.get_by_label("Point of view")).to_be_in_viewport()
    page.route("**/ReplayGame", lambda route: route.abort())
    page.get_by_label("Point of view").select_option("spectator")
    expect(page.get_by_text("The server is not answering")).to_be_visible()
    expect(shown).to_have_count(0)
    page.unroute_all()

    page.get_by_label("Point of view").select_option("2")
    expect(shown).not_to_have_count(0)
    page.set_viewport_size({"width": 740, "height": 360})
    expect(page.get_by_role("slider")).to_be_in_viewport()
    expect(page.locator(".seat").first).to_be_in_viewport()


def test_a_replay_that_is_left_does_not_put_its_address_back(finished, visit):
    page = visit(f"replay/{finished.id}")
    expect(page).to_have_url(re.compile("at="))
    # The moment between a change of address and the news of it, held for as long as it takes.
    page.evaluate("history.pushState(null, '', '#/cards')")
    button(page, "Next move").click()
    page.evaluate("new Promise(done => setTimeout(done, 500))")
    assert page.evaluate("location.hash") == "#/cards"


def test_typing_the_code_of_a_private_replay_keeps_its_move(tables, visit):
    table = tables.create(["Ada", "Bo"], {"private": True}, setup={"seats": 2})
    table.ask("LeaveGame", 2)
    table.ask("CancelGame", 1)
    page = visit(f"replay/{table.id}?at=5&view=spectator")
    page.get_by_label("Invite code").fill(table.invite_code)
    button(page, "Go to the table").click()
    expect(page.get_by_role("slider")).to_have_value("1")
    expect(page.get_by_label("Point of view")).to_have_value("spectator")


def test_a_fork_offers_my_own_seat_and_outlasts_the_playback(tables, visit):
    options = {"bots": ["greedy"], "seat": 2}
    table = tables.create(["Ada"], options, setup={"seats": 2, "crown": 1})
    table.ask("LeaveGame", 1)
    *_, last = table.games.WatchGame(WatchGameRequest(game_id=table.id))
    page = visit(f"replay/{table.id}", table.tokens[0])
    button(page, "Play on from here").click()
    expect(page.get_by_label("Take the seat of")).to_have_value("2")
    page.locator("[type=range]").evaluate(
        "slider => { slider.value = slider.max; slider.dispatchEvent(new Event('input')) }"
    )
    expect(page).to_have_url(re.compile(f"at={last.update.revision}"))
    expect(button(dialog(page), "Create the table")).to_be_visible()
