"""Upgrading the database of release 1.0, which has no feed."""

import asyncio
import gzip
import json
import re

import pytest
from prometheus_client import generate_latest
from sqlalchemy import text

from citadels.cli.postgres import PrivatePostgres
from citadels.eventstore import Database, Feed, Projection, Rejected
from citadels.services.games.milestones import GameMilestone
from citadels.services.migrations import SERVICE_TABLES
from citadels.services.node.features import PROJECTIONS, UPGRADE_STEPS
from citadels.services.node.maintenance import Maintenance
from citadels.services.node.upgrade import upgrade
from citadels.services.runtime.upgrade_steps import UpgradeStep
from citadels.tables.refusal import Refusal
from citadels.v1.feed_pb2 import FeedKind
from tests.eventstore.test_feed import running
from tests.postgres import fresh_database, open_database, sql
from tests.released.make import node
from tests.released.test_stored import NEVER, VERSIONS
from tests.waiting import until

STORED = json.loads(gzip.decompress((VERSIONS[0] / "expected.json.gz").read_bytes()))["games"]
LAST = {game_id: updates[-1] for game_id, updates in STORED.items()}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    with PrivatePostgres(tmp_path_factory.mktemp("released")) as server:
        server.restore(VERSIONS[0] / "database.dump")
        yield server.url


@pytest.fixture
def old_url(released):
    with fresh_database(released, "postgres") as copy:
        yield copy


def totals(update):
    return [score.get("total", 0) for score in update["view"]["result"]["scores"]]


async def test_an_upgrade_is_refused_while_an_older_node_beats(old_url):
    async def beat():
        while True:
            sql(old_url, "UPDATE heartbeat SET at_ms = date_part('epoch', now()) * 1000")
            await asyncio.sleep(0.05)

    async with running(beat()), open_database(old_url) as database:
        with pytest.raises(Rejected, match="stop every node"):
            await upgrade(database, print)
    assert sql(old_url, "TABLE citadels_version") == [("0002",)]


async def test_a_damaged_game_does_not_stop_an_upgrade(old_url):
    sql(old_url, "INSERT INTO games VALUES ('bad', 1)")
    sql(old_url, "INSERT INTO events VALUES ('bad', 1, 1, now(), '{}')")
    async with open_database(old_url) as database:
        await upgrade(database, print)
    assert {game_id for (game_id,) in sql(old_url, "SELECT game_id FROM feed")} == LAST.keys()


async def test_an_upgrade_that_was_cut_short_is_finished_by_two_and_enters_each_game_once(
    old_url, monkeypatch
):
    done, step, said = [], UPGRADE_STEPS["games"], []

    def die_at_the_third(connection, game_ids):
        step.work(connection, game_ids)
        done.append(game_ids)
        if len(done) == 3:
            raise KeyError

    async with open_database(old_url) as one, open_database(old_url) as other:
        await one.migrate(SERVICE_TABLES)
        single = "SELECT 'games', ARRAY[unnest(ids)] FROM whole"
        sql(
            old_url,
            "WITH whole AS (DELETE FROM upgrade_batches WHERE step = 'games' RETURNING ids)"
            f" INSERT INTO upgrade_batches (step, ids) {single}",
        )
        monkeypatch.setitem(UPGRADE_STEPS, "games", UpgradeStep(die_at_the_third))
        with pytest.raises(KeyError):
            await upgrade(one, said.append)
        with pytest.raises(Rejected, match="db migrate"):
            await Maintenance.of(one)
        monkeypatch.setitem(UPGRADE_STEPS, "games", step._replace(work=die_at_the_third))
        await asyncio.gather(upgrade(one, said.append), upgrade(other, said.append))
    assert len(done) == len(LAST) + 1
    assert any(re.fullmatch(r"Upgrading games: \d+ to go\.", line) for line in said)

    async with node(old_url, **NEVER) as anyone:
        entered = {}
        async for one in anyone.WatchFeed(no_follow=True):
            entered.setdefault(one.entry.game.id, []).append(FeedKind.Name(one.entry.kind))
        listed = (await anyone.ListGames(page_size=100, state="GAME_STATE_ENDED")).games

    expected = {}
    for game_id, last in LAST.items():
        game = last["game"]
        reached = "rematchOf" not in game, "view" in last, "endReason" in game
        kinds = zip(("OPENED", "STARTED", "ENDED"), reached, strict=True)
        if not (game.get("private") or game.get("imported")) and any(reached):
            expected[game_id] = [f"FEED_KIND_{kind}" for kind, so in kinds if so]
    assert entered == expected
    finished = [game for game in listed if game.winners]
    assert len(finished) > 3
    assert all([one.score for one in game.results] == totals(LAST[game.id]) for game in finished)


async def test_a_prune_keeps_old_results_for_a_rebuild(old_url, monkeypatch):
    def apply(connection, entries):
        for one in map(GameMilestone.of, entries):
            for result in one.results:
                row = {"game": one.game_id, "seat": result.seat, "score": result.score}
                connection.execute(text("INSERT INTO scores VALUES (:game, :seat, :score)"), row)

    scores = Projection("scores", apply, lambda c: c.execute(text("DELETE FROM scores")))
    monkeypatch.setitem(PROJECTIONS, scores.name, scores)
    sql(old_url, "CREATE TABLE scores (game text, seat integer, score integer)")
    database = Database(old_url, timeout=60)
    try:
        await upgrade(database, print)
        maintenance = await Maintenance.of(database)
        assert await maintenance.prune(-(10**12), dry_run=False) > 3
        sql(old_url, "UPDATE scores SET score = 0")
        assert await maintenance.rebuild("scores") == await Feed(database).end()
        with pytest.raises(Refusal, match=r"Choose lists, .*scores"):
            await maintenance.rebuild("score")
    finally:
        await database.close()
    assert set(sql(old_url, "SELECT * FROM scores")) == {
        (game_id, seat, total)
        for game_id, last in LAST.items()
        if "result" in last.get("view", ())
        for seat, total in enumerate(totals(last), 1)
    }
    async with node(old_url, **NEVER):
        await until(
            lambda: b'citadels_projection_lag{projection="scores"} 0.0' in generate_latest()
        )
