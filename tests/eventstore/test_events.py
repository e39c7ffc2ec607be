import json

import psycopg
import pytest

from citadels.eventstore import Conflict, NewEvent, StreamKind, split_id
from tests.eventstore.samples import AT, events, listing, on_list, outcomes, values
from tests.postgres import sql


async def test_events_come_back_in_order_from_any_revision(store):
    odd = {"text": "王 ' \" \\ %s :x \N{CROWN}", "big": 2**70, "none": None}
    await store.append("g", 1, events("a", odd), None)
    await store.append("g", 3, [NewEvent(AT + 1, 2, b"null")], None)
    assert await values(store, "g") == ["a", odd, None]
    assert await store.read("g", after=2) == [(3, AT + 1, 2, b"null")]
    assert await store.read("g", after=2**40) == await store.read("unknown") == []
    assert await store.heads(["g", "unknown"]) == {"g": (3, AT + 1)}


async def test_times_come_back_to_the_millisecond(store):
    times = [0, 1, -1, 253_402_300_799_999, *range(AT, AT + 1000)]
    await store.append("g", 1, [NewEvent(at, 1, b"0") for at in times], None)
    assert [event.at for event in await store.read("g")] == times


async def test_only_the_next_revision_is_taken_and_a_loser_changes_nothing(store):
    await store.append("g", 1, events("a", "b"), 5, listing("open"))
    for game_id, revision in [("g", -1), ("g", 0), ("g", 1), ("g", 2), ("g", 4), ("new", 2)]:
        with pytest.raises(Conflict):
            await store.append(game_id, revision, events("x", "y", "z"), None, listing("lost"))
    assert await values(store, "g") == ["a", "b"]
    assert [game_id async for game_id in store.stream_ids()] == ["g"]
    assert await store.due(5, 10) == await on_list(store, "open") == ["g"]
    assert await store.count("lost") == 0


async def test_postgresql_refuses_to_change_an_event_even_after_a_prune(store, database_url):
    await store.append("g", 1, events("a"), None)
    await store.prune(["other"])
    for statement in ["UPDATE events SET payload = '1'", "DELETE FROM events", "TRUNCATE events"]:
        with pytest.raises(psycopg.IntegrityError, match="append-only"):
            sql(database_url, statement)
    assert await values(store, "g") == ["a"]


async def test_pruning_removes_whole_games_and_no_others(store):
    for game_id in "abc":
        await store.append(game_id, 1, events(1, 2), 5, listing("all"))
    await store.prune(["a", "c"])
    assert [await values(store, game_id) for game_id in "abc"] == [[], [1, 2], []]
    assert await store.due(5, 10) == await on_list(store, "all") == ["b"]
    assert await outcomes(store.append("a", 3, events(3), None)) == [Conflict]


async def test_due_games_come_longest_overdue_first(store):
    for game_id, due in {"a": 30, "b": 10, "c": None, "d": 20, "e": 31}.items():
        await store.append(game_id, 1, events(1), due)
    assert await store.due(30, 10) == ["b", "d", "a"]
    assert await store.due(30, 1) == ["b"]
    await store.append("b", 2, events(2), None)
    for game_id in "cde":
        await store.postpone(game_id, 25)
    assert await store.due(24, 10) == []
    assert await store.due(30, 10) == ["d", "a"]


async def test_a_listing_stands_until_an_append_replaces_it(store):
    await store.append("g", 1, events(1), None, listing("open", "all", "all"))
    await store.append("g", 2, events(2), None)
    assert await on_list(store, "open") == await on_list(store, "all") == ["g"]
    await store.append("g", 3, events(3), None, listing("all", sort_key=AT, summary={"n": 3}))
    [line] = await store.listed("all", None, 10)
    assert (line.sort_key, json.loads(line.summary)) == (AT, {"n": 3})
    assert (await store.count("open"), await store.count("all")) == (0, 1)


async def test_pages_of_a_list_neither_skip_nor_repeat_games_that_tie(store):
    for number, game_id in enumerate("aBcDeFg"):
        await store.append(game_id, 1, events(1), None, listing("all", sort_key=AT + number // 3))
    pages, before = [], None
    while page := await store.listed("all", before, 2):
        pages.append("".join(line.game_id for line in page))
        before = page[-1].sort_key, page[-1].game_id
    assert pages == ["ge", "FD", "ca", "B"]


async def test_projections_are_rebuilt_only_for_a_game_that_has_not_moved(store):
    await store.append("g", 1, events(1, 2), None, listing("wrong"))
    assert not await store.reproject("g", 1, 5, listing("stale"))
    assert await store.due(5, 10) == await on_list(store, "stale") == []
    assert await store.reproject("g", 2, 5, listing("right"))
    assert await store.due(5, 10) == await on_list(store, "right") == ["g"]
    assert await on_list(store, "wrong") == []


@pytest.mark.parametrize("damage", ["TRUNCATE games, listings", "UPDATE games SET revision = 9"])
async def test_damaged_projections_are_rebuilt_from_events_alone(store, database_url, damage):
    await store.append("g", 1, events(1, 2), None)
    sql(database_url, damage)
    assert [game_id async for game_id in store.stream_ids()] == ["g"]
    assert await store.reproject("g", 2, 5, listing("all"))
    assert not await store.reproject("pruned", 2, 5, listing("all"))
    assert await store.due(5, 10) == await on_list(store, "all") == ["g"]
    await store.append("g", 3, events(3), None)
    assert await values(store, "g") == [1, 2, 3]


async def test_every_game_is_enumerated_once_across_pages(store):
    game_ids = [f"{number:04}" for number in range(1100)]
    await outcomes(*(store.append(game_id, 1, events(1), None) for game_id in game_ids))
    assert [game_id async for game_id in store.stream_ids()] == game_ids


async def test_an_append_that_follows_another_history_conflicts(store):
    await store.append("g", 1, events(1), None)
    with pytest.raises(Conflict):
        await store.append("g", 2, events("other"), None, follows=AT - 1)
    await store.append("g", 2, events(2), None, follows=AT)
    assert await store.heads(["g", "unknown"]) == {"g": (2, AT)}


async def test_a_stream_of_another_kind_is_appended_in_the_callers_transaction(database, store):
    cup = StreamKind("cup")

    def append(revision, follows=None):
        return database.transact(lambda c: cup.append(c, "g", revision, events(revision), follows))

    def append_and_fail(connection):
        cup.append(connection, "g", 2, events("lost"))
        raise KeyError

    await store.append("g", 1, events("a game's"), None)
    assert await append(1)
    assert await outcomes(database.transact(append_and_fail)) == [KeyError]
    assert [await append(1), await append(3), await append(2, AT - 1)] == [False] * 3
    assert await append(2, AT)
    assert (await values(store, "cup:g"), await values(store, "g")) == ([1, 2], ["a game's"])
    assert [split_id(one) async for one in store.stream_ids()] == [(cup, "g"), (("",), "g")]
