"""Results, whose move it is, and lists of games by player."""

from citadels.eventstore import Feed
from citadels.services.games.milestones import GameMilestone
from tests.services.callers import ENDED, refused
from tests.services.stages import abandoned_duel, duel, finished, first_move, lobby


async def ids(caller, **fields):
    found, token = [], ""
    while True:
        page = await caller.ListGames(page_size=2, page_token=token, **fields)
        found += [game.id for game in page.games]
        if not (token := page.next_page_token):
            return found


async def test_an_ended_game_has_its_results_in_updates_lists_and_the_feed(ann, database):
    game_id = await finished(ann)
    updates = await ann.replay(game_id, perspective={"open": True})
    last = updates[-1]
    game, totals = last.game, [score.total for score in last.view.result.scores]
    assert [(one.seat, one.score) for one in game.results] == list(enumerate(totals, 1))
    by_place = sorted(game.results, key=lambda one: one.place)
    assert [one.place for one in by_place] == [1, 2, 3, 4]
    assert [one.score for one in by_place] == sorted(totals, reverse=True)
    assert [by_place[0].seat] == game.winners
    assert [one.finished_by_bot for one in game.results] == [True, False, False, False]
    assert game.end_time == last.time
    assert all(one.game.waiting_seat == one.view.prompt.seat for one in updates)
    assert list((await ann.ListGames(state=ENDED)).games) == [game]

    await Feed(database).publish()
    opened, started, ended = map(GameMilestone.of, await Feed(database).read())
    assert (opened.kind, started.kind, ended.kind) == ("opened", "started", "ended")
    assert opened.outline.seats[0].player == ann.id
    assert not started.results
    assert [(one.player, one.bot, one.score) for one in ended.results[:2]] == [
        (ann.id, "greedy", totals[0]),
        ("", "greedy", totals[1]),
    ]
    for one in ended.results:
        moves = [u.action.notation for u in updates if u.action.seat == one.seat]
        assert list(one.characters) == [m.split()[1] for m in moves if m.startswith("pick ")]


async def test_lists_say_whose_move_it_is_on_any_node(node, ann, ben):
    games = [await duel(ann, ben, private=private) for private in (False, True, False, False)]
    await lobby(ann)
    update = await ann.now(games[0])
    while update.view.prompt.seat == 1:
        update = await ann.answer(update, first_move(update))
    await ben.LeaveGame(game_id=games[3])  # so that its last event is no move
    async with node() as other:
        assert set(await ids(ann.at(other), my_move=True)) == set(games[1:])
        assert await ids(ben.at(other), my_move=True) == games[:1]
        assert await ids(ben, my_move=True, state=ENDED) == []
        listed = (await ben.at(other).ListGames(mine=True)).games
        assert {game.id: game.waiting_seat for game in listed} == dict(
            zip(games, (2, 1, 1, 1), strict=True)
        )


async def test_a_players_list_shows_only_public_games(anyone, ann, ben, eve):
    past = [await abandoned_duel(ann, ben) for _ in range(3)]
    running = await duel(ann, ben)
    await abandoned_duel(ann, ben, private=True)
    await duel(ann, ben, private=True)
    await ben.RematchGame(game_id=past[0])
    await lobby(eve)
    assert await ids(anyone, player_id=ben.id) == [running, *reversed(past)]
    assert await ids(ben, player_id=ben.id, state=ENDED) == past[::-1]
    assert await ids(anyone, player_id=f"{ben.id}:\0") == []
    with refused("BAD_REQUEST", "not both"):
        await ann.ListGames(mine=True, player_id=ben.id)
