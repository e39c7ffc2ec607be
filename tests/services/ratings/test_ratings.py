"""Ratings, profiles and the leaderboard, through the API."""

import random

import pytest

from citadels.competition.ratings import BOT_RATINGS
from citadels.services.ratings.rows import RatingRows
from citadels.tables.table import Occupant
from citadels.v1.admin_pb2 import ActKind
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.ratings.results import GREEDY, RANDOM, all_counted, enter, register
from tests.services.stages import RATED, duel, finished, has_ended, rated_duel
from tests.waiting import until


@pytest.fixture
def counted(database_url):
    return lambda: until(lambda: all_counted(database_url))


async def profile(caller, **whose):
    return (await caller.GetProfile(**whose)).profile


async def board(caller, size=2):
    entries, token = [], ""
    while True:
        page = await caller.GetLeaderboard(page_size=size, page_token=token)
        entries += page.entries
        if not (token := page.next_page_token):
            return entries


async def ranked(caller):
    return [entry.profile.name for entry in await board(caller) if not entry.profile.bot]


async def test_a_player_who_leaves_places_last_however_well_the_bot_does(ann, ben, counted):
    game_id = await rated_duel(ann, ben)
    await ben.LeaveGame(game_id=game_id)
    last = (await ann.play(game_id))[-1]  # mostly at random, so the bot has the better score
    winner, leaver = await profile(ann), await profile(ann, player_id=ben.id)
    assert [(one.name, one.games, one.wins) for one in (winner, leaver)] == [
        ("Ann", 1, 1),
        ("Ben", 1, 0),
    ]
    assert winner.rating == 1500 > leaver.rating  # the forfeit came too early to earn anything
    moved = [(one.rating_before, one.rating_change) for one in last.game.results]
    assert moved == [(1500, 0), (1500, pytest.approx(leaver.rating - 1500))]
    [listed] = (await ben.ListGames(mine=True)).games
    [*_, ended] = [one.entry async for one in ann.WatchFeed(no_follow=True) if one.entry.position]
    assert listed.results == ended.game.results == last.game.results
    [point] = winner.history
    assert (point.number, point.rating, point.game_id) == (1, winner.rating, game_id)
    assert point.time == last.game.end_time
    assert sum(one.picks for one in winner.characters) == 2 * last.view.round
    assert {(one.games, one.wins) for one in winner.characters} == {(1, 1)}
    assert (await profile(ann, bot="greedy")).games == 0


async def test_erasing_dodges_no_loss_and_a_private_game_counts_without_a_trace(ann, ben, counted):
    options = {"bots": ["greedy"] * 2, "start_when_full": True, "private": True, **RATED}
    made = await ann.CreateGame(setup={"seats": 4}, options=options)
    await ben.JoinGame(invite_code=made.invite_code)
    await ben.ErasePlayer()
    await ann.LeaveGame(game_id=made.game.id)
    await ann.until(made.game.id, has_ended)
    await counted()
    bot, own = await profile(ann, bot="greedy"), await profile(ann)
    assert (bot.bot, bot.games, own.games, own.wins) == ("greedy", 2, 1, 0)
    assert (bot.rating, bot.deviation) == (1500, 0)
    assert own.rating < 1500
    assert [(one.game_id, one.HasField("time")) for one in own.history] == [("", False)]
    assert made.game.id not in f"{bot}{own}"


async def test_unrated_and_aborted_games_change_no_rating(ann, ben, counted, operator):
    against_bot = await finished(ann, {"seats": 2})
    await finished(ann, {"seats": 2}, private=True)
    assert [game.id for game in (await ann.ListGames(bot="greedy")).games] == [against_bot]
    await operator.abort(await rated_duel(ann, ben))
    await counted()
    for one in await profile(ann), await profile(ben):
        assert (one.rating, one.games, one.provisional, len(one.history)) == (1500, 0, True, 0)


async def test_a_rebuild_gives_the_same_rows_after_a_prune_and_an_erasure(
    ann, ben, eve, counted, database_url, operator
):
    def rows():
        tables = "ratings", "rating_history", "rating_changes", "tallies", "rivalries"
        return [sql(database_url, f"SELECT t::text FROM {table} t ORDER BY 1") for table in tables]

    game_id = await finished(ann, {"seats": 2}, seed="", **RATED)
    register(database_url, ann.id, ben.id, eve.id)
    chance, everyone = random.Random(0), [ann.id, ben.id, eve.id, GREEDY, GREEDY, RANDOM]
    for count in 7, 250:  # so that the rebuild's batches are not the first ones
        enter(database_url, *(chance.sample(everyone, chance.randint(2, 6)) for _ in range(count)))
        await counted()
    before, others = rows(), [name for name in await ranked(ann) if name != "Ben"]
    assert len(others) == 2
    await ben.ErasePlayer()
    assert await operator.prune(-60_000, dry_run=False) == 1
    sql(database_url, "UPDATE ratings SET cautious = 0; DELETE FROM tallies")
    await operator.rebuild("ratings")
    await operator.rebuild("profiles")
    assert rows() == before
    assert await ranked(ann) == others
    with refused("PLAYER_NOT_FOUND"):
        await ann.GetProfile(player_id=ben.id)

    own = await profile(ann)
    assert own.games > len(own.history) == 100
    first, last = own.history[0], own.history[-1]
    assert (first.game_id, last.number, last.rating) == (game_id, own.games, own.rating)


async def test_the_leaderboard_has_the_bots_and_proven_players_in_good_standing(
    anyone, ann, ben, eve, counted, database_url, database
):
    robot = (await anyone.CreatePlayer(name="Robot", program=True)).player.id
    gone = await anyone.player("Gone")
    register(database_url, ann.id, eve.id, gone.id)
    enter(database_url, *[[gone.id, GREEDY, RANDOM, Occupant(bot="expert")]] * 8, days_ago=91)
    order = [ann.id, robot, ben.id, GREEDY, RANDOM]
    enter(database_url, *[order, order, order[::-1]] * 8, [eve.id, ann.id])
    await counted()
    entries = await board(anyone)
    assert entries == await board(anyone, 100)
    assert [one.rank for one in entries] == [*range(1, 8)]
    cautious = [one.profile.rating - 2 * one.profile.deviation for one in entries]
    assert [one.profile.cautious_rating for one in entries] == pytest.approx(sorted(cautious)[::-1])
    assert {(one.profile.name, one.profile.program, one.profile.bot) for one in entries} == {
        ("Ann", False, ""),
        ("Robot", True, ""),
        *((bot, False, bot) for bot in BOT_RATINGS),
    }
    newcomer, guest, away = await profile(eve), await profile(ben), await profile(gone)
    assert (newcomer.provisional, newcomer.games_to_rank, newcomer.opponents_to_rank) == (1, 11, 2)
    assert (guest.provisional, guest.needs_account, guest.inactive) == (False, True, False)
    assert (away.provisional, away.inactive) == (False, True)
    assert (await profile(ann, bot="hard")).games == 8
    king, *others = (await profile(ann)).characters
    assert (king.character, king.picks, king.games, king.wins) == ("king", 50, 25, 16)
    assert sum(one.picks for one in others) == 25

    sql(database_url, "UPDATE players SET banned = true WHERE id = %s", [robot])
    assert await ranked(anyone) == ["Ann"]

    found = await RatingRows(database).ratings_of([eve.id, "unknown"])
    assert found == {eve.id: newcomer.rating, "unknown": 1500}


async def test_equal_ratings_are_paged_without_a_gap_and_stay_below_hard(
    anyone, counted, database_url
):
    twins = [await anyone.player(name) for name in "ABCDE"]
    register(database_url, *(ids := [twin.id for twin in twins]))
    weaker = [Occupant(bot=bot) for bot in ("normal", "greedy", "easy")]
    enter(database_url, *[[twin.id, *weaker] for twin in twins] * 20)
    await counted()
    assert (
        await ranked(anyone) == [name for _, name in sorted(zip(ids, "ABCDE", strict=True))][::-1]
    )
    own, hard = await profile(twins[0]), await profile(anyone, bot="hard")
    assert (own.rating, own.lead_to_pass) == (hard.rating - 1, 5)


async def test_a_void_leaves_ratings_as_if_the_games_had_not_been_rated_until_it_is_undone(
    anyone, ann, ben, eve, counted, database_url, operator, appoint
):
    async def ratings(*players):
        await counted()
        found = [await profile(one) for one in players]
        return [(one.rating, one.deviation, one.games, len(one.history)) for one in found]

    await appoint(eve)
    cheat, twin, other_twin = [await anyone.player(name) for name in "ABC"]
    game_id = await rated_duel(ann, ben)
    with refused("NO_RATED_RESULT"):
        await eve.VoidGame(game_id=game_id)
    await ben.LeaveGame(game_id=game_id)
    await ann.play(game_id)
    await counted()
    pruned, _ = enter(database_url, [cheat.id, ann.id], [cheat.id, ben.id, GREEDY])
    await counted()
    enter(database_url, [ann.id, ben.id], [twin.id, other_twin.id])
    before = await ratings(ann, ben)
    await cheat.ErasePlayer()

    for _ in range(2):
        await eve.VoidGame(game_id=game_id, reason="Traded")
        await eve.VoidPlayer(player=cheat.id)
    assert await ratings(ann, ben) == await ratings(twin, other_twin) != before
    [listed] = (await ann.ListGames(mine=True)).games
    assert (listed.voided, listed.results[1].HasField("rating_change")) == (True, False)
    await operator.rebuild("ratings")
    assert await ratings(ann, ben) == await ratings(twin, other_twin)

    await eve.VoidGame(game_id=pruned)
    await eve.VoidPlayer(player=cheat.id, undo=True)
    await eve.VoidGame(game_id=game_id, undo=True)
    assert [games for _, _, games, _ in await ratings(ann, ben)] == [2, 3]
    await eve.VoidGame(game_id=pruned, undo=True)
    assert await ratings(ann, ben) == before
    acts = (await eve.ListActs()).acts[::-1]
    assert [(ActKind.Name(act.kind), act.reason) for act in acts[:4]] == [
        ("ACT_KIND_APPOINT", ""),
        ("ACT_KIND_VOID_GAME", "Traded"),
        ("ACT_KIND_VOID_PLAYER", ""),
        ("ACT_KIND_VOID_GAME", ""),
    ]
    assert len(acts) == 7

    [own] = enter(database_url, [ann.id, eve.id])
    await counted()
    with refused("RATED_GAME", "your own"):
        await eve.VoidGame(game_id=own)
    with refused("RATED_GAME", "your own"):
        await eve.VoidPlayer(player=eve.id)
    with refused("GAME_NOT_FOUND"):
        await eve.VoidGame(game_id="a\0b")
    with refused("NOT_MODERATOR"):
        await ben.VoidGame(game_id=game_id)


async def test_a_profile_counts_every_finished_game_and_a_private_one_for_its_players(
    anyone, ann, ben, eve, counted, database_url
):
    async def seen_by(caller):
        found = await profile(caller, player_id=ann.id)
        assert found.finished_games == sum(one.games for one in found.by_seats)
        return (
            [(one.seats, one.games, one.wins) for one in found.by_seats],
            [(one.name, one.games, one.ahead, one.behind) for one in found.opponents],
        )

    enter(database_url, [ann.id, eve.id, ben.id], [ben.id, ann.id, GREEDY], rated=False, days_ago=1)
    await counted()
    [last] = enter(database_url, [ann.id, ben.id], rated=False, private=True)
    await counted()
    public = [(3, 2, 1)], [("Ben", 2, 1, 1), ("Eve", 1, 1, 0)]
    private = [(2, 1, 1), (3, 2, 1)], [("Ben", 3, 2, 1), ("Eve", 1, 1, 0)]
    assert await seen_by(anyone) == public
    assert await seen_by(eve) == (public[0], public[1][::-1])
    assert await seen_by(ann) == await seen_by(ben) == private
    assert (await profile(ann)).opponents[0].last_game_id == last
    assert last not in str(await profile(eve, player_id=ann.id))
    await ben.ErasePlayer()
    assert (await seen_by(ann))[1] == [("Eve", 1, 1, 0)]


async def test_bad_requests_name_their_cause(anyone):
    for player_id in "nobody", "bot:greedy", "a\0b", "a" * 5000:
        with refused("PLAYER_NOT_FOUND"):
            await anyone.GetProfile(player_id=player_id)
    with refused("UNKNOWN_BOT"):
        await anyone.GetProfile(bot="os:system")
    with refused("BAD_REQUEST", "player_id"):
        await anyone.GetProfile()
    with refused("BAD_REQUEST", "page_token"):
        await anyone.GetLeaderboard(page_token="1~nan~a")
    with refused("BAD_REQUEST", "page_size"):
        await anyone.GetLeaderboard(page_size=-1)


async def test_the_best_game_is_lively_then_between_players_then_rated_then_strong(
    anyone, ann, ben, eve, counted, database_url
):
    async def best():
        return (await anyone.GetBestGame()).game.id

    await duel(ann, ben, private=True)
    assert not (await anyone.GetBestGame()).HasField("game")
    enter(database_url, *[[eve.id, ben.id]] * 5)
    await counted()
    strong = await rated_duel(ann, eve)
    weak = await rated_duel(ann, ben)
    friendly = await duel(ann, eve)
    solo = await rated_duel(ann, eve)
    await eve.LeaveGame(game_id=solo)
    for game_id, guest in (strong, eve), (weak, ben), (friendly, eve):
        assert await best() == game_id
        await guest.LeaveGame(game_id=game_id)

    quiet = await rated_duel(ann, eve)
    assert await best() == quiet
    sql(
        database_url,
        "SET session_replication_role = replica;"
        f" UPDATE events SET at = at - interval '3 minutes' WHERE game_id = '{quiet}'",
    )
    assert await best() not in ("", quiet)
