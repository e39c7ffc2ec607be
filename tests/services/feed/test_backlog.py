"""The games of the last release enter the feed, and projections outlive a prune."""

import asyncio
import gzip
import json

import pytest
from sqlalchemy import text

from citadels.cli.postgres import PrivatePostgres
from citadels.eventstore import Database, Feed, Projection, Projector
from citadels.services.games.milestones import Milestone
from citadels.services.migrations import SERVICE_TABLES
from citadels.services.node.features import PROJECTIONS
from citadels.services.node.maintenance import Maintenance
from citadels.tables.refusal import Refusal
from citadels.v1.feed_pb2 import FeedKind
from tests.postgres import fresh_database, sql
from tests.released.test_stored import NEVER, VERSIONS
from tests.services.callers import http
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


async def test_old_games_enter_the_feed_once_and_are_listed_with_results(node, old_url):
    async with node(NEVER, old_url) as anyone, node(NEVER, old_url):
        await until(lambda: not sql(old_url, "SELECT 1 FROM games WHERE enter_ms IS NOT NULL"))
        entered = {}
        async for one in anyone.WatchFeed(no_follow=True):
            entered.setdefault(one.entry.game.id, []).append(FeedKind.Name(one.entry.kind))
        listed = (await anyone.ListGames(page_size=100, state="GAME_STATE_ENDED")).games

    expected = {}
    for game_id, last in LAST.items():
        game = last["game"]
        reached = "rematchOf" not in game, "view" in last, "endReason" in game
        kinds = zip(("OPENED", "STARTED", "ENDED"), reached, strict=True)
        if not game.get("private") and any(reached):
            expected[game_id] = [f"FEED_KIND_{kind}" for kind, so in kinds if so]
    assert entered == expected
    finished = [game for game in listed if game.winners]
    assert len(finished) > 3
    assert all([one.score for one in game.results] == totals(LAST[game.id]) for game in finished)


async def test_a_prune_keeps_old_results_for_a_rebuild(node, old_url, monkeypatch):
    def apply(connection, entries):
        for one in map(Milestone.of, entries):
            for result in one.results:
                row = {"game": one.game_id, "seat": result.seat, "score": result.score}
                connection.execute(text("INSERT INTO scores VALUES (:game, :seat, :score)"), row)

    scores = Projection("scores", apply, lambda c: c.execute(text("DELETE FROM scores")))
    monkeypatch.setitem(PROJECTIONS, scores.name, scores)
    sql(old_url, "CREATE TABLE scores (game text, seat integer, score integer)")
    database = Database(old_url, timeout=60)
    try:
        await database.migrate(SERVICE_TABLES)
        maintenance = await Maintenance.of(database)
        assert await maintenance.prune(-(10**12), dry_run=False) > 3
        await Feed(database).publish()
        await Projector(database, Feed(database), scores).catch_up()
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
    async with node(NEVER, old_url) as anyone:

        def measured():
            with http(f"{anyone.node.http_url}/metrics") as page:
                return b'citadels_projection_lag{projection="scores"} 0.0' in page.read()

        await until(lambda: asyncio.to_thread(measured))
