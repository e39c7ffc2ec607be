"""Players who are asked for the moves of all their games on one stream, as a daemon is."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.matches import Match, Player, lay, new_player
from benchmarks.rig import Miscount
from benchmarks.scripts import SEATS, Script
from benchmarks.wires import Wires, bearer, in_batches
from citadels.v1.feed_pb2 import PLAYER_UPDATES_MY_MOVES, WatchPlayerRequest
from citadels.v1.feed_pb2_grpc import FeedServiceStub


class Daemon:
    """A `WatchPlayer` call. It keeps the revisions that it was sent of each game."""

    def __init__(self, player: Player) -> None:
        self._sent: defaultdict[str, asyncio.Queue[int]] = defaultdict(asyncio.Queue)
        self._reader = asyncio.create_task(self._read(player))

    async def take_prompt(self, game_id: str, revision: int) -> None:
        if (sent := await self._sent[game_id].get()) != revision:
            raise Miscount(f"A daemon was sent revision {sent}, and its move is at {revision}.")

    async def _read(self, player: Player) -> None:
        request = WatchPlayerRequest(updates=PLAYER_UPDATES_MY_MOVES)
        feed = FeedServiceStub(player.connection.channel)
        async for news in feed.WatchPlayer(request, metadata=bearer(player.token)):
            for update in news.updates:
                self._sent[update.game_id].put_nowait(update.revision)


@dataclass
class DaemonsMatch(Match):
    """A seat moves once its daemon has been asked."""

    daemons: Sequence[Daemon] = ()

    async def move(self) -> float:
        seat, _ = self.script.moves[self.made]
        await self.daemons[seat - 1].take_prompt(self.game_id, self.revision)
        return await super().move()


async def lay_for_daemons(wires: Wires, scripts: Sequence[Script]) -> list[DaemonsMatch]:
    """Starts the scripts' games, all with the same four players."""
    players = [await new_player(wires) for _ in range(SEATS)]
    laid = await in_batches(lay(wires, one, players) for one in scripts)
    daemons = [Daemon(player) for player in players]
    return [DaemonsMatch(m.game_id, m.script, players, m.start, daemons=daemons) for m in laid]
