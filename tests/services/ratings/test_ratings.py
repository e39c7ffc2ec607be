"""Ratings, profiles and the leaderboard, through the API."""

import contextlib
import random

import pytest

from citadels.eventstore import Database
from citadels.services.node.maintenance import Maintenance
from citadels.services.ratings.rows import RatingRows
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.ratings.results import GREEDY, RANDOM, RATED, all_counted, enter
from tests.services.stages import duel, finished, has_ended
from tests.waiting import until


@pytest.fixture
def counted(database_url):
    return lambda: until(lambda: all_counted(database_url))


@contextlib.asynccontextmanager
async def operator(url):
    database = Database(url)
    try:
        yield await Maintenance.of(database)
    finally:
        await database.close()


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
    return [entry.profile.name for entry in await board(caller)]


async def test_a_player_who_leaves_places_last_however_well_the_bot_does(ann, ben, counted):
    game_id = await duel(ann, ben, seed="", **RATED)
    await ben.LeaveGame(game_id=game_id)
    last = (await ann.play(game_id))[-1]  # mostly at random, so the bot has the better score
    await counted()
    winner, leaver = await profile(ann), await profile(ann, player_id=ben.id)
    assert [(one.name, one.games, one.wins) for one in (winner, leaver)] == [
        ("Ann", 1, 1),
        ("Ben", 1, 0),
    ]
    assert winner.rating > 1500 > leaver.rating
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
    assert bot.rating - 1500 == pytest.approx(1500 - own.rating)  # each beat two, or lost to two
    points = [*bot.history, *own.history]
    assert [(one.game_id, one.HasField("time")) for one in points] == [("", False)] * 3
    assert made.game.id not in f"{bot}{own}"


async def test_unrated_aborted_and_one_bot_games_count_for_nothing(ann, ben, counted, database_url):
    await finished(ann, {"seats": 2})
    async with operator(database_url) as maintenance:
        await maintenance.abort(await duel(ann, ben, seed="", **RATED))
    enter(database_url, [GREEDY, GREEDY])
    await counted()
    for one in await profile(ann), await profile(ben), await profile(ann, bot="greedy"):
        assert (one.rating, one.games, one.provisional, len(one.history)) == (1500, 0, True, 0)


async def test_a_rebuild_gives_the_same_rows_after_a_prune_and_an_erasure(
    ann, ben, eve, counted, database_url
):
    def rows():
        tables = "ratings ORDER BY id", "rating_history ORDER BY id, number"
        return [sql(database_url, f"SELECT * FROM {table}") for table in tables]

    game_id = await finished(ann, {"seats": 2}, seed="", **RATED)
    chance, everyone = random.Random(0), [ann.id, ben.id, eve.id, GREEDY, GREEDY, RANDOM]
    for count in 7, 250:  # so that the rebuild's batches are not the first ones
        enter(database_url, *(chance.sample(everyone, chance.randint(2, 6)) for _ in range(count)))
        await counted()
    before, others = rows(), [name for name in await ranked(ann) if name != "Ben"]
    assert len(others) == 4
    await ben.ErasePlayer()
    async with operator(database_url) as maintenance:
        assert await maintenance.prune(-60_000, dry_run=False) == 1
        sql(database_url, "UPDATE ratings SET rating = 0; DELETE FROM rating_history")
        await maintenance.rebuild("ratings")
    assert rows() == before
    assert await ranked(ann) == others
    with refused("PLAYER_NOT_FOUND"):
        await ann.GetProfile(player_id=ben.id)

    own = await profile(ann)
    assert own.games > len(own.history) == 100
    first, last = own.history[0], own.history[-1]
    assert (first.game_id, last.number, last.rating) == (game_id, own.games, own.rating)


async def test_the_leaderboard_has_only_certain_ratings_of_players_in_good_standing(
    anyone, ann, ben, eve, counted, database_url
):
    robot = (await anyone.CreatePlayer(name="Robot", program=True)).player.id
    order = [ann.id, robot, ben.id, GREEDY, RANDOM]
    enter(database_url, *[order, order, order[::-1]] * 8, [eve.id, ann.id])
    await counted()
    entries = await board(anyone)
    assert entries == await board(anyone, 100)
    assert [one.rank for one in entries] == [1, 2, 3, 4, 5]
    ratings = [one.profile.rating for one in entries]
    assert ratings == sorted(ratings, reverse=True)
    assert {(one.profile.name, one.profile.program, one.profile.bot) for one in entries} == {
        ("Ann", False, ""),
        ("Robot", True, ""),
        ("Ben", False, ""),
        ("greedy", False, "greedy"),
        ("random", False, "random"),
    }
    newcomer = await profile(eve)
    assert newcomer.provisional
    king, *others = (await profile(ann)).characters
    assert (king.character, king.picks, king.games, king.wins) == ("king", 50, 25, 16)
    assert sum(one.picks for one in others) == 25

    sql(database_url, "UPDATE players SET banned = true WHERE id = %s", [robot])
    assert "Robot" not in await ranked(anyone)
    assert [one.rank for one in await board(anyone)] == [1, 2, 3, 4]

    database = Database(database_url)
    found = await RatingRows(database).ratings_of([eve.id, "unknown"])
    await database.close()
    assert found == {eve.id: newcomer.rating, "unknown": 1500}


async def test_a_player_who_always_wins_is_ranked_after_30_games(ann, ben, counted, database_url):
    for games, expected in (29, []), (1, ["Ann", "Ben"]):
        enter(database_url, *[[ann.id, ben.id]] * games)
        await counted()
        assert await ranked(ann) == expected


async def test_equal_ratings_are_paged_without_a_gap(anyone, database_url):
    sql(
        database_url,
        "INSERT INTO ratings SELECT 'bot:' || n, -12.5, 50, false, 1, 0, '{}'"
        " FROM generate_series(1, 5) AS n",
    )
    assert await ranked(anyone) == ["5", "4", "3", "2", "1"]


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
    strong = await duel(ann, eve, seed="", **RATED)
    weak = await duel(ann, ben, seed="", **RATED)
    friendly = await duel(ann, eve)
    solo = await duel(ann, eve, seed="", **RATED)
    await eve.LeaveGame(game_id=solo)
    for game_id, guest in (strong, eve), (weak, ben), (friendly, eve):
        assert await best() == game_id
        await guest.LeaveGame(game_id=game_id)

    quiet = await duel(ann, eve, seed="", **RATED)
    assert await best() == quiet
    sql(
        database_url,
        "SET session_replication_role = replica;"
        f" UPDATE events SET at = at - interval '3 minutes' WHERE game_id = '{quiet}'",
    )
    assert await best() not in ("", quiet)
