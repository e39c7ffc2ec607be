"""What a node hears of other nodes' work, and how it gets by when it hears nothing."""

import asyncio
from contextlib import aclosing

import pytest

from citadels.eventstore import EventStore, Hints, NatsHints
from citadels.services.chat import rooms
from citadels.services.feed import memberships
from citadels.services.games import follower
from citadels.services.runtime import projectors
from tests.postgres import nats_server
from tests.services.chat.test_chat import changes
from tests.services.feed.test_player_stream import following
from tests.services.stages import duel, first_move
from tests.waiting import PATIENCE, until


@pytest.fixture(scope="module")
def nats_url():
    with nats_server() as url:
        yield url


@pytest.fixture
def no_sweeps(monkeypatch):
    for module in follower, rooms, memberships:
        monkeypatch.setattr(module, "SWEEP_SECONDS", 3600)


async def next_of(stream):
    return await asyncio.wait_for(anext(stream), PATIENCE)


async def move(host, game_id):
    prompt = await host.now(game_id)
    return await host.answer(prompt, first_move(prompt))


@pytest.mark.usefixtures("no_sweeps")
async def test_with_nats_a_node_hears_only_of_what_it_serves(node, nats_url, monkeypatch):
    heard, subscribed, listen = [], [], Hints.listen

    def spy(hints, *listener):
        monkeypatch.setattr(Hints, "listen", listen)
        listen(hints, *listener)
        listen(hints, lambda key, _: heard.append(key), lambda: None, subscribed.extend)

    async with node(nats_url=nats_url) as busy:
        ann, ben, cat, dan = [await busy.player(name) for name in ("Ann", "Ben", "Cat", "Dan")]
        served = await duel(ann, ben)
        monkeypatch.setattr(Hints, "listen", spy)
        async with node(nats_url=nats_url) as quiet, following(ben.at(quiet)) as his:
            await until(lambda: {served, ben.id} == set(subscribed))
            for _ in range(10):
                elsewhere = await duel(cat, dan)
                await move(cat, elsewhere)
                await cat.Say(game_id=elsewhere, text="Hello")
            await move(ann, served)
            await ann.Say(game_id=served, text="Hello")
            await ann.RenamePlayer(name="Anne")
            await until(lambda: len(heard) >= 3)
            assert sorted(heard) == sorted([served, f"chat:{served}", f"player:{ann.id}"])

            another = await duel(ann, ben)
            await his.until(lambda: another in his.games)


@pytest.mark.usefixtures("no_sweeps")
async def test_a_subscription_that_begins_late_loses_nothing(node, nats_url, monkeypatch):
    may_subscribe, change_some = asyncio.Event(), NatsHints._change_some

    async def late(*arguments):
        await may_subscribe.wait()
        await change_some(*arguments)

    monkeypatch.setattr(NatsHints, "_change_some", late)
    async with node(nats_url=nats_url) as one, node(nats_url=nats_url) as other:
        ann, ben = await one.player("Ann"), await one.player("Ben")
        game_id = await duel(ann, ben)
        await ann.Say(game_id=game_id, text="First")
        async with (
            aclosing(other.updates(game_id)) as updates,
            aclosing(changes(other, game_id)) as chat,
            following(ben.at(other)) as his,
        ):
            await next_of(updates), await next_of(chat)
            moved = await move(ann, game_id)
            await ann.Say(game_id=game_id, text="Second")
            another = await duel(ann, ben)
            await asyncio.sleep(0.05)  # for their hints to pass unheard
            may_subscribe.set()
            assert (await next_of(updates)).revision == moved.revision
            assert [message.text for message in (await next_of(chat)).messages] == ["Second"]
            await his.until(lambda: another in his.games)


@pytest.mark.usefixtures("no_sweeps")
async def test_a_hint_wakes_another_nodes_reader_of_the_feed(node, nats_url, monkeypatch):
    monkeypatch.setattr(projectors, "PUBLISH_SECONDS", 3600)
    async with node(nats_url=nats_url) as one, node(nats_url=nats_url) as other:
        ann, ben = await one.player("Ann"), await one.player("Ben")
        async with aclosing(other.WatchFeed()) as feed:
            await next_of(feed)
            for _ in range(2):  # the second comes after the subscription has made up for the first
                game_id = await duel(ann, ben)
                assert [(await next_of(feed)).entry.game.id for _ in range(2)] == [game_id] * 2


async def test_a_crowded_node_checks_quiet_games_seldom_and_still_finds_their_moves(
    node, monkeypatch
):
    checked, heads = [], EventStore.heads

    async def counted(store, game_ids):
        checked.extend(game_ids)
        return await heads(store, game_ids)

    monkeypatch.setattr(EventStore, "heads", counted)
    monkeypatch.setattr(Hints, "_heard", lambda *_: None)
    for name, value in {"SWEEP_SECONDS": 0.01, "_CHUNK": 1, "QUIET_MS": 1000}.items():
        monkeypatch.setattr(follower, name, value)
    async with node() as one, node() as other:
        ann, ben = await one.player("Ann"), await one.player("Ben")
        quiet, timed = await duel(ann, ben), await duel(ann, ben, time_limit={"seconds": 250})
        async with aclosing(other.updates(quiet)) as updates, aclosing(other.updates(timed)) as too:
            await next_of(updates), await next_of(too)
            await asyncio.sleep(1)
            checked.clear()
            await until(lambda: checked.count(timed) > checked.count(quiet) + 10)
            moved = await move(ann, quiet)
            assert (await next_of(updates)).revision == moved.revision
