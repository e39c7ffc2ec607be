"""Writes what this version stores, for every later one to open: `python -m tests.released.make`.

`--replace` writes it again, which is only right before the version is released.
"""

import asyncio
import contextlib
import gzip
import hashlib
import json
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import grpc
import msgspec

from citadels import engine
from citadels.cli.postgres import PrivatePostgres
from citadels.eventstore.migrations import STORE
from citadels.services.migrations import SERVICE_TABLES
from citadels.services.node.run import run_node
from citadels.services.node.settings import Settings
from citadels.services.runtime.limits import Limits
from citadels.tables.clock import Timing
from citadels.tables.events import FORMAT
from citadels.tables.table import chance_of
from citadels.v1.table_pb2 import GAME_ORIGIN_MATCHED
from tests.engine.scenarios import load
from tests.engine.test_scenarios import CASES
from tests.released.features import use_features, use_notices
from tests.released.stored import answered, kinds, shown
from tests.services.callers import Caller
from tests.services.stages import abandoned_duel, duel, finished, has_ended, lobby

SEED = "released"
NAMES = ["Ann", "Ben", "Cy", "Dée", "小明", "Flo", "Gus", "Hal"]


@contextlib.asynccontextmanager
async def node(url, push_hosts=(), smtp=None, **timing):
    limits = Limits.named({"games_per_player": 1000})
    timing = Timing(bot_pace=0, **timing)
    settings = Settings(
        url, port=0, http_port=0, timing=timing, limits=limits, push_hosts=push_hosts, smtp=smtp
    )
    async with run_node(settings) as running, grpc.aio.insecure_channel(running.address) as channel:
        yield Caller(channel)


def openings():
    """Positions and moves that between them reach each kind of fact, and stop at each question."""
    seen = set()
    for scenario in (scenario for path in CASES for scenario in load(path)):
        position = {key: scenario[key] for key in scenario.keys() - {"name", "script", "luck"}}
        key = engine.mix(hashlib.sha256(SEED.encode()).digest(), [b""] * len(position["seats"]))
        origin = engine.check(msgspec.convert(position, engine.Position))
        event, state = engine.start(origin, chance_of(key, None))
        script = [
            line.split(" ", 1)[1] for line in scenario["script"].splitlines() if line[:1].isdigit()
        ]
        moves, reached = [], set()
        for line in [*script, None]:
            reached |= kinds(msgspec.to_builtins(event))
            here = reached | {("question", state.over or state.question.kind)}
            if here - seen:
                seen |= here
                yield position, moves.copy()
            if state.over or line is None:
                break
            seat, move = state.seat, nearest(state, engine.parse_move(line.partition("~")[0]))
            try:
                event, state = engine.decide(state, seat, move, chance_of(key, state))
            except engine.IllegalMove:
                break
            moves.append((seat, str(move)))


def nearest(state, move):
    """The move, or another of its verb where its scenario counted on other luck."""
    alike = [offer.move for offer in engine.offers(state) if offer.move.verb == move.verb]
    return move if move.items or move in alike or not alike else alike[0]


async def play_openings(players):
    for position, moves in openings():
        options = {"start_when_full": True}
        game_id = (
            await players[0].CreateGame(position=position, seed=SEED, options=options)
        ).game.id
        for player in players[1 : len(position["seats"])]:
            await player.JoinGame(game_id=game_id)
        for seat, move in moves:
            await players[seat - 1].answer(await players[0].now(game_id), move)


async def play_tables(ann, ben):
    """Whole games, and every kind of table and ending."""
    classic = await finished(ann, {"edition": "classic", "seats": 2}, entropy="é")
    bots = {"bots": ["greedy"], "start_when_full": True}
    fork = (await ann.ForkGame(game_id=classic, revision=90, options=bots)).game.id
    await ann.LeaveGame(game_id=fork)
    await ann.until(fork, has_ended)
    await ann.ForkGame(game_id=fork, revision=6, options=bots)
    await finished(ann, {"seats": 3, "random": True})
    private = await abandoned_duel(ann, ben, private=True)
    await ben.RematchGame(game_id=private)
    await ann.ImportGame(record=(await ann.ExportGame(game_id=fork)).record)


async def undo_and_give_up(ann, ben):
    """A take-back, a resignation, a claim and a removal."""
    seats = [{"characters": ["king"]}, {"characters": ["merchant"]}]
    made = await ann.CreateGame(position={"seats": seats}, options={"start_when_full": True})
    game = {"game_id": made.game.id}
    await ben.JoinGame(**game)
    gathered = await ann.answer(await ann.now(made.game.id), "take_gold")
    await ann.TakeBack(**game, revision=gathered.revision)
    await ben.Resign(**game)

    game = {"game_id": await duel(ann, ben)}
    await ben.LeaveGame(**game)
    await ann.ClaimWin(**game)

    made = await ann.CreateTournament(name="Short", rounds=1, setup={"seats": 2})
    cup = {"tournament_id": made.tournament.id}
    for player in ann, ben:
        await player.JoinTournament(**cup)
    [game_id] = (await ann.StartTournament(**cup)).tournament.rounds[0].game_ids
    await ann.RemoveEntrant(**cup, player_id=ben.id)
    await ann.until(game_id, has_ended)


async def run_out_of_time(url, ann, ben):
    async with node(url) as anyone:
        ann, ben = ann.at(anyone), ben.at(anyone)
        game_id = await lobby(ann, time_limit={"seconds": 1}, bot_pace={"seconds": 0})
        await ben.JoinGame(game_id=game_id)
        await ann.ClearSeat(game_id=game_id, seat=2)
        await ann.AddBot(game_id=game_id)
        await ann.ClearSeat(game_id=game_id, seat=2)
        await ann.StartGame(game_id=game_id, fill_with_bots=True, crown=1)
    await asyncio.sleep(4)
    async with node(url, game_idle=100) as anyone:
        ann, ben = ann.at(anyone), ben.at(anyone)
        await ann.until(await duel(ann, ben), has_ended)
        await ann.until(game_id, lambda update: update.game.seats[0].bot, after_revision=0)
        await ann.JoinGame(game_id=game_id)
        await ann.CancelGame(game_id=game_id)


def is_seeking(game):
    """Such a table ends by itself, once its seeker has been silent for long."""
    return game.origin == GAME_ORIGIN_MATCHED and not game.end_reason


async def make(url, folder):
    async with node(url) as anyone:
        players = [await anyone.player(name) for name in NAMES]
    await use_notices(partial(node, url))
    await run_out_of_time(url, *players[:2])
    async with node(url) as anyone:
        players = [player.at(anyone) for player in players]
        await play_openings(players)
        await play_tables(*players[:2])
        await undo_and_give_up(*players[3:5])
        calls = await use_features(url, anyone, *players[:3])
        await asyncio.sleep(1)  # for bots to reach a player's prompt
        lists = [await anyone.ListGames(page_size=100)]
        lists += [await player.ListGames(mine=True, page_size=100) for player in players[:2]]
        games = {game.id: game for page in lists for game in page.games if not is_seeking(game)}
        tokens = {one.id: one.token for one in (*players, *(call[0] for call in calls))}
        expected = {"tokens": tokens, "games": {}}
        expected["calls"] = [
            [caller.id, name, fields, await answered(caller, name, fields)]
            for caller, name, fields in calls
        ]
        for game in games.values():
            host = Caller(anyone.channel, tokens.get(game.host_id))
            expected["games"][game.id] = await shown(host, game.id)
            if game.seed and not game.imported:
                record = (await host.ExportGame(game_id=game.id)).record
                (folder / f"{game.id}.jsonl.gz").write_bytes(gzip.compress(record))
        (folder / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode()))


if __name__ == "__main__":
    schemas = f"{STORE.revisions[-1]}-{SERVICE_TABLES.revisions[-1]}"
    target = Path(__file__).with_name(f"format-{FORMAT}-schema-{schemas}")
    if "--replace" in sys.argv:
        shutil.rmtree(target, ignore_errors=True)
    target.mkdir()
    with tempfile.TemporaryDirectory() as data, PrivatePostgres(data) as database:
        asyncio.run(make(database.url, target))
        database.dump(target / "database.dump")
