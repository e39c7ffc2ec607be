"""Starts a matched table, but only once each seeker at it is known to be there."""

from contextlib import suppress
from functools import partial

from citadels.services.games.registry import Games
from citadels.services.lobby.seeks import Seek, Seeks
from citadels.services.players.blocks import Blocks
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline

BOT_WAIT = 30_000
PRESENT = 5000  # ms. A seeker counts as present if heard within this time of the table filling
_RENEWAL = 20_000  # clients call every 15 seconds


class Matches:
    def __init__(self, games: Games, seeks: Seeks, blocks: Blocks) -> None:
        self._games = games
        self._seeks = seeks
        self._blocks = blocks

    async def start_if_ready(self, game_id: str, table: Outline) -> bool:
        """Starts a table that is full or has waited for bots, and says whether it was ready."""
        now, players, full = self._games.now(), table.members, is_full(table)
        bots_at = 0 if full else table.created_at + BOT_WAIT
        if table.state != "open" or now < bots_at or await self._blocks.between(players):
            return False

        def ready(seeks: list[Seek]) -> bool:
            ready_at = max(bots_at, *(seek.seated_at for seek in seeks))
            since = max(ready_at - PRESENT, now - _RENEWAL)
            return all(seek.seen_at >= since and (full or seek.allow_bots) for seek in seeks)

        def start(change: Change) -> None:
            if change.table.outline.members == players and not change.table.ended:
                seating.start(change, "", fill_with_bots=True)

        elsewhere = await self._seeks.match(game_id, players, ready, now)
        if elsewhere is None:
            return False
        await self._games.change(game_id, start)
        for seek in elsewhere:
            with suppress(Refusal):
                await self._games.change(seek.game_id, partial(unseat, players={seek.player_id}))
        return True


def is_full(table: Outline) -> bool:
    return all(seat.taken for seat in table.seats)


def unseat(change: Change, players: set[str]) -> None:
    change.require_open()
    for player in sorted(players):
        seating.leave(change, player)
