"""`citadels db`, used beside a node that is serving."""

import json

import pytest

from citadels.v1.table_pb2 import END_REASON_ABORTED, END_REASON_FINISHED
from tests.operations.damage import age, lose_event, spoil_event
from tests.operations.processes import Command, fails, running, succeeds
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.stages import abandoned_duel, duel, first_move, has_ended, lobby, stored
from tests.waiting import until

ON_GAMES = [("check",), ("rebuild",), ("abort", "abc"), ("prune", "--older-than", 1)]


def tables(url):
    return sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")


@pytest.fixture
async def players(database_url):
    # A lobby that a test makes ten days old is not to be abandoned under it.
    async with running(database_url, "--lobby-idle", 10**7) as (_, anyone):
        yield await anyone.player("Ann"), await anyone.player("Ben")


@pytest.fixture
def here(database_url):
    return "--database-url", database_url


async def test_migrate_makes_the_schema_and_can_be_repeated(empty_database_url):
    here = "--database-url", empty_database_url
    for _ in range(2):
        assert await succeeds("db", "migrate", *here) == "The schema is up to date.\n"
    assert await succeeds("db", "check", *here) == "Games that fold: 0.\n"


@pytest.mark.parametrize("command", ON_GAMES, ids=lambda command: command[0])
async def test_the_wrong_database_is_left_as_it_was(command, empty_database_url, tmp_path):
    said = await fails("db", *command, "--database-url", empty_database_url)
    assert "has no Citadels schema" in said
    assert tables(empty_database_url) == []

    mistyped = empty_database_url.replace("/test_", "/tset_")
    assert "does not exist" in await fails("db", *command, "--database-url", mistyped)
    assert "There is no database in" in await fails("db", *command, "--data-dir", tmp_path / "no")
    assert not (tmp_path / "no").exists()


async def test_an_old_schema_is_not_migrated_in_passing(database_url, here):
    sql(database_url, "UPDATE citadels_version SET version_num = '0001'")
    assert "run `citadels db migrate`" in await fails("db", "check", *here)
    assert sql(database_url, "SELECT version_num FROM citadels_version") == [("0001",)]


async def test_distribute_needs_citus(here):
    assert "has no Citus" in await fails("db", "distribute", *here)
    assert "Give the --database-url" in await fails("db", "distribute")


async def test_check_and_rebuild_name_each_damaged_game_and_go_on(players, database_url, here):
    spoilt, gapped, _ = [await duel(*players) for _ in range(3)]
    assert await succeeds("db", "check", *here) == "Games that fold: 3.\n"
    spoil_event(database_url, spoilt, 4)
    lose_event(database_url, gapped, 2)
    for name in "check", "rebuild":
        with Command("db", name, *here) as command:
            assert await command.exited() == 1
            assert set(command.out.splitlines()) == {
                f"{spoilt}: Revision 4 of the game cannot be read.",
                f"{gapped}: Revision 2 of the game cannot be read.",
            }
            assert command.err == "citadels: Games that do not fold: 2 of 3.\n"
    assert "cannot be read" in await fails("db", "abort", spoilt, *here)


@pytest.mark.parametrize(
    "damage",
    [
        "TRUNCATE games, listings, summaries",
        "UPDATE games SET revision = 99, due_ms = 1e15; UPDATE summaries SET summary = '{}'",
    ],
)
async def test_rebuild_restores_lists_and_due_times(damage, players, database_url, here):
    def projections():
        derived = "games", "listings", "summaries"
        return [sql(database_url, f"TABLE {name} ORDER BY 1, 2") for name in derived]

    ann, ben = players
    await lobby(ann, private=True)
    await abandoned_duel(ann, ben)
    prompt = await ann.now(await duel(ann, ben, time_limit={"seconds": 3600}))
    before, events = projections(), stored(database_url)
    sql(database_url, damage)
    assert await succeeds("db", "rebuild", *here) == "Games rebuilt: 3.\n"
    await until(lambda: projections() == before)  # a node puts the due times right
    assert stored(database_url) == events
    await ann.answer(prompt, first_move(prompt))


async def test_abort_ends_a_game_for_its_watchers(players, here):
    ann, ben = players
    game_id = await duel(ann, ben)
    stream = ben.updates(game_id)
    await anext(stream)
    assert await succeeds("db", "abort", game_id, *here) == "The game is aborted.\n"
    assert [update.game.end_reason async for update in stream] == [END_REASON_ABORTED]
    assert "has ended (aborted)" in await fails("db", "abort", game_id, *here)
    assert "no game with the id or invite code" in await fails("db", "abort", "abc", *here)
    private = await ann.CreateGame(options={"private": True})
    await succeeds("db", "abort", private.invite_code.lower(), *here)
    assert (await ann.now(private.game.id)).game.end_reason == END_REASON_ABORTED


async def test_prune_deletes_only_whole_games_that_ended_long_ago(players, database_url, here):
    ann, ben = players
    old = await abandoned_duel(ann, ben, private=True)
    record = (await ann.ExportGame(game_id=old)).record
    fork = (await ann.ForkGame(game_id=old, revision=4, options={"bots": ["greedy"]})).game.id
    unfinished, just_ended = await duel(ann, ben), await duel(ann, ben)
    age(database_url, days=10)
    await succeeds("db", "rebuild", *here)
    await succeeds("db", "abort", just_ended, *here)
    imported = (await ben.ImportGame(record=record)).game.id

    prune, events = ("db", "prune", *here, "--older-than"), stored(database_url)
    assert await succeeds(*prune, 11) == "Games pruned: 0.\n"
    assert await succeeds(*prune, 9, "--dry-run") == "Games to prune: 1.\n"
    for nonsense in -1, "nan":
        with Command(*prune, nonsense) as command:
            assert await command.exited() == 2
    assert stored(database_url) == events

    assert await succeeds(*prune, 9) == "Games pruned: 1.\n"
    for table in "events", "games", "listings", "summaries":
        left = sql(database_url, f"SELECT DISTINCT game_id FROM {table}")
        assert {game_id for (game_id,) in left} == {fork, unfinished, just_ended, imported}
    assert set(sql(database_url, "SELECT game_id FROM invites")) == {(fork,), (imported,)}
    with refused("GAME_NOT_FOUND"):
        await ann.now(old)
    await ann.StartGame(game_id=fork)
    await ann.LeaveGame(game_id=fork)
    assert (await ann.until(fork, has_ended)).game.end_reason == END_REASON_FINISHED


async def test_a_running_game_that_does_not_fold_can_be_ended_and_pruned(
    players, database_url, here
):
    ann, ben = players
    cut, gone, sound = [await duel(ann, ben) for _ in range(3)]
    ended = await abandoned_duel(ann, ben)
    for game_id, revision in (cut, 4), (gone, 1), (ended, 4):
        spoil_event(database_url, game_id, revision)
    stream = ben.updates(cut)
    await anext(stream)

    abort = "db", "abort", *here, "--discard-unreadable"
    assert "add --discard-unreadable" in await fails("db", "abort", cut, *here)
    assert await succeeds(*abort, cut) == await succeeds(*abort, sound) == "The game is aborted.\n"
    assert "is deleted" in await succeeds(*abort, gone)
    assert "has ended" in await fails(*abort, ended)
    with refused("DATABASE_WENT_BACK"):
        await anext(stream)
    for game_id, revision in (cut, 4), (sound, 5):
        last = await ann.now(game_id)
        assert (last.revision, last.game.end_reason) == (revision, END_REASON_ABORTED)
    assert await succeeds("db", "prune", *here, "--older-than", 0) == "Games pruned: 3.\n"
    assert stored(database_url) == 0


async def test_status_fails_while_no_node_serves(here):
    with Command("status", "--json", *here) as command:
        assert await command.exited() == 1
        assert command.err == "citadels: All is not well: see nodes.\n"
        assert json.loads(command.out)["well"] is False
