"""What a node hears of other nodes' work, and how it gets by when it hears nothing."""

import asyncio
import base64
import json
from contextlib import aclosing
from functools import partial
from types import SimpleNamespace

import pytest

from citadels.eventstore import EventStore, Hints, NatsHints, NotifyHints
from citadels.services.chat import rooms
from citadels.services.feed import memberships
from citadels.services.games import follower
from citadels.services.runtime import projectors
from tests.postgres import nats_server, sql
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


@pytest.fixture
def carrier(monkeypatch):
    """Holds back the messages that have a parcel. `deliver` hands one to the node that heard it."""
    held, heard = [], Hints._heard

    def hold(hints, message):
        if "[" in message:
            held.append(SimpleNamespace(text=message, deliver=partial(heard, hints)))

    monkeypatch.setattr(Hints, "_heard", hold)
    monkeypatch.setattr(NotifyHints, "alone", False)
    return held


def carrying(held, update):
    return next((hint for hint in held if f":[{update.revision}," in hint.text), None)


@pytest.mark.usefixtures("no_sweeps")
async def test_a_sealed_hint_spares_the_read_and_a_forged_one_only_causes_it(
    node, carrier, monkeypatch
):
    async with node() as one, node() as other:
        game_id = await duel(ann := await one.player("Ann"), ben := await one.player("Ben"))
        async with aclosing(other.updates(game_id)) as updates:
            await next_of(updates)
            reads, read = [], EventStore.read
            monkeypatch.setattr(
                EventStore, "read", lambda *x, **y: reads.append(x) or read(*x, **y)
            )
            for forge, mover in (False, ann), (True, ben):
                await asyncio.sleep(0.01)  # the nodes' clocks may differ by a millisecond
                moved = await move(mover, game_id)
                hint = await until(partial(carrying, carrier, moved))
                [(revision, [parcel])] = json.loads(hint.text).values()
                sealed = bytearray(base64.b64decode(parcel))
                assert (len(sealed), b"move" in sealed) == (12 + 768 + 16, False)
                sealed[40] ^= forge
                sent = json.dumps({game_id: [revision, [base64.b64encode(sealed).decode(), "!"]]})
                hint.deliver(sent), hint.deliver(sent)
                update = await next_of(updates)
                assert (update.revision, len(reads)) == (moved.revision, forge)
                assert update == (await other.now(game_id))


@pytest.mark.usefixtures("no_sweeps")
async def test_a_sealed_hint_from_before_a_restore_shows_nothing(node, carrier, database_url):
    async with node() as one, node() as other:
        game_id = await duel(ann := await one.player("Ann"), await one.player("Ben"))
        lost = await move(ann, game_id)
        hint = await until(partial(carrying, carrier, lost))
        sql(
            database_url,
            "SET citadels.pruning = on; UPDATE games SET revision = revision - 1;"
            f"DELETE FROM events WHERE revision = {lost.revision}",
        )
        async with aclosing(other.updates(game_id)) as updates:
            assert (await next_of(updates)).revision == lost.revision - 1
            hint.deliver(hint.text)
            again = await move(ann.at(other), game_id)
            assert (await next_of(updates)).time == again.time != lost.time
