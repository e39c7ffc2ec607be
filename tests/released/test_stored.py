"""What each version of the formats stored still opens, replays the same and plays on."""

import gzip
import json
import random
from pathlib import Path
from typing import get_args

import pytest

from citadels import engine
from citadels.cli.postgres import PrivatePostgres
from citadels.competition import tournament_events
from citadels.engine.history.events import AnyFact, AnyStep
from citadels.engine.model.play import Play
from citadels.engine.model.state import Question
from citadels.services.review.version import reviewer_version
from citadels.tables import events
from citadels.tables.verify import Verifier
from tests.postgres import fresh_database, sql
from tests.released.make import node
from tests.released.stored import (
    ACCOUNT,
    answered,
    has_forfeit,
    kinds,
    shown,
    unforfeited,
    unlabelled,
    unrated,
    within,
)
from tests.services.callers import Caller, choose
from tests.services.ratings.results import all_counted
from tests.waiting import until

VERSIONS = sorted(Path(__file__).parent.glob("format-*"))
BEFORE_FORFEITS = VERSIONS[:2]
NEVER = {"lobby_idle": 10**13, "game_idle": 10**13}
# Their rows last only until a node has dealt with them.
QUEUES = {
    "outbox",
    "room_claims",
    "charges",
    "allowances",
    "player_changes",
    "jobs",
    "looks",
    "upgrade_batches",
}
UNWRITTEN = {"address", "hurried"}  # one is no longer stored, and the other takes a busy machine


def of_versions(folders):
    return pytest.mark.parametrize("version", folders, indirect=True, ids=lambda one: one.name)


since_format_2, newest = of_versions(VERSIONS[1:]), of_versions(VERSIONS[-1:])


@pytest.fixture(scope="module", params=VERSIONS, ids=lambda folder: folder.name)
def version(request, tmp_path_factory):
    """A version's folder, and a server that holds its database."""
    with PrivatePostgres(tmp_path_factory.mktemp("released")) as server:
        server.restore(request.param / "database.dump")
        yield request.param, server.url


@pytest.fixture
async def restored(version):
    """What the version showed, and callers of a node on a copy of its database."""
    folder, url = version
    expected = json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))
    with fresh_database(url, "postgres") as copy:
        async with node(copy, **NEVER) as anyone:
            expected["url"] = copy
            tokens = expected["tokens"] | {"": ""}
            yield expected, {one: Caller(anyone.channel, tokens[one]) for one in tokens}


async def test_every_game_replays_the_same_even_under_a_changed_rule(
    restored, version, monkeypatch
):
    gain = Play.gain
    monkeypatch.setattr(Play, "gain", lambda play, seat, gold, why: gain(play, seat, gold + 5, why))
    game = engine.Game.create(engine.read_position('seats = [{characters = ["king"]}, {}]'))
    game.play("take_gold")
    assert game.view(1).seats[0].gold == 7

    expected, callers = restored
    for game_id, updates in expected["games"].items():
        host = callers[updates[-1]["game"].get("hostId", "")]
        today = await shown(host, game_id)
        same = unforfeited(updates) if version[0] in BEFORE_FORFEITS else updates
        assert within(same, today) == same
        if has_forfeit(game := today[-1]["game"]):
            results = sorted(game["results"], key=lambda one: one["place"])
            assert game["winners"] == [results[0]["seat"]]
            assert (results[0].get("forfeit"), results[-1].get("forfeit")) == (None, True)


@since_format_2
async def test_accounts_ratings_tournaments_chat_acts_and_the_feed_read_the_same(restored, version):
    expected, callers = restored
    assert len(expected["calls"]) > 10
    await until(lambda: all_counted(expected["url"]))
    for player, name, fields, old in expected["calls"]:
        new = await answered(callers[player], name, fields)
        if name == "WatchFeed":  # which may have grown, and no longer shows imports
            old = [entry for entry in old if not entry["game"].get("imported")]
            new = new[: len(old)]
        assert old
        if version[0] in BEFORE_FORFEITS:  # the upgrade computes results and ratings again
            old = unforfeited(unrated(old) if name == "GetProfile" else old)
        old = unlabelled(old)
        assert within(old, new) == old, name
    assert (await callers[""].SignIn(**ACCOUNT)).player.name == "Ann"


@since_format_2
async def test_a_stored_review_is_read_by_its_reviewer_and_replaced_by_another(restored):
    async def read():
        parts = restored[1][""].ReviewGame(game_id=game_id)
        return [(one.revision, [*one.chances]) async for part in parts for one in part.moments]

    url = restored[0]["url"]
    [(game_id, moments)] = sql(url, "SELECT game_id, moments FROM reviews")
    stored = [(moment["revision"], moment["chances"]) for moment in map(json.loads, moments)]
    sql(url, f"UPDATE reviews SET version = '{reviewer_version()}'")
    assert await read() == stored
    sql(url, "UPDATE reviews SET version = 'older', moments = '{}'")
    anew = await read()
    assert ([*dict(anew)], anew[-1]) == ([*dict(stored)], stored[-1])
    assert sql(url, "SELECT version FROM reviews") == [(reviewer_version(),)]


async def test_every_running_game_plays_on(restored):
    expected, callers = restored
    running = [one[-1] for one in expected["games"].values() if "prompt" in one[-1].get("view", ())]
    assert len(running) > 10
    for last in running:
        prompt = last["view"]["prompt"]
        mover = callers[last["game"]["seats"][prompt["seat"] - 1]["playerId"]]
        asked = await mover.now(last["gameId"])
        moved = await mover.answer(asked, choose(asked, random.Random(1)))
        assert moved.revision == last["revision"] + 1


async def test_a_forks_fork_plays_on_to_a_record_that_verifies(restored):
    expected, callers = restored
    [game] = [
        one[-1]["game"]
        for one in expected["games"].values()
        if "forkedFrom" in one[-1]["game"] and "endReason" not in one[-1]["game"]
    ]
    host = callers[game["hostId"]]
    await host.play(game["id"])

    verifier = Verifier((await host.ExportGame(game_id=game["id"])).record)
    list(verifier)
    assert verifier.history[-1].outline.end_reason == "finished"


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
def test_every_record_verifies(folder):
    verifiers = [Verifier(gzip.decompress(file.read_bytes())) for file in folder.glob("*.jsonl.gz")]
    assert len(verifiers) > 5
    assert all(len(list(verifier)) >= len(verifier.history) > 4 for verifier in verifiers)


def tags(union):
    return {kind.__struct_config__.tag for kind in get_args(union)}


@newest
def test_the_newest_version_has_rows_in_every_table_of_today(version, database_url):
    tables = sql(database_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    empty = {name for (name,) in tables if not sql(version[1], f"TABLE {name} LIMIT 1")}
    assert empty <= QUEUES
    stored = sql(version[1], "SELECT payload ->> 'type' FROM events WHERE game_id ~ '^tournament:'")
    assert {tag for (tag,) in stored} == tags(tournament_events.Event)


@newest
def test_the_newest_version_has_every_kind_of_event_fact_and_step(version):
    stored = [
        payload for (payload,) in sql(version[1], "SELECT payload FROM events WHERE game_id !~ ':'")
    ]
    plays = {kind for event in stored for kind in kinds(event.get("play", {}))}
    assert {event["type"] for event in stored} == tags(events.Event)
    fields = {(event["type"], field) for event in stored for field in event}
    declared = {
        (kind.__struct_config__.tag, field)
        for kind in get_args(events.Event)
        for field in set(kind.__struct_fields__) - UNWRITTEN
    }
    assert declared - fields == set()
    assert {tag for field, tag in plays if field == "fact"} == tags(AnyFact)
    assert {tag for field, tag in plays if field == "step"} == tags(AnyStep)

    games = json.loads(gzip.decompress((version[0] / "expected.json.gz").read_bytes()))["games"]
    waiting = {one[-1].get("view", {}).get("prompt", {}).get("kind") for one in games.values()}
    questions = [step for step in get_args(AnyStep) if issubclass(step, Question)]
    assert waiting - {None} == {question.__struct_config__.tag for question in questions}


@of_versions(VERSIONS[:2])
async def test_the_key_that_hashed_addresses_is_gone_and_rematches_are_still_found(
    restored, version
):
    expected, callers = restored
    old, new = (sql(url, "SELECT secret FROM server_key") for url in (version[1], expected["url"]))
    assert len(old) == len(new) == 1
    assert old != new
    games = [updates[-1]["game"] for updates in expected["games"].values()]
    for game in games:
        if "rematchOf" in game and "endReason" not in game:
            found = await callers[game["hostId"]].GetGame(game_id=game["rematchOf"])
            assert found.rematch_game_id == game["id"]
