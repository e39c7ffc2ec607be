"""Tournaments on real nodes. Most tables are aborted, which is the quickest way to end them."""

import asyncio
import contextlib
import time
from functools import partial

import pytest

from citadels.eventstore import EventStore
from citadels.services.games.creation import Creation
from citadels.services.tournaments.director import Director
from citadels.v1 import table_pb2
from citadels.v1 import tournament_pb2 as pb
from tests.postgres import sql
from tests.services.callers import WebCaller, refused
from tests.services.stages import has_ended
from tests.waiting import until

GAMES = "SELECT game_id FROM games WHERE strpos(game_id, ':') = 0"
PATIENT = {"time_limit": {"seconds": 3600}, "bot_pace": {"seconds": 60}}


class Cup:
    """A tournament, as its organiser sees it."""

    @classmethod
    async def of(cls, organiser, *entrants, seats=2, **rules):
        cup = cls()
        rules = {"name": "Cup", "rounds": 2, "setup": {"seats": seats}, **PATIENT, **rules}
        made = (await organiser.CreateTournament(**rules)).tournament
        cup.organiser, cup.code, cup.named = organiser, made.invite_code, {"tournament_id": made.id}
        for entrant in entrants:
            await entrant.JoinTournament(**cup.named, invite_code=cup.code)
        return cup

    async def start(self):
        return (await self.organiser.StartTournament(**self.named)).tournament.rounds[0]

    async def now(self):
        return (await self.organiser.GetTournament(**self.named)).tournament

    async def until(self, holds):
        async def check():
            return holds(now := await self.now()) and now

        return await until(check)

    async def round(self, number):
        """Waits until the round's games exist."""
        paired = (await self.until(lambda now: len(now.rounds) >= number)).rounds[number - 1]

        async def made():
            with contextlib.suppress(Exception):
                return [await self.organiser.now(game_id) for game_id in paired.game_ids]

        await until(made)
        return paired


@pytest.fixture
async def abort(database, operator):
    async def abort(paired):
        for game_id in paired.game_ids:
            await operator.abort(game_id)
        await EventStore(database).feed.publish()

    return abort


def players_of(paired):
    return sorted(player for table in paired.tables for player in table.player_ids)


def ids(*callers):
    return sorted(caller.id for caller in callers)


async def test_racing_calls_on_two_nodes_make_one_tournament_and_each_table_once(
    node, ann, abort, database_url
):
    async with node() as other:
        both = ann, ann.at(other)
        rules = {"name": "Cup", "rounds": 2, "request_id": "once", **PATIENT}
        made = await asyncio.gather(*(one.CreateTournament(**rules) for one in both))
        cup = await Cup.of(ann, seats=4, request_id="once")
        assert {one.tournament.id for one in made} == {cup.named["tournament_id"]}
        entrants = [await ann.player(f"P{number}") for number in range(7)]
        await asyncio.gather(
            *(one.at(at).JoinTournament(**cup.named) for one in entrants for at in both)
        )
        started = await asyncio.gather(*(one.StartTournament(**cup.named) for one in both))
        first = await cup.round(1)
        assert [one.tournament.rounds[0] for one in started] == [first, first]
        assert players_of(first) == ids(*entrants)

        short = first.tables[1]
        update = await ann.now(short.game_id)
        assert [seat.player_id or seat.bot for seat in update.game.seats] == [
            *short.player_ids,
            "greedy",
        ]
        assert (update.view.crown, update.game.origin) == (1, table_pb2.GAME_ORIGIN_TOURNAMENT)

        await abort(first)
        second = await cup.round(2)
        async with contextlib.aclosing(entrants[0].at(other).WatchPlayer()) as stream:
            [own] = (await anext(stream)).games
        assert own.game.id in second.game_ids
        await abort(second)
        end = await cup.until(lambda now: now.finished)
    assert end.end_reason == pb.TOURNAMENT_END_REASON_FINISHED
    assert {(row.points, row.games) for row in end.standings} == {(4, 0)}
    assert len(sql(database_url, GAMES)) == 4


async def test_a_forfeit_earns_nothing_and_the_last_to_go_has_not_forfeited(ann, ben, eve):
    cup = await Cup.of(ann, ben, eve, rounds=1, time_limit={"seconds": 1}, bot_pace={})
    [table] = (await cup.start()).tables
    await eve.LeaveGame(game_id=table.game_id)
    end = await cup.until(lambda now: now.finished)
    assert {one.forfeit_cause for one in end.rounds[0].tables[0].results} == {"left", ""}
    rows = [(row.name, row.points, row.wins, row.games) for row in end.standings]
    assert rows == [("Ben", 2, 1, 1), ("Eve", 0, 0, 1)]


async def test_a_late_joiner_plays_the_next_round_and_one_who_withdraws_does_not(
    ann, ben, eve, abort
):
    cup = await Cup.of(ann, ann, ben, rounds=3, round_break={"nanos": 1_000_000})
    first = await cup.start()
    await eve.JoinTournament(**cup.named)
    await ben.LeaveTournament(**cup.named)
    seats = (await ann.now(first.game_ids[0])).game.seats
    assert [seat.player_id for seat in seats if seat.bot] == [ben.id]
    await abort(first)
    second = await cup.round(2)
    assert players_of(second) == ids(ann, eve)
    rows = {row.player_id: (row.points, row.withdrawn) for row in (await cup.now()).standings}
    assert rows == {ann.id: (1, False), ben.id: (0, True), eve.id: (0, False)}

    await ann.RemoveEntrant(**cup.named, player_id=eve.id)
    with refused("BARRED", "removed you"):
        await eve.JoinTournament(**cup.named)
    assert (await eve.GetTournament(**cup.named)).removed
    end = await cup.until(lambda now: now.finished)
    assert (end.end_reason, len(end.rounds)) == (pb.TOURNAMENT_END_REASON_TOO_FEW, 2)


async def test_a_league_starts_at_its_time_and_a_removal_forfeits_its_rated_final(
    ann, ben, eve, abort, database_url, appoint
):
    await appoint(ben)
    rules = {"rounds": 1, "seats": 3, "final_table": True, "rated": True}
    cup = await Cup.of(ann, ben, eve, start_time={"seconds": int(time.time()) + 3}, **rules)
    await abort(await cup.round(1))
    final = await cup.round(2)
    [table] = final.tables
    await ann.RemoveEntrant(**cup.named, player_id=eve.id)
    with refused("RESIGNED"):
        await eve.JoinGame(game_id=table.game_id)
    await ben.Resign(game_id=table.game_id)
    end = await cup.until(lambda now: now.finished)
    assert (final.final, end.end_reason) == (True, pb.TOURNAMENT_END_REASON_FINISHED)
    assert [(row.name, row.rank, row.final_place, row.points) for row in end.standings] == [
        ("Ben", 1, 2, 2),
        ("Eve", 2, 3, 2),
    ]
    [table] = end.rounds[1].tables
    assert {one.forfeit_cause for one in table.results} == {"resigned", "removed"}
    assert [(one.bot_name, one.place) for one in table.bot_results] == [("Cosimo", 1)]
    assert all(one.rating_change < 0 for one in (await ann.now(table.game_id)).game.results[:2])
    await until(lambda: not sql(database_url, "SELECT 1 FROM jobs WHERE kind = 'tournament'"))
    assert not sql(database_url, "TABLE charges")


async def test_a_moderator_removes_a_name_but_cannot_abort_their_own_table(ann, ben, eve, appoint):
    await appoint(eve)
    cup = await Cup.of(ann, ben, eve, name="Rude")
    with refused("RATED_GAME", "tournament"):
        await eve.AbortGame(game_id=(await cup.start()).game_ids[0])
    with refused("NOT_MODERATOR"):
        await ben.RemoveTournamentName(**cup.named)
    for _ in range(2):
        await eve.RemoveTournamentName(**cup.named, reason="No")
    assert [one.name for one in [await cup.now(), *(await ben.ListTournaments()).tournaments]] == [
        ""
    ] * 2
    assert [(act.player_id, act.detail) for act in (await eve.ListActs()).acts] == [
        (ann.id, "Rude"),
        (eve.id, ""),  # the appointment
    ]
    await eve.SetMuted(player=ann.id, muted=True)
    with refused("MUTED"):
        await ann.CreateTournament(name="Ruder")


async def test_a_rebuild_writes_a_tournaments_rows_again(ann, ben, eve, database_url, operator):
    def rows():
        return [sql(database_url, f"TABLE {one} ORDER BY 1") for one in tables]

    tables = "tournaments", "tournament_members"
    cup = await Cup.of(ann, ben, eve, private=True)
    await ann.RemoveEntrant(**cup.named, player_id=eve.id)
    before = rows()
    sql(database_url, "UPDATE tournaments SET summary = '{}'; DELETE FROM tournament_members")
    checked = [one async for one in operator.check(rebuild=True)]
    assert (checked, rows()) == ([("tournament", cup.named["tournament_id"], "")], before)


async def test_another_node_makes_the_tables_of_one_that_died_halfway(
    node, monkeypatch, database_url
):
    stored, store = [], Creation.store

    async def only_the_first(self, game_id, tables):
        stored.append(game_id)
        if len(stored) > 1:
            raise asyncio.CancelledError
        return await store(self, game_id, tables)

    with monkeypatch.context() as patch:
        patch.setattr(Creation, "store", only_the_first)
        async with node() as first:
            entrants = [await first.player(name) for name in "ABCD"]
            cup = await Cup.of(entrants[0], *entrants)
            starting = asyncio.create_task(cup.start())
            await until(lambda: sql(database_url, GAMES))
            starting.cancel()
            await asyncio.gather(starting, return_exceptions=True)
    assert sql(database_url, GAMES) == [(stored[0],)]
    async with node() as second:
        cup.organiser = cup.organiser.at(second)
        paired = await cup.round(1)
    assert {*sql(database_url, GAMES)} == {(one,) for one in paired.game_ids}
    assert len(paired.game_ids) == 2


async def test_a_table_that_is_pruned_or_deleted_before_it_is_scored_stalls_nothing(
    node, database, database_url, monkeypatch
):
    async def nothing(*_):
        return 30

    with monkeypatch.context() as patch:
        patch.setattr(Director, "run_job", nothing)
        async with node() as first:
            entrants = {one.id: one for one in [await first.player(name) for name in "ABCD"]}
            cup = await Cup.of(await first.player("Org"), *entrants.values(), bot_pace={})
            played, lost = (await cup.start()).tables
            stays, leaves = map(entrants.get, played.player_ids)
            await leaves.LeaveGame(game_id=played.game_id)
            await stays.play(played.game_id)
    await EventStore(database).prune([played.game_id, lost.game_id])
    sql(database_url, "UPDATE jobs SET run_at = now()")
    async with node() as second:
        cup.organiser = cup.organiser.at(second)
        await cup.round(2)
        rows = {row.player_id: (row.points, row.wins) for row in (await cup.now()).standings}
    assert rows == {stays.id: (2, 1), leaves.id: (0, 0), **dict.fromkeys(lost.player_ids, (1, 0))}


async def test_a_node_follows_a_history_that_was_restored_under_it(node, ann, ben, database_url):
    cup = await Cup.of(ann, ann)
    sql(database_url, "CREATE TABLE backup AS SELECT * FROM tournaments")
    await ben.JoinTournament(**cup.named)
    sql(
        database_url,
        "SET citadels.pruning = on; DELETE FROM events WHERE revision > 2;"
        " UPDATE games SET revision = 2;"
        " DELETE FROM tournaments; INSERT INTO tournaments SELECT * FROM backup",
    )
    async with node() as other:
        cy = await other.player("Cy")
        await cy.JoinTournament(**cup.named)
    assert players_of(await cup.start()) == ids(ann, cy)


async def test_an_erased_organiser_and_entrant_leave_no_name_and_stall_nothing(
    ann, ben, eve, abort
):
    running, waiting = await Cup.of(ann, ann, ben, eve, seats=3), await Cup.of(ann, ben)
    first = await running.start()
    await ann.ErasePlayer()
    running.organiser = waiting.organiser = ben
    assert (await waiting.now()).end_reason == pb.TOURNAMENT_END_REASON_CANCELLED
    now = await running.now()
    assert (now.name, now.organiser_name, now.finished) == ("", "", False)
    assert sorted(row.name for row in now.standings) == ["", "Ben", "Eve"]
    await abort(first)
    assert players_of(await running.round(2)) == ids(ben, eve)


async def test_a_ban_withdraws_an_entrant(ann, ben, eve, appoint):
    await appoint(eve)
    cup = await Cup.of(ann, ann, ben)
    await eve.SetBanned(player=ben.id, banned=True)
    assert [row.name for row in (await cup.now()).standings] == ["Ann"]


@pytest.mark.parametrize("rated", [False, True])
async def test_calling_off_aborts_the_tables_unless_they_are_rated(ann, ben, rated):
    cup = await Cup.of(ann, ann, ben, rated=rated)
    [game_id] = (await cup.start()).game_ids
    for _ in range(2):
        ended = (await ann.CancelTournament(**cup.named)).tournament
    assert (ended.finished, ended.end_reason) == (True, pb.TOURNAMENT_END_REASON_CANCELLED)
    assert has_ended(await ann.now(game_id)) != rated


async def test_a_private_one_and_its_tables_are_for_its_people_and_its_code(anyone, ann, ben, eve):
    others = [await anyone.player(name) for name in "ABC"]
    cup = await Cup.of(ann, ben, *others, private=True)
    first = await cup.start()
    for call in "Get", "Join", "Leave", "Start", "Cancel":
        with refused("TOURNAMENT_NOT_FOUND"):
            await getattr(eve, f"{call}Tournament")(**cup.named)
    with refused("TOURNAMENT_NOT_FOUND"):
        await eve.RemoveEntrant(**cup.named, player_id=ben.id)
    with refused("TOURNAMENT_NOT_FOUND"):
        await eve.JoinTournament(**cup.named, invite_code="é" + cup.code)
    assert not (await eve.ListTournaments()).tournaments
    assert not (await eve.ListGames()).games
    assert len((await ben.ListTournaments(mine=True)).tournaments) == 1

    for table in first.tables:
        with refused("GAME_NOT_FOUND"):
            await eve.now(table.game_id)
        assert (await anyone.now(table.game_id, invite_code=cup.code)).seat == 0
        link = f"https://example.org/#/game/{table.game_id}?invite={cup.code}"
        assert (await anyone.GetGame(invite_code=link)).update.game_id == table.game_id
        for caller in ann, ben:
            seated = caller.id in table.player_ids
            assert bool((await caller.replay(table.game_id))[-1].seat) == seated
            if not seated:
                with refused("STILL_SECRET"):
                    await caller.now(table.game_id, perspective={"seat": 1})

    await ann.RemoveEntrant(**cup.named, player_id=ben.id)
    with refused("TOURNAMENT_NOT_FOUND", "removed you"):
        await ben.GetTournament(**cup.named, invite_code=cup.code)
    assert not (await ben.ListTournaments(mine=True)).tournaments
    [other] = [table.game_id for table in first.tables if ben.id not in table.player_ids]
    second_code = (await cup.now()).invite_code
    with refused("NOT_ORGANISER"):
        await others[0].ChangeTournamentCode(**cup.named)
    change = partial(ann.ChangeTournamentCode, **cup.named, invite_code=second_code)
    [third_code] = {(await change()).tournament.invite_code for _ in range(2)}
    for code in cup.code, second_code:
        with refused("TOURNAMENT_NOT_FOUND"):
            await anyone.GetTournament(**cup.named, invite_code=code)
        with refused("GAME_NOT_FOUND"):
            await anyone.now(other, invite_code=code)
    await anyone.now(other, invite_code=third_code)


async def test_only_the_organiser_runs_it(anyone, ann, ben):
    cup = await Cup.of(ann, ben)
    for caller in ben, ben.at(WebCaller(anyone.node.http_url)):
        for call in caller.StartTournament, caller.CancelTournament, caller.RemoveEntrant:
            with refused("NOT_ORGANISER"):
                await call(**cup.named)
    with refused("TOO_FEW_ENTRANTS", "has 1"):
        await cup.start()
    with refused("BAD_REQUEST", "an entrant"):
        await ann.RemoveEntrant(**cup.named, player_id="nobody\0")
    with refused("TOURNAMENT_NOT_FOUND"):
        await ann.GetTournament(tournament_id="\0")


async def test_a_new_one_has_a_clock_and_its_rules_are_checked(ann):
    made = (await ann.CreateTournament(name=" Cup ")).tournament
    assert (made.name, made.planned_rounds, made.time_limit.seconds) == ("Cup", 3, 60)
    for reason, fields in [
        ("BAD_NAME", {"name": ""}),
        ("BAD_NAME", {"name": "x" * 65}),
        ("BAD_REQUEST", {"rounds": 21}),
        ("BAD_REQUEST", {"rounds": -1}),
        ("BAD_REQUEST", {"time_limit": {}}),
        ("BAD_REQUEST", {"round_break": {"seconds": -1}}),
        ("BAD_REQUEST", {"start_time": {"seconds": 1}}),
        ("BAD_REQUEST", {"start_time": {"seconds": 2**40}}),
        ("ILLEGAL_SETUP", {"setup": {"seats": 9}}),
    ]:
        with refused(reason):
            await ann.CreateTournament(**{"name": "Cup", **fields})


async def test_a_player_has_twenty_at_most_and_lists_come_in_pages(ann, ben):
    made = await asyncio.gather(
        *(ann.CreateTournament(name="Cup") for _ in range(22)), return_exceptions=True
    )
    assert [one.reason for one in made if isinstance(one, Exception)] == [
        "TOO_MANY_TOURNAMENTS"
    ] * 2
    bens = await Cup.of(ben)
    with refused("TOO_MANY_TOURNAMENTS"):
        await ann.JoinTournament(**bens.named)
    first = await ben.ListTournaments(state=pb.TOURNAMENT_STATE_OPEN)
    last = await ben.ListTournaments(page_token=first.next_page_token)
    assert (len(first.tournaments), len(last.tournaments), last.next_page_token) == (20, 1, "")
    assert len({one.id for one in (*first.tournaments, *last.tournaments)}) == 21

    await ann.CancelTournament(tournament_id=last.tournaments[0].id)
    await ann.JoinTournament(**bens.named)
    assert len((await ben.ListTournaments(state=pb.TOURNAMENT_STATE_ENDED)).tournaments) == 1
