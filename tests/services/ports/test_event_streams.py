"""Streams as Server-Sent Events."""

import contextlib
import json

from tests.services.events import address, events, fetch, first
from tests.services.stages import abandoned_duel, duel, first_move, lobby
from tests.waiting import until


def revisions(heard):
    return [one.data["update"]["revision"] for one in heard if "update" in (one.data or {})]


async def test_a_game_resumes_through_a_restart_and_then_stops_for_good(node):
    heard = []
    async with node() as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        game_id = await duel(ann, ben)
        query = f"gameId={game_id}&afterRevision=0"
        stream = events(address(anyone, "WatchGame", query))
        heard.append(await anext(stream))
    heard += [event async for event in stream]
    assert (heard[-1].name, heard[-1].data["code"]) == ("refusal", "unavailable")

    async with node() as anyone:
        ann, ben = ann.at(anyone), ben.at(anyone)
        now = await ann.now(game_id)
        await ann.answer(now, first_move(now))
        await ben.LeaveGame(game_id=game_id)
        await ann.CancelGame(game_id=game_id)
        url = address(anyone, "WatchGame", query)
        heard += [event async for event in events(url, last_event_id=heard[-1].id)]
        assert revisions(heard) == list(range(1, (await ann.now(game_id)).revision + 1))
        assert (await fetch(url, last_event_id=heard[-1].id)).status == 204

        # A stream that always starts with a heartbeat stops one connection later.
        url += "&frequentHeartbeats=true"
        again = [event async for event in events(url, last_event_id=heard[-1].id)]
        assert not revisions(again)
        assert (await fetch(url, last_event_id=again[-1].id)).status == 204


async def test_the_feed_resumes_from_a_heartbeat_and_from_an_entry(anyone, ann):
    await lobby(ann)
    url = address(anyone, "WatchFeed", "fromEnd=true")
    await first(events(address(anyone, "WatchFeed")), lambda event: "entry" in event.data)
    last = await first(events(url))
    assert "heartbeat" in last.data
    for game_id in [await lobby(ann), await lobby(ann)]:
        last = await first(events(url, last_event_id=last.id), lambda one: "entry" in one.data)
        assert last.data["entry"]["game"]["id"] == game_id


async def test_an_id_from_another_history_is_refused(anyone, ann, ben):
    game = address(anyone, "WatchGame", f"gameId={await abandoned_duel(ann, ben)}")
    feed = address(anyone, "WatchFeed", "noFollow=true")
    assert [event async for event in events(feed)]
    for url, last, reason in [
        (game, "2/1000", "HISTORY_LOST"),
        (game, "9" * 18, "UNKNOWN_REVISION"),
        (game, "second", "BAD_REQUEST"),
        (feed, "1/1000", "UNKNOWN_FEED_POSITION"),
    ]:
        reply = await fetch(url, last_event_id=last)
        assert reply.headers["trailer-citadels-reason"] == reason
        assert 400 <= reply.status < 500


async def test_a_stream_shows_what_grpc_would(anyone, ann, ben):
    game_id = await duel(ann, ben, private=True)
    url, body = address(anyone, "WatchGame"), json.dumps({"gameId": game_id}).encode()
    assert (await fetch(url, body, content_type="application/json")).status == 404
    token = f"Bearer {ann.token}"
    own = await first(events(url, body, content_type="application/json", authorization=token))
    assert [one["seat"] for one in own.data["update"]["view"]["secrets"]] == [1]

    url += f"inviteCode={(await ann.GetGame(game_id=game_id)).invite_code}"
    assert "secrets" not in (await first(events(url))).data["update"]["view"]
    assert (await fetch(url + "&perspective.seat=1")).status == 403


async def test_a_stream_counts_against_the_limit_until_its_reader_hangs_up(node):
    async with node(limits={"streams_per_address": 1}) as anyone:
        url = address(anyone, "WatchFeed")
        async with contextlib.aclosing(events(url)) as stream:
            await anext(stream)
            assert (await fetch(url)).status == 429

        async def is_free():
            return (await fetch(url + "noFollow=true")).status == 204

        await until(is_free)
