"""Finding a game: who meets whom, who loses a seat, and what a retry gets."""

import asyncio
from collections import Counter
from contextlib import aclosing

import pytest

from citadels.services.lobby import matches, matchmaking, seeking_tables
from citadels.services.ratings.rows import RatingRows
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.v1 import table_pb2 as pb
from tests.postgres import sql
from tests.services.callers import Refused, refused
from tests.services.stages import has_ended

DUEL, TRIO = {"setup": {"seats": 2}}, {"setup": {"seats": 3}}
RUNNING = pb.GAME_STATE_RUNNING


@pytest.fixture(autouse=True)
def quick_sweeps(monkeypatch):
    monkeypatch.setattr(seeking_tables, "SWEEP_SECONDS", 0.05)


@pytest.fixture
def ratings(monkeypatch):
    known = {}

    async def ratings_of(rows, players):
        return {player: known.get(player, 0) for player in players}

    monkeypatch.setattr(RatingRows, "ratings_of", ratings_of)
    return known


def names(game):
    return [seat.name for seat in game.seats]


def started(update):
    return update.game.state == RUNNING


async def test_twelve_seekers_on_two_nodes_fill_three_tables(node, anyone, database_url):
    async with node() as other:
        seekers = [await anyone.player(f"P{number}") for number in range(12)]
        # Each asks on both nodes at once, as a retry that overtakes its first attempt does.
        found = await asyncio.gather(
            *(
                seeker.at(port).FindGame(setup={"seats": 4}, request_id="once")
                for seeker in seekers
                for port in (anyone, other)
            )
        )
    assert list(Counter(one.game.id for one in found).values()) == [8, 8, 8]
    games = (await anyone.ListGames()).games
    assert {(game.state, game.origin, game.host_id) for game in games} == {
        (RUNNING, pb.GAME_ORIGIN_MATCHED, "")
    }
    seated = sorted(seat.player_id for game in games for seat in game.seats)
    assert seated == sorted(seeker.id for seeker in seekers)


async def test_only_those_who_want_the_same_table_meet_up_to_a_limit(ann, ben):
    wishes = [DUEL, TRIO, DUEL | {"rated": True}, DUEL | {"time_limit": {"seconds": 9}}, {}]
    tables = [(await ann.FindGame(**wish)).game for wish in wishes]
    assert (len({game.id for game in tables}), tables[2].rated) == (5, True)
    with refused("TOO_MANY_GAMES", "5 kinds"):
        await ann.FindGame(setup={"seats": 5})
    spelled_out = {"setup": tables[0].setup, "time_limit": {"seconds": 60}}
    assert (await ben.FindGame(**spelled_out)).game.id == tables[0].id
    last = (await ann.FindGame(setup={"seats": 5})).game
    with refused("ILLEGAL_SETUP"):
        await ben.FindGame(setup={"seats": 9})
    for call in ann.StartGame, ann.CancelGame, ann.AddBot:
        with refused("NOT_HOST"):
            await call(game_id=last.id)


async def test_a_retry_gets_its_game_and_a_new_request_another(ann, ben):
    game_id = (await ann.FindGame(**DUEL, request_id="first")).game.id
    assert (await ben.FindGame(**DUEL)).game.state == RUNNING
    for again in (
        ann.FindGame(**DUEL, request_id="first"),
        ann.FindGame(**DUEL),
        ben.FindGame(**DUEL),
    ):
        assert (await again).game.id == game_id
    second = (await ann.FindGame(**DUEL, request_id="second")).game.id
    await ben.LeaveGame(game_id=game_id)
    assert (await ben.FindGame(**DUEL)).game.id == second != game_id


async def test_the_last_seeker_to_leave_closes_the_table(ann):
    game_id = (await ann.FindGame(**DUEL)).game.id
    await ann.LeaveGame(game_id=game_id)
    assert (await ann.now(game_id)).action.text == "The table is closed."
    assert (await ann.FindGame(**DUEL)).game.id != game_id


async def test_a_seeker_who_has_gone_loses_the_seat(anyone, ann, ben, eve, database_url):
    cy = await anyone.player("Cy")
    game_id = (await ann.FindGame(setup={"seats": 5})).game.id
    await ben.FindGame(setup={"seats": 5})
    await eve.FindGame(setup={"seats": 5}, ignore_streams=True)
    await cy.JoinGame(game_id=game_id)

    async def wait(seconds):
        sql(database_url, f"UPDATE seeks SET seen_at = seen_at - {seconds * 1000}")
        newest = "SELECT max(seen_at) - min(seen_at) FROM seeks"
        while sql(database_url, newest)[0][0] < seconds * 1000:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async with aclosing(ben.WatchPlayer()) as his, aclosing(eve.WatchPlayer()) as hers:
        await anext(his), await anext(hers)
        await wait(23)
        await cy.FindGame(setup={"seats": 5})
        await wait(23)
        update = await anyone.until(game_id, lambda update: "Eve" not in names(update.game))
        update = await anyone.until(game_id, lambda update: "Ann" not in names(update.game))
    assert names(update.game) == ["", "Ben", "", "Cy", ""]


async def test_an_outage_is_not_held_against_a_seeker(anyone, ann, ben, database_url, monkeypatch):
    game = (await ann.FindGame(**TRIO)).game
    await ben.FindGame(**TRIO)
    now = game.create_time.ToMilliseconds()
    monkeypatch.setattr(DatabaseHeartbeat, "outages", [(now - 100_000, now)])
    away = f"CASE player_id WHEN '{ann.id}' THEN 110000 ELSE 200000 END"
    sql(database_url, f"UPDATE seeks SET seen_at = seen_at - {away}")
    update = await anyone.until(game.id, lambda update: "Ben" not in names(update.game))
    assert names(update.game) == names((await ann.now(game.id)).game) == ["Ann", "", ""]


async def test_bots_fill_a_table_only_if_all_at_it_allow_them(ann, ben, eve, monkeypatch):
    game_id = (await ann.FindGame(**TRIO, allow_bots=True)).game.id
    await ben.FindGame(**TRIO)
    later = (await eve.FindGame(**DUEL, allow_bots=True)).game.id
    monkeypatch.setattr(matches, "BOT_WAIT", 0)
    await eve.until(later, started)  # so a sweep has passed over the older table
    assert not started(await ann.now(game_id))
    await ben.FindGame(**TRIO, allow_bots=True)
    game = (await ann.until(game_id, started)).game
    assert [bool(seat.bot) for seat in game.seats] == [False, False, True]


async def test_close_ratings_meet_first_and_far_ones_in_the_end(
    ratings, anyone, ann, ben, eve, monkeypatch
):
    monkeypatch.setattr(matchmaking, "ANY_RATING", 10**9)
    ratings |= {ben.id: 900, eve.id: 850}
    low, high, also = [(await one.FindGame(**TRIO, request_id="r")).game for one in (ann, ben, eve)]
    assert low.id != high.id == also.id

    monkeypatch.setattr(matchmaking, "ANY_RATING", 1)
    assert (await anyone.until(high.id, has_ended)).game.end_reason == pb.END_REASON_CANCELLED
    assert sorted(names((await anyone.until(low.id, started)).game)) == ["Ann", "Ben", "Eve"]
    assert (await ben.FindGame(**TRIO, request_id="r")).game.id == low.id


async def test_a_seek_outlives_its_node(node):
    async with node() as anyone:
        ann = await anyone.player("Ann")
        game_id = (await ann.FindGame(**DUEL, request_id="r")).game.id
    async with node() as anyone:
        await (await anyone.player("Ben")).FindGame(**DUEL)
        game = (await ann.at(anyone).FindGame(**DUEL, request_id="r")).game
    assert (game.id, game.state) == (game_id, RUNNING)


async def test_seekers_of_the_same_cards_meet_however_they_name_them(anyone, ann, ben, eve):
    cards = await anyone.PreviewSetup(setup={"seats": 5})
    spelled = {"cast": cards.cast[::-1], "uniques": cards.uniques[::-1], "edition": "2016"}
    wishes = {ann: {}, ben: {"preset": "first_game"}, eve: spelled}
    found = {(await one.FindGame(setup={"seats": 5} | w)).game.id for one, w in wishes.items()}
    assert len(found) == 1
    for other in {"rank_nine": True}, {"random": True}, {"random": True, "rank_nine": True}:
        found.add((await ann.FindGame(setup={"seats": 5} | other)).game.id)
    assert len(found) == 4


async def test_no_game_starts_until_each_seeker_is_heard_from(
    ann, ben, eve, database_url, monkeypatch
):
    duel = (await ann.FindGame(**DUEL)).game.id
    with_bots = (await eve.FindGame(**TRIO, allow_bots=True)).game.id
    sql(database_url, "UPDATE seeks SET seen_at = seen_at - 30000")
    monkeypatch.setattr(matches, "BOT_WAIT", 0)
    full = (await ben.FindGame(**DUEL)).game
    assert (full.id, names(full), full.state) == (duel, ["Ann", "Ben"], pb.GAME_STATE_OPEN)
    cy = await ann.player("Cy")
    later = (await cy.FindGame(**DUEL)).game.id
    sql(database_url, f"UPDATE seeks SET allow_bots = true WHERE player_id = '{cy.id}'")
    await cy.until(later, started)  # so a sweep has passed over the older tables
    assert not started(await ben.now(duel))
    assert not started(await ben.now(with_bots))
    await ben.FindGame(**DUEL)
    assert (await ann.FindGame(**DUEL)).game.state == RUNNING


async def test_a_match_ends_the_players_other_searches(ann, ben, eve):
    trio = (await ann.FindGame(**TRIO, request_id="trio")).game.id
    await eve.FindGame(**TRIO)
    await ann.FindGame(**DUEL)
    duel = (await ben.FindGame(**DUEL)).game.id
    assert names((await eve.now(trio)).game) == ["", "Eve", ""]
    assert (await ann.FindGame(**TRIO, request_id="trio")).game.id == duel
    assert (await ann.FindGame(**TRIO, request_id="a new search")).game.id == trio


async def test_leaving_a_merged_table_ends_the_search_or_says_that_it_is_too_late(
    ratings, anyone, ann, ben, eve, monkeypatch
):
    monkeypatch.setattr(matchmaking, "ANY_RATING", 10**9)
    ratings |= {ben.id: 900, eve.id: 900}
    low, high, _ = [(await one.FindGame(setup={"seats": 4})).game.id for one in (ann, ben, eve)]
    monkeypatch.setattr(matchmaking, "ANY_RATING", 1)
    await anyone.until(low, lambda update: {"Ben", "Eve"} <= {*names(update.game)})
    await ben.LeaveGame(game_id=high)
    assert "Ben" not in names((await anyone.now(low)).game)

    for name in "Cy", "Di":
        await (await anyone.player(name)).FindGame(setup={"seats": 4})
    for seeker in ann, eve:
        await seeker.FindGame(setup={"seats": 4})
    for request in {"game_id": high}, {"game_id": low, "unless_started": True}:
        with pytest.raises(Refused) as caught:
            await eve.LeaveGame(**request)
        assert (caught.value.reason, caught.value.metadata["game_id"]) == ("GAME_STARTED", low)
    assert not any(seat.bot for seat in (await anyone.now(low)).game.seats)


async def test_a_seeker_who_leaves_in_the_middle_of_a_merge_is_in_no_game(
    ratings, anyone, ann, ben, monkeypatch
):
    sit, late = matchmaking.Matchmaking._sit, asyncio.Event()

    async def leave_first(*arguments):
        await ben.LeaveGame(game_id=high)
        game = await sit(*arguments)
        late.set()
        return game

    monkeypatch.setattr(matchmaking, "ANY_RATING", 10**9)
    ratings[ben.id] = 900
    low, high = [(await one.FindGame(**DUEL)).game.id for one in (ann, ben)]
    monkeypatch.setattr(matchmaking.Matchmaking, "_sit", leave_first)
    monkeypatch.setattr(matchmaking, "ANY_RATING", 1)
    await late.wait()
    assert not started(await anyone.until(low, lambda update: names(update.game) == ["Ann", ""]))
