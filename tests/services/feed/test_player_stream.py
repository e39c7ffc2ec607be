"""`WatchPlayer`."""

import asyncio
import random
from contextlib import aclosing, asynccontextmanager

from citadels.v1.feed_pb2 import (
    PLAYER_UPDATES_FROM_NOW,
    PLAYER_UPDATES_FROM_START,
    PLAYER_UPDATES_MY_MOVES,
)
from tests.services.callers import ENDED, choose, refused
from tests.services.stages import abandoned_duel, duel, first_move, lobby
from tests.waiting import PATIENCE


class Follower:
    """What a client makes of the stream."""

    def __init__(self, stream):
        self.stream, self.games, self.gone, self.updates = stream, {}, [], []

    async def read(self):
        async with asyncio.timeout(PATIENCE):
            news = await anext(self.stream)
        self.updates += news.updates
        self.games |= {own.game.id: own for own in news.games}
        self.gone += news.gone_game_ids
        return news

    async def until(self, holds):
        while not holds():
            await self.read()

    def ended(self, game_id):
        return game_id in self.games and self.games[game_id].game.state == ENDED


@asynccontextmanager
async def following(caller, **fields):
    async with aclosing(caller.WatchPlayer(**fields)) as stream:
        follower = Follower(stream)
        first = await follower.read()
        assert first.whole
        assert first.heartbeat.time.seconds
        yield follower


async def test_it_tells_of_turns_starts_ends_and_rematches_on_another_node(node, ann, ben, eve):
    await abandoned_duel(ann, ben)
    await lobby(eve)
    game_id = await duel(ann, ben, private=True, time_limit={"seconds": 600})
    async with node() as other, following(ben.at(other)) as seen:
        assert list(seen.games) == [game_id]
        assert (seen.games[game_id].seat, seen.games[game_id].my_move) == (2, False)
        update = await ann.now(game_id)
        while update.view.prompt.seat == 1:
            update = await ann.answer(update, first_move(update))
        await seen.until(lambda: seen.games[game_id].my_move)
        assert seen.games[game_id].deadline == update.view.prompt.deadline

        await ben.LeaveGame(game_id=game_id)
        await ann.CancelGame(game_id=game_id)
        await seen.until(lambda: seen.ended(game_id))
        rematch = (await ann.RematchGame(game_id=game_id)).game.id
        await seen.until(lambda: rematch in seen.games)
        assert seen.games[rematch].invited
        assert seen.games[rematch].game.rematch_of == game_id
        async with following(ben) as again:
            assert again.games == {rematch: seen.games[rematch]}
        await ben.RematchGame(game_id=game_id)
        await seen.until(lambda: seen.games[rematch].game.waiting_seat)
        assert not seen.games[rematch].invited
        await ann.RenamePlayer(name="Anna")
        await seen.until(lambda: seen.games[rematch].game.seats[0].name == "Anna")
        assert not seen.updates


async def test_a_lost_seat_and_a_withdrawn_offer_are_gone(ann, ben):
    old, table = await abandoned_duel(ann, ben), await lobby(ann)
    async with following(ben, updates=PLAYER_UPDATES_FROM_START) as seen:
        await ben.JoinGame(game_id=table)
        rematch = (await ann.RematchGame(game_id=old)).game.id
        await seen.until(lambda: len(seen.games) == 2)
        await ann.ClearSeat(game_id=table, seat=2)
        await ann.CancelGame(game_id=rematch)
        await seen.until(lambda: len(seen.gone) == 2)
        assert seen.gone == [table, rematch]
        assert {update.game_id for update in seen.updates} == {table}


async def test_its_updates_are_those_of_watch_game_also_after_resuming(ann, ben):
    async def play(game_id):
        async with following(ben, updates=PLAYER_UPDATES_MY_MOVES) as seen:
            chooser = random.Random(0)
            while not seen.ended(game_id):
                for update in (await seen.read()).updates:
                    if update.game.state != ENDED:
                        await ben.answer(update, choose(update, chooser))
            return seen.updates

    game_id = await duel(ann, ben)
    async with following(ann, updates=PLAYER_UPDATES_FROM_START, language="fr") as live:
        await ann.LeaveGame(game_id=game_id)
        bens = asyncio.create_task(play(game_id))
        await live.until(lambda: live.ended(game_id))
    whole = await ann.watch(game_id, language="fr")
    assert live.updates == whole
    assert await bens == [
        update
        for update in await ben.watch(game_id)
        if update.view.prompt.offers or update.game.state == ENDED
    ]
    seventh, lost = {"revision": 7, "time": whole[6].time}, {"revision": 7, "time": whole[-1].time}
    for known, expected in (seventh, whole[7:]), (lost, whole):
        fields = {"known_games": {game_id: known}, "language": "fr"}
        async with following(ann, updates=PLAYER_UPDATES_FROM_START, **fields) as resumed:
            await resumed.until(lambda: resumed.ended(game_id))
            assert resumed.updates == expected


async def test_naming_the_games_of_others_shows_nothing_of_them(ann, ben, eve):
    known = {await duel(ann, ben): {}, await duel(ann, ben, private=True): {}, "no\0": {}}
    own = await lobby(eve)
    async with following(eve, updates=PLAYER_UPDATES_FROM_NOW, known_games=known) as seen:
        await seen.until(lambda: seen.updates)
        assert sorted(seen.gone) == sorted(known)
        assert list(seen.games) == [own]
        assert seen.updates == [await eve.now(own)]


async def test_it_needs_a_token_and_ends_with_it(anyone, ann):
    with refused("TOKEN_MISSING"):
        await anext(anyone.WatchPlayer())
    with refused("BAD_REQUEST", "PlayerUpdates"):
        await anext(ann.WatchPlayer(updates=9))
    with refused("TOO_LARGE", "1000"):
        await anext(ann.WatchPlayer(known_games={str(n): {} for n in range(1001)}))
    async with following(ann) as seen:
        await ann.ReplaceToken(request_id="random enough for a test")
        with refused("TOKEN_INVALID"):
            await seen.until(lambda: False)


async def test_a_host_hears_who_declined_and_of_a_change_to_their_own_player(ann, ben, eve):
    game_id = await lobby(ann, seats=3, invited=[ben.id, eve.id])
    async with following(ann) as seen:
        await ann.ClearSeat(game_id=game_id, seat=3)
        await ben.DeclineInvitation(game_id=game_id)
        await seen.until(lambda: seen.games[game_id].declined_ids)
        assert seen.games[game_id].declined_ids == [ben.id]
        await ann.RenamePlayer(name="Anna")
        while not (await seen.read()).player_changed:
            pass
