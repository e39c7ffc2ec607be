import asyncio
import random
from functools import partial

import psycopg
import pytest

from citadels.eventstore import Conflict, EventStore, Listing, NewEvent, Rejected, batching
from tests.eventstore.samples import AT, events, listing, on_list, outcomes, values
from tests.postgres import open_database, sql
from tests.waiting import until


@pytest.fixture
def endless_wait(monkeypatch):
    monkeypatch.setattr(batching, "_PATIENCE", 1e12)
    monkeypatch.setattr(batching, "_LONGEST_WAIT", 1e6)


async def together(store, revision, game_ids):
    await asyncio.gather(*(store.append(each, revision, events(0), None) for each in game_ids))


async def test_appends_made_together_share_a_transaction(store, commits, database_url):
    await asyncio.gather(*(store.append(f"g{n}", 1, events(n, n), None) for n in range(50)))
    assert commits == [100]
    assert sql(database_url, "SELECT count(DISTINCT xmin::text) FROM events") == [(1,)]


@pytest.mark.usefixtures("endless_wait")
async def test_a_lone_append_waits_for_no_batch(store, commits):
    for game_id, revision in [("a", 1), ("a", 2), ("b", 1), ("c", 1), ("a", 3)]:
        await store.append(game_id, revision, events(0), None)
    assert commits == [1] * 5


@pytest.mark.usefixtures("endless_wait")
async def test_games_that_shared_a_commit_share_the_next_though_they_trickle_in(store, commits):
    await together(store, 1, "abcde")
    appends = []
    for game_id in "abcde":
        appends.append(asyncio.create_task(store.append(game_id, 2, events(0), None)))
        await asyncio.sleep(0.005)
    await asyncio.gather(*appends)
    assert commits == [5, 5]


@pytest.mark.usefixtures("endless_wait")
async def test_a_full_batch_waits_for_nothing(store, commits):
    await together(store, 1, [f"g{n}" for n in range(256)])
    await together(store, 2, [f"g{n}" for n in range(128)])
    assert commits == [128] * 3


async def test_an_append_waits_only_once_for_company_that_does_not_come(store, commits, request):
    await together(store, 1, "ab")
    request.getfixturevalue("endless_wait")
    for revision in 2, 3:
        await together(store, revision, "a")
    assert commits == [2, 1, 1]


async def test_only_a_stored_append_is_followed_up_even_if_its_caller_has_gone(store):
    followed = []
    won, lost = (
        asyncio.create_task(store.append("g", 1, events(0), None, then=partial(followed.append, n)))
        for n in (1, 2)
    )
    await asyncio.sleep(0)
    won.cancel()
    assert await outcomes(lost) == [Conflict]
    assert followed == [1]


async def test_of_one_revision_twice_in_a_batch_one_wins_with_its_projections(store, commits):
    for revision in (1, 2):
        assert await outcomes(
            store.append("g", revision, events("won"), 5, listing("won")),
            store.append("g", revision, events("lost", "lost"), None, listing("lost")),
            store.append("g", revision + 2, events("gap"), None, listing("lost")),
            store.append("a", revision, events("other"), None),
        ) == [None, Conflict, Conflict, None]
    assert commits == [2, 2]
    assert await values(store, "g") == ["won", "won"]
    assert await store.due(5, 9) == await on_list(store, "won") == ["g"]
    assert await on_list(store, "lost") == []


async def test_a_bad_row_harms_no_other_of_its_batch(store):
    good = events("good")
    payloads = [b'"\\u0000"', b"{", b"", b'"\xff"', b"1e999999", b'0]]},{"events":[[0,0,0']
    bad = [
        *(("bad", 1, [*good, NewEvent(AT, 1, payload)], None) for payload in payloads),
        ("bad", 1, [], None),
        ("bad", 1, [NewEvent(10**18, 1, b"0")], None),
        ("bad", 2**31, good, None),
        ("bad", 1, good, 2**63),
        ("bad", 1, good, None, Listing(("all",), b"nonsense", 0)),
        ("bad", 1, good, None, listing(random.Random(0).randbytes(9000).hex())),
        ("bad\0", 1, good, None),
        ("bad\ud800", 1, good, None),
    ]
    innocents = [f"{letter}{number}" for letter in "az" for number in range(5)]
    appends = [*((game_id, 1, good, None) for game_id in innocents), *bad]
    results = await outcomes(*(store.append(*append) for append in appends))
    assert results == [None] * len(innocents) + [Rejected] * len(bad)
    assert [game_id async for game_id in store.stream_ids()] == innocents
    assert [await values(store, game_id) for game_id in innocents] == [["good"]] * len(innocents)


async def test_a_refusal_quotes_no_payload(store):
    with pytest.raises(Rejected) as refusal:
        await store.append("g", 1, events({"hand": "castle\0"}), None)
    assert "castle" not in str(refusal.value)
    assert refusal.value.__cause__ is None


async def test_a_caller_who_hangs_up_harms_no_other(store):
    appends = [asyncio.create_task(store.append(game_id, 1, events(0), None)) for game_id in "ab"]
    await asyncio.sleep(0)
    appends[0].cancel()
    await appends[1]
    assert await store.heads("ab") == {"a": (1, AT), "b": (1, AT)}


async def test_a_large_append_holds_up_no_other(store, database_url):
    await store.append("import", 1, events(0), None)
    with psycopg.connect(database_url) as holder:
        holder.execute("SELECT FROM games FOR UPDATE")
        large = asyncio.create_task(store.append("import", 2, events(*["x" * 400] * 100), None))
        await until(lambda: sql(database_url, "SELECT 1 FROM pg_locks WHERE NOT granted"))
        await store.append("other", 1, events(0), None)
        assert not large.done()
    await large
    assert await store.heads(["import", "other"]) == {"import": (101, AT), "other": (1, AT)}


async def test_batches_in_opposite_orders_do_not_deadlock(store, database, database_url):
    await asyncio.gather(*(store.append(game_id, 1, events(0), None) for game_id in "abc"))
    blocked = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with psycopg.connect(database_url) as holder:
        # Unsorted, each batch would take its own end, then wait here in the middle.
        holder.execute("SELECT FROM games WHERE game_id = 'b' FOR UPDATE")
        race = asyncio.gather(
            *(
                outcomes(*(node.append(game_id, 2, events(order), None) for game_id in order))
                for node, order in [(store, "abc"), (EventStore(database), "cba")]
            )
        )
        while sql(database_url, blocked) != [(2,)]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert sorted(await race, key=str) == [[Conflict] * 3, [None] * 3]


async def test_racing_nodes_store_exactly_what_they_acknowledge(store, database_url):
    chance = random.Random(1)
    acknowledged = {f"g{number}": {} for number in range(8)}

    async def play(node, name, game_id):
        for turn in range(15):
            revision = len(await node.read(game_id)) + 1
            mine = [f"{name} {turn} {part}" for part in range(chance.randint(1, 3))]
            if await outcomes(node.append(game_id, revision, events(*mine), None)) == [None]:
                assert revision not in acknowledged[game_id]
                acknowledged[game_id].update(enumerate(mine, revision))

    async with open_database(database_url) as second:
        nodes = {"one": store, "same": store, "other": EventStore(second)}
        await asyncio.gather(
            *(play(node, name, game_id) for name, node in nodes.items() for game_id in acknowledged)
        )
    for game_id, expected in acknowledged.items():
        assert len(expected) >= 15
        assert dict(enumerate(await values(store, game_id), 1)) == expected
