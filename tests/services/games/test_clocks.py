import asyncio

from msgspec.structs import replace

from citadels import engine
from citadels.eventstore import EventStore, NewEvent
from citadels.services.games import timekeeper
from citadels.tables import events
from citadels.tables.clock import Timing
from citadels.v1 import table_pb2 as pb
from tests.postgres import open_database, sql
from tests.services.callers import refused
from tests.services.stages import duel, first_move, has_ended, lobby
from tests.tables.tables import seeded
from tests.waiting import until

SECOND = {"seconds": 1}
OVERDUE = 200  # ten of the poll's batches in the test, as 2,000 are on a real node
COUNT_WRITES = """
CREATE TABLE writes (id text);
CREATE FUNCTION count_write() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN INSERT INTO writes VALUES (NEW.game_id); RETURN NULL; END';
CREATE TRIGGER counted AFTER INSERT OR UPDATE ON games FOR EACH ROW EXECUTE FUNCTION count_write()
"""


def is_kind(kind):
    return lambda update: update.action.kind == kind


async def test_a_bot_moves_when_the_deadline_passes_and_the_event_says_so(ann, ben):
    game_id = await duel(ann, ben, time_limit=SECOND)
    asked = await ann.now(game_id, revision=4)
    moved = await ann.until(game_id, is_kind(pb.ACTION_KIND_MOVED), after_revision=4)

    deadline = asked.view.prompt.deadline.ToMilliseconds()
    assert asked.time.ToMilliseconds() + 1000 == deadline <= moved.time.ToMilliseconds()
    assert (moved.action.seat, moved.action.mover) == (1, pb.MOVER_CLOCK)
    assert "Ann" in moved.action.text
    with refused("PROMPT_CLOSED", "Your time ran out first"):
        await ann.answer(asked, moved.action.notation)


async def test_a_game_whose_player_has_gone_still_finishes(ann):
    game_id = await lobby(ann, bots=["greedy"], start_when_full=True, time_limit=SECOND)
    updates = await ann.watch(game_id)

    held = next(update for update in updates if update.action.kind == pb.ACTION_KIND_LEFT)
    movers = [update.action.mover for update in updates[: held.revision] if update.action.seat == 1]
    assert movers.count(pb.MOVER_CLOCK) == 3
    assert updates[-1].game.end_reason == pb.END_REASON_FINISHED


async def test_a_bot_holds_a_seat_until_its_player_takes_it_back(ann, ben):
    game_id = await duel(ann, ben, bot_pace={"seconds": 60})
    asked = await ann.now(game_id)
    await ann.LeaveGame(game_id=game_id)

    seat = (await ben.now(game_id)).game.seats[0]
    assert (seat.name, seat.bot) == ("Ann", "greedy")
    assert not (await ann.now(game_id)).view.prompt.offers
    with refused("SEAT_HELD"):
        await ann.answer(asked, first_move(asked))
    assert not (await ann.JoinGame(game_id=game_id)).game.seats[0].bot
    assert (await ann.answer(asked, first_move(asked))).action.mover == pb.MOVER_PLAYER


async def test_an_idle_lobby_and_an_idle_untimed_game_end_as_abandoned(node):
    async with node({"lobby_idle": 1500, "game_idle": 200}) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        timed = await duel(ann, ben, time_limit={"seconds": 600})
        for game_id in await duel(ann, ben), await lobby(ann):
            last = await anyone.until(game_id, has_ended)
            assert last.game.end_reason == pb.END_REASON_ABANDONED
        assert not has_ended(await anyone.now(timed))


async def test_bots_go_on_after_a_restart(node):
    async with node({"bot_pace": 1000}) as anyone:
        host = await anyone.player("Ann")
        game_id = await lobby(host, bots=["greedy"] * 2, host_only=True, start_when_full=True)
    async with node() as anyone:
        updates = await anyone.watch(game_id)
    assert updates[-1].game.end_reason == pb.END_REASON_FINISHED


async def test_an_outage_costs_no_player_a_move(node):
    async with node() as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        game_id = await duel(ann, ben, time_limit={"seconds": 3})
        asked = await ann.now(game_id)
    await asyncio.sleep(3.1)

    async with node() as anyone:
        ann = ann.at(anyone)
        extended = await anext(ann.updates(game_id, after_revision=asked.revision))
        assert extended.action.kind == pb.ACTION_KIND_EXTENDED
        assert extended.view.prompt.deadline.seconds >= extended.time.seconds + 10
        assert (await ann.answer(asked, first_move(asked))).action.mover == pb.MOVER_PLAYER


async def test_a_due_time_stored_too_early_is_put_right(ann, database_url):
    game_id = await lobby(ann)
    [(due,)] = sql(database_url, "SELECT due_ms FROM games")
    sql(database_url, "UPDATE games SET due_ms = 0")

    while sql(database_url, "SELECT due_ms FROM games") != [(due,)]:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    assert (await ann.now(game_id)).revision == 2


async def test_a_node_that_comes_back_to_overdue_games_writes_each_once(
    node, database_url, monkeypatch
):
    monkeypatch.setattr(timekeeper, "_BATCH", 20)
    monkeypatch.setattr(timekeeper, "POLL_SECONDS", 0.01)
    [(now,)] = sql(database_url, "SELECT (extract(epoch FROM now()) * 1000)::bigint")
    setup = engine.check(engine.Setup(seats=2))
    created = events.encode(replace(seeded(), setup=setup))
    async with open_database(database_url) as database:
        store, long_ago = EventStore(database), now - 2 * Timing().lobby_idle
        first = [NewEvent(long_ago, events.FORMAT, created)]
        await asyncio.gather(*(store.append(f"g{n}", 1, first, long_ago) for n in range(OVERDUE)))
    sql(database_url, COUNT_WRITES)

    async with node(), node():
        await until(lambda: sql(database_url, "SELECT count(due_ms) FROM games") == [(0,)])
    assert sql(database_url, "SELECT count(*), count(DISTINCT id) FROM writes") == [(OVERDUE,) * 2]


async def test_an_exhibition_is_played_only_for_a_visitor_and_kept_for_a_day(node, database_url):
    async with node(exhibition=True) as anyone:
        assert sql(database_url, "SELECT count(*) FROM games") == [(0,)]
        [first] = (await anyone.ListGames()).games
        assert (await anyone.until(first.id, has_ended)).game.end_reason == pb.END_REASON_FINISHED
        assert sql(database_url, "SELECT count(*) FROM games") == [(1,)]
        sql(database_url, "UPDATE listings SET sort_key = sort_key - 86400001")
        second = (await anyone.GetBestGame()).game
        sql(database_url, "UPDATE jobs SET run_at = now() WHERE kind = 'prune_exhibitions'")
        await until(lambda: sql(database_url, "SELECT game_id FROM games") == [(second.id,)])


async def test_a_game_whose_bot_fails_is_tried_again(ann, monkeypatch):
    faults, choose = [KeyError()], timekeeper.quick_move

    def flaky(bot, table):
        if faults:
            raise faults.pop()
        return choose(bot, table)

    monkeypatch.setattr(timekeeper, "quick_move", flaky)
    monkeypatch.setattr(timekeeper, "_RETRY", 10)
    game_id = await lobby(ann, bots=["greedy"] * 2, host_only=True, start_when_full=True)

    assert (await ann.until(game_id, has_ended)).game.end_reason == pb.END_REASON_FINISHED
    assert not faults
