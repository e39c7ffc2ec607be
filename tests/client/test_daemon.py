import asyncio
from contextlib import asynccontextmanager

import pytest

from citadels.client import CitadelsError, Client, Daemon, Strategy
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import (
    END_REASON_FINISHED,
    GAME_STATE_OPEN,
    GAME_STATE_RUNNING,
    MOVER_PLAYER,
    TableOptions,
)
from tests.relay import Relay
from tests.waiting import until


class First(Strategy):
    def __init__(self):
        self.seen = []

    async def observe(self, update):
        self.seen.append(update)

    async def choose(self, update):
        offer = update.view.prompt.offers[0]
        offer.move.items.extend(offer.blank.candidates[: offer.blank.min])
        return offer.move


class Recording(Daemon):
    def __init__(self, *arguments, **settings):
        super().__init__(*arguments, **settings)
        self.over, self.faults = {}, {}

    def ended(self, own):
        assert own.game.id not in self.over
        self.over[own.game.id] = own.game

    def failed(self, game_id, error):
        self.faults[game_id] = error


@asynccontextmanager
async def running(client, strategy, **settings):
    daemon = Recording(client, strategy, **settings)
    async with asyncio.TaskGroup() as tasks:
        task = tasks.create_task(daemon.run())
        yield daemon
        task.cancel()


async def against_greedy(client):
    options = TableOptions(bots=["greedy"], start_when_full=True)
    return (await client.create_game(Setup(seats=2), options, seed="daemon")).game.id


async def test_a_failing_or_stuck_game_holds_up_no_other(client):
    class Uneven(First):
        async def choose(self, update):
            if update.game_id == stuck:
                await asyncio.Event().wait()
            return "build nothing" if update.game_id == broken else await super().choose(update)

    await client.create_player("Daemon")
    stuck, broken = await against_greedy(client), await against_greedy(client)
    async with running(client, Uneven) as daemon:
        later = await against_greedy(client)
        await until(lambda: len(daemon.over) == 2)
    assert list(daemon.faults) == [broken]
    assert daemon.over[broken].results[0].finished_by_bot
    assert not daemon.over[later].results[0].finished_by_bot
    assert [game.id async for game in client.list_games(my_move=True)] == [stuck]


async def test_it_observes_all_through_a_restart_and_an_outage(server, client):
    class Interrupted(First):
        async def choose(self, update):
            asked.append(update.revision)
            if len(asked) == 5:
                await asyncio.Event().wait()
            if len(asked) == 10:
                relay.cut()
            return await super().choose(update)

    asked, strategy = [], Interrupted()
    await client.create_player("Daemon")
    game_id = await against_greedy(client)
    async with Relay(server.address) as relay, Client(relay.address, token=client.token) as far:
        async with running(far, Interrupted, observes=True):
            await until(lambda: len(asked) == 5)
        async with running(far, lambda: strategy, observes=True) as daemon:
            await until(lambda: daemon.over)
    updates = [update async for update in client.replay_game(game_id)]
    assert strategy.seen == updates
    moved = [update.revision - 1 for update in updates if update.action.mover == MOVER_PLAYER]
    assert asked[:10] == moved[:5] + moved[4:9]
    assert sorted(set(asked)) == moved
    assert daemon.over[game_id].end_reason == END_REASON_FINISHED


async def test_it_takes_its_seat_back_and_accepts_rematches_while_it_has_room(server, client):
    async def duel():
        made = await host.create_game(Setup(seats=2), TableOptions(start_when_full=True))
        await client.join_game(made.game.id)
        await client.leave_game(made.game.id)
        return made.game.id

    async def seated(game_id):
        seat = (await host.get_game(game_id)).update.game.seats[1]
        return seat.player_id and not seat.bot

    await client.create_player("Daemon")
    async with Client(server.address) as host:
        await host.create_player("Host")
        held, *past = await duel(), await duel(), await duel()
        for game_id in past:
            await host.cancel_game(game_id)
        async with running(client, First, max_games=2):
            await until(lambda: seated(held))
            first = (await host.rematch_game(past[0])).game.id
            await until(lambda: seated(first))
            second = (await host.rematch_game(past[1])).game.id
            await host.leave_game(held)
            assert not await seated(second)
            await until(lambda: seated(second))
            assert (await host.get_game(held)).update.game.end_reason


async def test_it_stops_when_its_token_does(server, client):
    await client.create_player("Daemon")
    async with Client(server.address, token=client.token) as old:
        playing = asyncio.create_task(Daemon(old, First).run())
        await client.replace_token()
        with pytest.raises(CitadelsError, match="token"):
            await playing


async def test_tables_that_never_start_make_way_for_a_real_offer(server, client):
    async def invite(host, **options):
        options = TableOptions(invited=[daemon.id], **options)
        return (await host.create_game(Setup(seats=2), options)).game.id

    async def seats(state):
        return len([game async for game in client.list_games(mine=True, state=state)])

    async def holds(count, state):
        return await seats(state) == count

    daemon = await client.create_player("Daemon")
    async with Client(server.address) as idler, Client(server.address) as friend:
        await idler.create_player("Idler")
        await friend.create_player("Friend")
        for _ in range(6):
            await invite(idler)
        async with running(client, First, max_games=4):
            await until(lambda: holds(4, GAME_STATE_OPEN))
            await invite(friend, start_when_full=True)
            await until(lambda: holds(1, GAME_STATE_RUNNING))
            assert await seats(GAME_STATE_OPEN) == 3
