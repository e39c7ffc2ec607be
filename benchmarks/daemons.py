"""Players who are asked for the moves of all their games on one stream, as a daemon is."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.matches import Match, Player, lay, new_player
from benchmarks.rig import Miscount
from benchmarks.scripts import SEATS, Script
from benchmarks.wires import Wires, bearer, in_batches
from citadels.v1.feed_pb2 import PLAYER_UPDATES_MY_MOVES, PlayRequest, WatchPlayerRequest
from citadels.v1.feed_pb2_grpc import FeedServiceStub
from citadels.v1.game_pb2 import MakeMoveRequest

_WATCH = WatchPlayerRequest(updates=PLAYER_UPDATES_MY_MOVES)


class Daemon:
    """A `WatchPlayer` call. It keeps the revisions that it was sent of each game."""

    def __init__(self, player: Player) -> None:
        self._sent: defaultdict[str, asyncio.Queue[int]] = defaultdict(asyncio.Queue)
        self._reader = asyncio.create_task(self._read(player))

    async def take_prompt(self, game_id: str, revision: int) -> None:
        if (sent := await self._sent[game_id].get()) != revision:
            raise Miscount(f"A daemon was sent revision {sent}, and its move is at {revision}.")

    async def _read(self, player: Player) -> None:
        feed = FeedServiceStub(player.connection.channel)
        async for news in feed.WatchPlayer(_WATCH, metadata=bearer(player.token)):
            for update in news.updates:
                self._sent[update.game_id].put_nowait(update.revision)


class PlayingDaemon(Daemon):
    """A `Play` call, on which it moves as well."""

    def __init__(self, player: Player) -> None:
        self._call = FeedServiceStub(player.connection.channel).Play(metadata=bearer(player.token))
        self._writing = asyncio.Lock()
        self._stored: defaultdict[str, asyncio.Queue[int]] = defaultdict(asyncio.Queue)
        super().__init__(player)

    async def move(self, request: MakeMoveRequest) -> None:
        async with self._writing:
            await self._call.write(PlayRequest(move=request))
        if await self._stored[request.game_id].get() != request.prompt_revision + 1:
            raise Miscount("A daemon's move was not stored at its revision.")

    async def _read(self, player: Player) -> None:
        await self._call.write(PlayRequest(watch=_WATCH))
        async for response in self._call:
            for update in response.news.updates:
                self._sent[update.game_id].put_nowait(update.revision)
            for answer in response.answers:
                self._stored[answer.game_id].put_nowait(answer.revision)


@dataclass
class DaemonsMatch(Match):
    """A seat moves once its daemon has been asked."""

    daemons: Sequence[Daemon] = ()

    async def move(self) -> float:
        seat, move = self.script.moves[self.made]
        daemon = self.daemons[seat - 1]
        await daemon.take_prompt(self.game_id, self.revision)
        if not isinstance(daemon, PlayingDaemon):
            return await super().move()
        sent = time.perf_counter()
        await daemon.move(
            MakeMoveRequest(game_id=self.game_id, prompt_revision=self.revision, move=move)
        )
        self.made += 1
        return sent


async def lay_for_daemons(
    wires: Wires, scripts: Sequence[Script], kind: type[Daemon] = PlayingDaemon
) -> list[DaemonsMatch]:
    """Starts the scripts' games, all with the same four players."""
    players = [await new_player(wires) for _ in range(SEATS)]
    laid = await in_batches(lay(wires, one, players) for one in scripts)
    daemons = [kind(player) for player in players]
    return [DaemonsMatch(m.game_id, m.script, players, m.start, daemons=daemons) for m in laid]
