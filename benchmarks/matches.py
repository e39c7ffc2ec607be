"""A script, played on a server by four clients."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import NamedTuple

from benchmarks.rig import Miscount
from benchmarks.scripts import SEATS, SETUP, Script
from benchmarks.wires import Connection, Stream, Wires, bearer, in_batches
from citadels.services.presenting.structs import to_message
from citadels.v1 import game_pb2, lobby_pb2, setup_pb2, table_pb2
from citadels.v1.game_pb2_grpc import GameServiceStub
from citadels.v1.lobby_pb2_grpc import LobbyServiceStub

_SHARED_SOCKETS = 100


class Player(NamedTuple):
    connection: Connection
    token: str


@dataclass
class Match:
    """A game that began at revision `start`, and has had `made` of its script's moves."""

    game_id: str
    script: Script
    players: Sequence[Player]
    start: int
    made: int = 0
    reply_sizes: list[int] = field(default_factory=list, init=False)
    seats: list[Stream] = field(default_factory=list, init=False)
    spectators: list[Stream] = field(default_factory=list, init=False)

    @property
    def revision(self) -> int:
        return self.start + self.made

    @property
    def over(self) -> bool:
        return self.made == len(self.script.moves)

    async def watch_from_seats(self) -> None:
        self.seats = await in_batches(self._watch(*player) for player in self.players)

    async def add_spectators(self, wires: Wires, count: int) -> None:
        self.spectators += await in_batches(self._watch(wires.connect(), "") for _ in range(count))

    async def move(self) -> float:
        """Makes the next move, once its seat has seen the prompt. Returns when it was sent."""
        seat, move = self.script.moves[self.made]
        if self.seats:
            await self.seats[seat - 1].reach(self.revision)
        connection, token = self.players[seat - 1]
        sent = time.perf_counter()
        request = game_pb2.MakeMoveRequest(
            game_id=self.game_id, prompt_revision=self.revision, move=move
        )
        reply = await connection.make_move(
            request.SerializeToString(), metadata=bearer(token, self.game_id)
        )
        self.reply_sizes.append(len(reply))
        self.made += 1
        return sent

    async def timed_move(self) -> float:
        """The seconds from sending the next move until all spectators, if any, have it."""
        sent = await self.move()
        await self._delivered(self.spectators)
        return max((one.arrived for one in self.spectators), default=time.perf_counter()) - sent

    async def play(self, moves: int) -> None:
        """Makes that many moves, and waits for their updates."""
        for _ in range(moves):
            await self.move()
        await self.settle()

    async def settle(self) -> None:
        """Returns once every stream has had exactly one update for each move."""
        await self._delivered(self.seats + self.spectators)

    async def _delivered(self, streams: Sequence[Stream]) -> None:
        for stream in streams:
            await stream.reach(self.revision)
            if stream.revision != self.revision:
                raise Miscount("A stream had more updates than its game had moves.")

    async def _watch(self, connection: Connection, token: str) -> Stream:
        stream = Stream(connection, token, self.game_id, self.revision)
        await stream.reach(self.revision)
        return stream


async def new_player(wires: Wires) -> Player:
    connection = wires.connect()
    request = lobby_pb2.CreatePlayerRequest(name="Benchmark")
    created = await LobbyServiceStub(connection.channel).CreatePlayer(request)
    return Player(connection, created.token)


async def lay(wires: Wires, script: Script, players: Sequence[Player] = ()) -> Match:
    """Starts the script's game, with these players or four new ones."""
    host, *guests = players = players or [await new_player(wires) for _ in range(SEATS)]
    request = lobby_pb2.CreateGameRequest(
        setup=to_message(SETUP, setup_pb2.Setup),
        options=table_pb2.TableOptions(start_when_full=True),
        seed=script.seed,
    )
    lobby = LobbyServiceStub(host.connection.channel)
    game_id = (await lobby.CreateGame(request, metadata=bearer(host.token))).game.id
    for connection, token in guests:
        join = lobby_pb2.JoinGameRequest(game_id=game_id)
        await LobbyServiceStub(connection.channel).JoinGame(join, metadata=bearer(token))
    games = GameServiceStub(host.connection.channel)
    started = await games.GetGame(game_pb2.GetGameRequest(game_id=game_id))
    return Match(game_id, script, players, started.update.revision)


async def lay_watched(wires: Wires, script: Script, spectators: int = 0) -> Match:
    """Like `lay`, with all four seats watching."""
    match = await lay(wires, script)
    await match.watch_from_seats()
    await match.add_spectators(wires, spectators)
    return match


async def watch_each(wires: Wires, matches: Sequence[Match]) -> None:
    """Has the first seat of each watch it. These streams share 100 sockets."""
    sockets = [wires.connect() for _ in range(_SHARED_SOCKETS)]
    await in_batches(
        Stream(socket, match.players[0].token, match.game_id, match.revision).reach(match.revision)
        for match, socket in zip(matches, cycle(sockets))
    )
