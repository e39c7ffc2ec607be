"""Shared links, embedded tables and `EventSource`, in a browser."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.web.pages import button, chronicle, dock, seat

FOLLOW = """(url) => new Promise((done) => {
    const source = new EventSource(url), revisions = [];
    source.onmessage = ({ data }) => revisions.push(JSON.parse(data).update?.revision);
    source.onerror = () => source.readyState === EventSource.CLOSED && done(revisions);
})"""


def test_a_shared_link_leads_to_the_table_or_to_its_move(visit, server, finished):
    page = visit(f"{server.http_url}/game/{finished.id}?at=20")
    expect(page.get_by_label("Point in the game")).to_be_visible()
    assert page.url.startswith(f"{server.http_url}/#/replay/{finished.id}?at=20")


def test_another_site_can_frame_a_bare_table_and_nothing_else(visit, server, tables, tmp_path):
    table = tables.at({"gold": 2, "hand": ["palace"], "characters": ["king"]})
    page = visit("", table.tokens[0])
    embed = f"{server.http_url}/game/{table.id}?embed"
    page.goto(embed)
    expect(seat(page, "Ada")).to_be_visible()
    expect(dock(page)).not_to_contain_text("Your move")  # though this browser has Ada's token
    expect(page.get_by_role("banner")).to_have_count(0)

    (tmp_path / "index.html").write_text(f'<iframe width=900 height=600 src="{embed}"></iframe>')
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as club:
        threading.Thread(target=club.serve_forever).start()
        try:
            page.goto(f"http://localhost:{club.server_port}/")
        finally:
            club.shutdown()
    framed = page.frame_locator("iframe")
    expect(seat(framed, "Ada")).to_be_visible()
    table.play("take_gold")
    expect(chronicle(framed)).to_contain_text("2 gold")
    button(framed, "Previous move").click()
    expect(chronicle(framed)).not_to_contain_text("takes 2 gold")
    with page.expect_popup() as opened:
        framed.get_by_role("link", name="Open the table").click()
    assert opened.value.url == f"{server.http_url}/#/game/{table.id}"
    opened.value.close()


def test_event_source_reads_an_ended_game_once_and_stops(visit, server, finished):
    url = f"/citadels.v1.GameService/WatchGame?gameId={finished.id}&afterRevision=0"
    revisions = [one for one in visit().evaluate(FOLLOW, url) if one]
    assert revisions == list(range(1, len(revisions) + 1))
    assert len(revisions) > 100
