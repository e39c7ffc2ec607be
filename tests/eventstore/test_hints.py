import asyncio
import contextlib
from urllib.parse import urlsplit

import psycopg
import pytest

from citadels.eventstore import Conflict, EventStore, InvalidUrl, NatsHints, NotifyHints
from citadels.eventstore.hints import notify
from tests.eventstore.samples import events, outcomes
from tests.postgres import free_port, nats_server, open_database, pgbouncer, sql
from tests.relay import Relay
from tests.waiting import until


class Node:
    """Runs hints, and notes what they bring."""

    def __init__(self, hints):
        self.hints = hints
        self.heard = []
        self.reconnects = 0
        hints.listen(lambda *hint: self.heard.append(hint), self._count)

    def _count(self):
        self.reconnects += 1

    async def __aenter__(self):
        self._task = asyncio.create_task(self.hints.run())
        return self

    async def __aexit__(self, *_):
        self._task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await self._task

    async def reach(self, other, key, subject=""):
        """Repeats a hint until it gets through."""
        await until(lambda: (key, 0) in other.heard or self.hints.publish(key, 0, subject))


@pytest.fixture(params=["notify", "pgbouncer", "nats"])
async def new_hints(request, database, database_url):
    if request.param == "notify":
        yield lambda: NotifyHints(database)
    elif request.param == "pgbouncer":
        with pgbouncer(database_url) as url:
            async with open_database(url) as pooled:
                yield lambda: NotifyHints(pooled, listen_url=database_url)
    else:
        with nats_server() as url:
            yield lambda: NatsHints(url)


async def test_commits_and_keys_reach_other_nodes_and_not_their_own(new_hints, database):
    async with Node(new_hints()) as one, Node(new_hints()) as other:
        other.hints.want("g")
        await one.reach(other, "ready", subject="g")
        await other.reach(one, "back")
        store = EventStore(database, one.hints)
        assert await outcomes(
            store.append("g", 1, events(1, 2), None), store.append("lost", 5, events(1), None)
        ) == [None, Conflict]
        many = {f"player:{number} 王 {'x' * 30}": number for number in range(1000)}
        for key, revision in many.items():
            one.hints.publish(key, revision)
            one.hints.publish(key, -1)
        await one.reach(other, "done")
        await until(lambda: ("g", 2) in other.heard)
    assert dict(other.heard) == {"ready": 0, "g": 2, **many, "done": 0}
    assert set(one.heard) == {("back", 0)}


@pytest.mark.parametrize("subject", ["g", "*", "a.> b\r\n王"])
async def test_nats_brings_a_subject_from_when_it_says_so_until_the_last_release(subject):
    async def heard(revision):
        for key in subject, "unwanted":
            one.hints.publish(key, revision, key)
        await one.reach(other, f"after {revision}")
        return (subject, revision) in other.heard

    with nats_server() as url:
        async with Node(NatsHints(url)) as one, Node(NatsHints(url)) as other:
            subscribed = []
            other.hints.listen(lambda *_: None, lambda: None, subscribed.extend)
            await one.reach(other, "ready")
            assert not await heard(1)
            with other.hints.wanting(subject):
                with other.hints.wanting(subject):
                    await until(lambda: subscribed == [subject])
                    assert await heard(2)
                assert await heard(3)
            other.hints.want("later")
            await until(lambda: subscribed == [subject, "later"])
            assert not await heard(4)
    assert "unwanted" not in dict(other.heard)


async def test_past_a_limit_on_subscriptions_nats_brings_every_subject(tmp_path, caplog):
    (settings := tmp_path / "nats.conf").write_text("max_subscriptions: 3")
    with nats_server(None, "--config", settings) as url:
        async with Node(NatsHints(url)) as one, Node(NatsHints(url)) as other:
            for subject in "abcdef":
                other.hints.want(subject)
            await until(lambda: "maximum subscriptions" in caplog.text.lower())
            for subject in "abcdef":
                await one.reach(other, subject, subject)


async def test_a_lone_node_sends_no_hints_until_another_joins(database, database_url):
    async with Node(NotifyHints(database)) as first:
        await until(lambda: first.reconnects)
        with psycopg.connect(database_url, autocommit=True) as bystander:
            bystander.execute("LISTEN citadels_hints")
            first.hints.publish("alone", 1)
            async with Node(NotifyHints(database)) as second:
                # Once for its own greeting, once for the answer to it.
                await until(lambda: second.reconnects == 2)
                first.hints.publish("joined", 1)
                await until(lambda: second.heard)
            sent = "".join(notice.payload for notice in bystander.notifies(timeout=0.1))
    assert second.heard == [("joined", 1)]
    assert "joined" in sent
    assert "alone" not in sent


async def test_notify_survives_a_cut_connection_and_a_strangers_message(database, database_url):
    async with Node(NotifyHints(database)) as one, Node(NotifyHints(database)) as other:
        await until(lambda: other.reconnects == 2)
        sql(
            database_url,
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND query LIKE 'LISTEN%'",
        )
        await until(lambda: other.reconnects == 3)
        sql(database_url, "NOTIFY citadels_hints, 'not a hint'")
        await one.reach(other, "again")
    assert set(other.heard) == {("again", 0)}


async def test_a_node_that_cannot_listen_through_pgbouncer_says_so_and_still_sends(
    database, database_url, caplog, monkeypatch
):
    monkeypatch.setattr(notify, "_GREET_SECONDS", 0.3)
    with pgbouncer(database_url) as url:
        async with (
            open_database(url) as pooled,
            Node(NotifyHints(pooled)) as deaf,
            Node(NotifyHints(database)) as other,
        ):
            await until(lambda: "LISTEN hears nothing at 127.0.0.1" in caplog.text)
            await deaf.reach(other, "sent")
            for _ in range(8):  # each of the pool's connections, in turn
                assert ("citadels_hints",) not in sql(url, "SELECT pg_listening_channels()")
    assert set(other.heard) == {("sent", 0)}


async def test_an_unreachable_carrier_is_reported_without_its_password(database, caplog):
    place = f"ann:hunter2@127.0.0.1:{free_port()}"
    async with (
        Node(NotifyHints(database, f"postgres://{place}")),
        Node(NatsHints(f"nats://{place}")),
    ):
        await until(lambda: "NATS is unavailable" in caplog.text and "database at" in caplog.text)
    assert "hunter2" not in caplog.text


async def test_a_passing_trouble_does_not_hide_a_lasting_one(database_url, caplog, monkeypatch):
    monkeypatch.setattr(notify, "_GREET_SECONDS", 0.3)
    with pgbouncer(database_url) as url:
        pooler = urlsplit(url).netloc.partition("@")[2]
        async with open_database(url) as pooled, Relay(pooler) as relay:
            relay.refusing = True
            async with Node(NotifyHints(pooled, url.replace(pooler, relay.address))):
                await until(lambda: "will arrive late" in caplog.text)
                relay.refusing = False
                await until(lambda: "LISTEN hears nothing" in caplog.text)


async def test_nats_may_start_late_and_restart():
    port = free_port()
    url = f"nats://127.0.0.1:{port}"
    async with Node(NatsHints(url)) as one, Node(NatsHints(url)) as other:
        other.hints.want("g")
        await asyncio.sleep(0.05)
        for start in (1, 2):
            with nats_server(port):
                await one.reach(other, f"start {start}", subject="g")
                await until(lambda start=start: other.reconnects == start)
    assert set(other.heard) == {("start 1", 0), ("start 2", 0)}


@pytest.mark.parametrize("url", ["", "localhost", "http://localhost", "nats://a:secret@host:x"])
def test_a_malformed_nats_url_is_refused(url):
    with pytest.raises(InvalidUrl, match="nats://HOST:PORT"):
        NatsHints(url)


async def test_a_listen_url_past_pgbouncer_hears(database, database_url):
    with pgbouncer(database_url) as url:
        async with (
            open_database(url) as pooled,
            Node(NotifyHints(pooled, database_url)) as one,
            Node(NotifyHints(database)) as other,
        ):
            await other.reach(one, "heard")
    assert set(one.heard) == {("heard", 0)}


@pytest.mark.parametrize(
    ("flags", "login"),
    [(["--user", "a@b", "--pass", "p/w%,"], "a%40b:p%2Fw%25%2C"), (["--auth", "t/k"], "t%2Fk")],
)
async def test_nats_credentials_are_percent_decoded(flags, login):
    with nats_server(None, *flags) as server:
        url = server.replace("//", f"//{login}@")
        async with Node(NatsHints(url)) as one, Node(NatsHints(url)) as other:
            await one.reach(other, "in")
    assert set(other.heard) == {("in", 0)}
