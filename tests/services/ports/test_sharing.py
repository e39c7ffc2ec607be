"""The pages and pictures of the links that people share."""

import asyncio
import struct
from html.parser import HTMLParser

from citadels.services.sharing.drawing import draw
from citadels.services.sharing.subjects import ListPicture
from tests.services.callers import http
from tests.services.endings import last_round
from tests.services.events import fetch
from tests.services.stages import duel, first_move, has_ended, lobby


class Page(HTMLParser):
    def __init__(self, reply):
        super().__init__()
        self.tags, self.graph, self.link = [], {}, ""
        self.feed(reply.body.decode())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.append(tag)
        self.link = given["href"] if tag == "a" else self.link
        if "property" in given:
            self.graph[given["property"].removeprefix("og:")] = given["content"]


def size(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">II", png[16:24])


async def test_a_games_page_tells_its_round_or_result_and_leads_to_it(anyone):
    host, site = await anyone.player('"><b>小明&'), anyone.node.http_url
    game_id = await last_round(host)
    start = (await host.now(game_id)).revision
    page = Page(await fetch(f"{site}/game/{game_id}"))
    assert page.graph["title"].startswith('"><b>小明&, ')
    assert page.graph["description"].startswith('Round 1. Points: "><b>小明& 13, ')
    assert page.graph["image"] == f"{site}/game/{game_id}.png?at={start}&language=en"
    assert page.link == f"../#/game/{game_id}"
    assert "b" not in page.tags
    before = await fetch(page.graph["image"])
    assert (size(before.body), before.headers["content-type"]) == ((1200, 630), "image/png")
    assert (await fetch(f"{site}/game/{game_id}.png")).headers["cache-control"] == "no-store"

    for move in "take_gold", "build palace", "end":
        await host.answer(await host.now(game_id), move)
    await host.until(game_id, has_ended)
    ended = Page(await fetch(f"{site}/game/{game_id}", accept_language="fr"))
    assert ended.graph["description"].startswith('Victoire de "><b>小明&.')
    after = await fetch(f"{site}/game/{game_id}.png")
    assert after.body != before.body == (await fetch(page.graph["image"])).body
    assert after.headers["cache-control"] == "public, max-age=60"
    replay = Page(await fetch(f"{site}/game/{game_id}?at={start}&view=2&other=1"))
    assert replay.link == f"../#/replay/{game_id}?at={start}&view=2"
    assert replay.graph["description"] == page.graph["description"]

    await host.RenamePlayer(name="Ann")
    assert (await fetch(page.graph["image"])).body != before.body


async def test_a_private_game_needs_its_code_and_shows_no_secret(anyone, ann, ben):
    game_id = await duel(ann, ben, private=True)
    url = f"{anyone.node.http_url}/game/{game_id}"
    reply = await fetch(url)
    assert (reply.status, Page(reply).graph, b"Ann" in reply.body) == (404, {}, False)
    assert Page(reply).link == f"../#/game/{game_id}"  # its players' browsers have tokens
    assert (await fetch(f"{url}.png")).status == 404

    code = (await ann.GetGame(game_id=game_id)).invite_code
    page = Page(await fetch(f"{url}?invite={code}"))
    assert page.link.endswith(f"?invite={code}")
    picture = await fetch(page.graph["image"])
    assert picture.headers["cache-control"] == "no-store"
    now = await ann.now(game_id)
    await ann.answer(now, first_move(now))  # a secret pick
    assert (await ann.GetPreview(game_id=game_id, with_picture=True)).picture == picture.body


async def test_only_new_pictures_count_against_the_limit(node):
    async with node(limits={"pictures_per_address": 2}, site_url="https://club.example") as anyone:
        ann, site = await anyone.player("Ann"), anyone.node.http_url
        cup = (await ann.CreateTournament(name="Winter Cup", setup={"seats": 2})).tournament.id
        page = Page(await fetch(f"{site}/tournament/{cup}"))
        assert (page.graph["title"], page.link) == ("Winter Cup", f"../#/tournament/{cup}")
        assert page.graph["url"] == f"https://club.example/tournament/{cup}"
        first, second = await lobby(ann, 3), await lobby(ann, 4)
        paths = f"tournament/{cup}", f"game/{first}", f"game/{second}", f"game/{first}"
        statuses = [(await fetch(f"{site}/{path}.png")).status for path in paths]
        assert statuses == [200, 200, 429, 200]
        assert (await fetch(f"{site}/game/{first}.png?at=soon")).status == 400


async def test_callers_who_ask_for_a_picture_at_once_share_one_drawing(node):
    async with node(limits={"pictures_per_address": 1}) as anyone:
        url = f"{anyone.node.http_url}/game/{await lobby(await anyone.player('Ann'))}.png"
        replies = await asyncio.gather(*(fetch(url) for _ in range(3)))
    assert [one.status for one in replies] == [200] * 3


def test_only_the_embedded_table_can_be_framed(server):
    for path, framed_by in [("/", "'none'"), ("/game/x", "'none'"), ("/game/x?embed", "*")]:
        with http(server.http_url + path) as reply:
            policy = reply.headers["content-security-policy"]
        assert f"frame-ancestors {framed_by};" in policy
        assert "unsafe" not in policy


def test_a_name_is_drawn_as_text_whatever_it_holds():
    names = "", "<rect width='999' height='999'/>", "&amp;", "\x00\ud7ff]]>", "W" * 99
    pictures = {draw(ListPicture("Site", "", "", ((1, name, ""),))) for name in names}
    assert len(pictures) == len(names)
