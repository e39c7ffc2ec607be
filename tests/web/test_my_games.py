import re

from playwright.sync_api import expect

from tests.web.pages import button
from tests.web.tables import holding

# Stands in for the speaker and the desktop, and for a tab that is not in front.
LISTEN = """() => {
    window.alerts = [];
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => alerts.push("note");
    window.Notification = class {
        static requestPermission = async () => "granted";
        constructor(title, { body }) { alerts.push(`${title}: ${body}`); }
        close() { alerts.push("closed"); }
    };
}"""
HIDE = """() => {
    alerts.length = 0;
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


IN_TURN = holding("thief"), holding("king"), holding("bishop")


def mine(page):
    return page.get_by_role("region", name="My games")


def test_games_that_wait_for_me_come_first_and_a_rematch_reaches_the_lobby(tables, visit):
    timed = tables.at(*IN_TURN, options={"time_limit": {"seconds": 600}})
    ada, bo = timed.tokens[:2]
    duel = tables.create_as([bo, ada], setup={"seats": 2, "crown": 1})
    past = tables.create_as([ada, bo], setup={"seats": 2})
    past.ask("LeaveGame", 2)
    past.ask("CancelGame", 1)
    page = visit(token=bo)
    rows = mine(page).get_by_role("listitem").get_by_role("link")
    expect(rows).to_contain_text(["Your move", "Waiting for Ada"])
    expect(page).to_have_title("(1) Citadels")

    page.evaluate(LISTEN)
    mine(page).get_by_text("When it is my move").click()
    page.get_by_label("Play a sound").check()
    page.get_by_label("Show a notification").check()
    page.evaluate(HIDE)
    timed.play("take_gold", "end")
    expect(rows).to_contain_text([re.compile(r"Your move (10:00|\d:\d\d)"), "Your move"])
    expect(rows.nth(1)).to_have_attribute("href", f"#/{duel.path}")
    expect(page).to_have_title("(2) Citadels")
    timed.play("take_gold", "end")
    expect(page).to_have_title("(1) Citadels")
    assert page.evaluate("alerts") == [*["note"] * 4, "Your move: Ada, Bo, Cy, Di", "closed"]

    page.reload()
    rematch = past.ask("RematchGame", 1).game.id
    expect(rows).to_contain_text(["Your move", "Rematch offered", "Waiting for"])
    mine(page).get_by_text("Games that have ended").click()
    expect(rows.last).to_contain_text("cancelled")
    button(page, "Join the rematch").dblclick()
    expect(page).to_have_url(re.compile(rematch))


def test_tabs_share_one_stream_and_hand_it_on(tables, browser, server):
    table = tables.at(*IN_TURN)
    streams = set()

    def count(request):
        if request.url.endswith("WatchPlayer"):
            streams.add(request)

    with browser.new_context(locale="en", device_scale_factor=0.5) as profile:
        profile.add_init_script(f"localStorage.setItem('citadels.token', '{table.tokens[1]}')")
        profile.on("request", count)
        profile.on("requestfailed", streams.discard)
        first, second = profile.new_page(), profile.new_page()
        for page in first, second:
            page.goto(server.http_url)
            expect(mine(page)).to_contain_text("Waiting for Ada")
        table.play("take_gold", "end")
        for page in first, second:
            expect(page).to_have_title("(1) Citadels")
        assert [request.frame.page for request in streams] == [second]
        second.goto(f"{server.http_url}/healthz")
        table.play("take_gold", "end")
        expect(first).to_have_title("Citadels")
