import asyncio

import pytest

from citadels.v1 import table_pb2 as pb
from tests.services.callers import refused
from tests.services.stages import abandoned_duel, duel, lobby, stored


def occupants(game):
    return [seat.bot or seat.name for seat in game.seats]


async def test_one_call_gives_a_game_against_bots(ann):
    options = {"bots": ["random", "greedy", "greedy"], "start_when_full": True, "seat": 2}
    made = await ann.CreateGame(options=options)

    assert (made.game.state, made.seat) == (pb.GAME_STATE_RUNNING, 2)
    assert occupants(made.game) == ["random", "Ann", "greedy", "greedy"]
    assert (await ann.until(made.game.id, lambda update: update.view.prompt.offers)).seat == 2


async def test_a_request_id_makes_one_game_for_each_player(ann, ben):
    twins = await asyncio.gather(*(ann.CreateGame(request_id="r") for _ in range(4)))
    others = [await ben.CreateGame(request_id="r"), await ann.CreateGame(), await ann.CreateGame()]

    assert len({made.game.id for made in twins}) == 1
    assert len({made.game.id for made in twins + others}) == 4


async def test_the_host_arranges_the_table_and_names_the_crown(ann, ben, eve):
    game_id = await lobby(ann, seats=4)
    await ben.JoinGame(game_id=game_id, seat=3)
    await eve.JoinGame(game_id=game_id)
    await ann.AddBot(game_id=game_id, bot="random")
    await ann.ClearSeat(game_id=game_id, seat=2)
    cleared = await ann.ClearSeat(game_id=game_id, seat=4)
    assert occupants(cleared.game) == ["Ann", "", "Ben", ""]

    started = await ann.StartGame(game_id=game_id, fill_with_bots=True, crown=3)

    assert occupants(started.game) == ["Ann", "greedy", "Ben", "greedy"]
    assert (await eve.now(game_id)).view.crown == 3
    log = [update.action.text for update in await eve.replay(game_id)]
    assert all(log)
    assert sum("Eve" in line for line in log) == 2


async def test_calls_that_are_safe_to_retry_store_nothing_the_second_time(ann, ben, database_url):
    made = await ann.CreateGame(setup={"seats": 3, "crown": 1}, options={"private": True})
    game = {"game_id": made.game.id}
    join = {**game, "invite_code": made.invite_code, "entropy": "e"}
    for call, request in [
        (ben.JoinGame, join),
        (ben.LeaveGame, game),
        (ann.AddBot, {**game, "seat": 3}),
        (ann.ClearSeat, {**game, "seat": 3}),
        (ben.JoinGame, join),
        (ann.StartGame, {**game, "fill_with_bots": True}),
        (ben.LeaveGame, game),
        (ann.CancelGame, game),
    ]:
        before = stored(database_url)
        first = await call(**request)
        after = stored(database_url)
        assert await call(**request) == first
        assert before < after == stored(database_url)


async def test_a_call_that_cannot_be_done_is_refused_and_stores_nothing(
    ann, ben, eve, database_url
):
    waiting, full = await lobby(ann, 3), await lobby(ann, bots=["random"])
    running, ended = await duel(ann, ben), await abandoned_duel(ann, ben)
    before = stored(database_url)
    for call, request, reason, saying in [
        (eve.JoinGame, {"game_id": full}, "GAME_FULL", "taken"),
        (eve.JoinGame, {"game_id": running}, "GAME_STARTED", "started"),
        (eve.JoinGame, {"game_id": ended}, "GAME_ENDED", "cancelled"),
        (eve.JoinGame, {"game_id": waiting, "seat": 1}, "SEAT_TAKEN", "Seat 2 is free"),
        (eve.JoinGame, {"game_id": waiting, "seat": -1}, "UNKNOWN_SEAT", "1 to 3"),
        (eve.JoinGame, {"game_id": waiting, "entropy": "é" * 33}, "BAD_REQUEST", "64 bytes"),
        (eve.JoinGame, {}, "BAD_REQUEST", "game_id"),
        (ann.AddBot, {"game_id": waiting, "bot": "os:system"}, "UNKNOWN_BOT", "greedy"),
        (ann.ClearSeat, {"game_id": waiting}, "UNKNOWN_SEAT", "no seat 0"),
        (ann.ClearSeat, {"game_id": running, "seat": 2}, "GAME_STARTED", ""),
        (ann.StartGame, {"game_id": waiting}, "SEATS_FREE", "2, 3"),
        (ann.StartGame, {"game_id": full, "crown": 3}, "UNKNOWN_SEAT", ""),
        (ann.CancelGame, {"game_id": running}, "OTHERS_PLAYING", ""),
        (ann.RematchGame, {"game_id": running}, "GAME_NOT_ENDED", ""),
        (ann.CreateGame, {"setup": {"seats": 9}}, "ILLEGAL_SETUP", "8"),
        (ann.CreateGame, {"setup": {"edition": "classic", "seats": 8}}, "ILLEGAL_SETUP", "7"),
        (ann.CreateGame, {"setup": {"preset": "\0"}}, "ILLEGAL_SETUP", ""),
        (ann.CreateGame, {"position": {}}, "ILLEGAL_SETUP", ""),
        (ann.CreateGame, {"options": {"bots": ["random"] * 4}}, "BAD_REQUEST", "3 bots"),
        (ann.CreateGame, {"options": {"time_limit": {}}}, "BAD_REQUEST", "time_limit"),
        (ann.CreateGame, {"options": {"bot_pace": {"seconds": -1}}}, "BAD_REQUEST", "bot_pace"),
        (ann.CreateGame, {"options": {"host_only": True, "seat": 1}}, "BAD_REQUEST", "host_only"),
        (ann.ListGames, {"page_token": "x"}, "BAD_REQUEST", "page_token"),
        (ann.ListGames, {"page_size": -1}, "BAD_REQUEST", "page_size"),
        (ann.ListGames, {"state": 9}, "BAD_REQUEST", "state"),
    ]:
        with refused(reason, saying):
            await call(**request)
    assert stored(database_url) == before


@pytest.mark.parametrize("host_only", [False, True])
async def test_a_host_who_leaves_passes_the_table_on_and_the_last_one_cancels(ann, ben, host_only):
    game_id = await lobby(ann, 3, host_only=host_only)
    await ben.JoinGame(game_id=game_id)

    await ann.LeaveGame(game_id=game_id)
    assert (await ben.now(game_id)).game.host_id == ben.id
    assert not (await ann.ListGames(mine=True)).games

    await ben.LeaveGame(game_id=game_id)
    game = (await ben.now(game_id)).game
    assert (game.end_reason, game.seed) == (pb.END_REASON_CANCELLED, "")


async def test_everyone_who_asks_gets_the_same_rematch_and_the_old_game_links_to_it(ann, ben, eve):
    old = await lobby(ann, 3, bots=["random"], time_limit={"seconds": 600})
    await ben.JoinGame(game_id=old)
    await ann.StartGame(game_id=old)
    await ben.LeaveGame(game_id=old)
    await ann.CancelGame(game_id=old)
    assert not (await eve.GetGame(game_id=old)).rematch_game_id

    first = await ben.RematchGame(game_id=old)
    assert (first.seat, first.game.host_id, first.game.state) == (2, ben.id, pb.GAME_STATE_OPEN)
    assert not (await eve.ListGames(state=pb.GAME_STATE_OPEN)).games
    assert not (await eve.GetGame(game_id=old)).rematch_game_id
    assert (await ann.GetGame(game_id=old)).rematch_game_id == first.game.id
    second = await ann.RematchGame(game_id=old)

    assert first.game.id == second.game.id == (await eve.GetGame(game_id=old)).rematch_game_id
    assert (second.game.state, second.game.rematch_of) == (pb.GAME_STATE_RUNNING, old)
    assert occupants(second.game) == ["Ann", "Ben", "random"]
    assert second.game.time_limit.seconds == 600
    assert second.game.seed_hash != (await eve.now(old)).game.seed_hash


async def test_a_private_games_rematch_is_private_with_a_code_of_its_own(ann, ben, eve):
    old = await abandoned_duel(ann, ben, private=True)
    code = (await ann.GetGame(game_id=old)).invite_code
    both = await asyncio.gather(ann.RematchGame(game_id=old), ben.RematchGame(game_id=old))

    assert both[0].invite_code == both[1].invite_code not in ("", code)
    assert [made.seat for made in both] == [1, 2]
    assert not (await eve.GetGame(invite_code=code)).rematch_game_id


async def test_a_rematch_that_ends_without_starting_makes_way_for_another(ann, ben):
    old = await abandoned_duel(ann, ben)
    first = (await ann.RematchGame(game_id=old)).game.id
    await ann.LeaveGame(game_id=first)

    again = [(await player.RematchGame(game_id=old)).game for player in (ben, ann)]
    assert first != again[0].id == again[1].id
    assert again[1].state == pb.GAME_STATE_RUNNING


async def test_clearing_a_named_seat_again_does_not_remove_a_newcomer(ann, ben):
    request = {"game_id": await lobby(ann, bots=["random"]), "seat": 2, "player_id": ""}
    await ann.ClearSeat(**request)
    await ben.JoinGame(game_id=request["game_id"])

    assert occupants((await ann.ClearSeat(**request)).game) == ["Ann", "Ben"]
    assert occupants((await ann.ClearSeat(**request | {"player_id": ben.id})).game) == ["Ann", ""]


async def test_lists_filter_by_state_and_by_mine_and_come_in_pages(ann, ben, eve):
    ended, running = await abandoned_duel(ann, ben), await duel(ann, ben)
    hidden = await lobby(ben, private=True)
    waiting = [await lobby(ann) for _ in range(5)]

    async def listed(caller, **fields):
        games, token = [], ""
        while True:
            page = await caller.ListGames(page_size=2, page_token=token, **fields)
            assert 0 < len(page.games) <= 2 or not games
            games += page.games
            if not (token := page.next_page_token):
                times = [game.create_time.ToMilliseconds() for game in games]
                assert times == sorted(times, reverse=True)
                return sorted(game.id for game in games)

    assert await listed(eve) == sorted([ended, running, *waiting])
    assert await listed(eve, state=pb.GAME_STATE_OPEN) == sorted(waiting)
    assert await listed(eve, state=pb.GAME_STATE_RUNNING) == [running]
    assert await listed(eve, state=pb.GAME_STATE_ENDED) == [ended]
    assert await listed(eve, mine=True) == []
    assert await listed(ben, mine=True) == sorted([ended, running, hidden])
    assert await listed(ben, mine=True, state=pb.GAME_STATE_OPEN) == [hidden]
    [game] = (await eve.ListGames(state=pb.GAME_STATE_RUNNING)).games
    assert game == (await eve.now(running)).game


async def test_an_invite_code_alone_joins_and_watches_however_it_is_typed(anyone, ann, ben):
    made = await ann.CreateGame(options={"private": True})
    code = made.invite_code

    assert (await ben.JoinGame(invite_code=code.lower())).game.id == made.game.id
    typed = " " + code.replace("-", " ").swapcase()
    assert (await anyone.GetGame(invite_code=typed)).update.game_id == made.game.id
    with refused("GAME_NOT_FOUND"):
        await anyone.GetGame(game_id=await lobby(ann, private=True), invite_code=code)


async def test_one_hosts_tables_crowd_nobody_out_of_the_lobby(ann, ben, eve):
    real = await lobby(ben)
    crowd = [await lobby(eve) for _ in range(7)]
    listed, token = [], ""
    for _ in range(4):
        page = await ann.ListGames(state=pb.GAME_STATE_OPEN, page_size=2, page_token=token)
        listed, token = listed + [game.id for game in page.games], page.next_page_token
        await lobby(eve)  # which must not shift the pages
    assert (listed.index(real), token) == (3, "")
    assert sorted(listed) == sorted([real, *crowd])


async def test_an_import_is_on_no_public_list_and_not_in_the_feed(ann, ben):
    played = await abandoned_duel(ann, ben)
    copy = (await ann.ImportGame(record=(await ann.ExportGame(game_id=played)).record)).game.id
    for state in pb.GAME_STATE_ENDED, pb.GAME_STATE_UNSPECIFIED:
        assert [game.id for game in (await ben.ListGames(state=state)).games] == [played]
    feed = [one.entry.game.id async for one in ben.WatchFeed(no_follow=True)]
    assert set(feed) == {played}
    assert (await ben.now(copy)).game.imported
