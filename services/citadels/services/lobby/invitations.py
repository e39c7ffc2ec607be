"""Reserving seats for players, within limits that spare them a flood of invitations."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.access import require_visible
from citadels.services.games.folding import Unreadable
from citadels.services.games.registry import Games
from citadels.services.players.blocks import Blocks
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory
from citadels.services.players.rows import PLAYER_ID
from citadels.services.runtime.limits import INVITES, Limits
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.clock import DAY_MS
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline

DECLINES = 3  # of one host's tables of a day, after which that host cannot invite the player


class Invitations:
    def __init__(
        self, games: Games, store: EventStore, directory: Directory, blocks: Blocks, limits: Limits
    ) -> None:
        self._games = games
        self._store = store
        self._directory = directory
        self._blocks = blocks
        self._most_pending = limits.invitations_per_player

    async def allow(self, game_id: str, host: Caller, players: Sequence[str]) -> None:
        """Refuses a new table unless its host may invite these players. A retry is let through."""
        if players and not await self._games.find(game_id):
            for player in players:
                await self._spend(host, player)

    async def willing(self, host: str, players: Iterable[str]) -> set[str]:
        """Those of the players whom the host may invite."""
        found = set()
        for player in players:
            with suppress(Refusal):
                await self._check(host, player)
                found.add(player)
        return found

    async def invite(self, game_id: str, host: Caller, player: str, seat: int) -> Outline:
        def invite(change: Change) -> None:
            require_visible(change.table, host.player)
            seating.invite(change, host.player, player, seat)

        table = (await self._games.get(game_id)).table
        require_visible(table, host.player)
        Change(table, table.at).require_host(host.player)
        if player not in table.outline.named:  # a retry is not charged again
            await self._spend(host, player)
        return (await self._games.change(game_id, invite)).table.outline

    async def decline(self, game_id: str, player: str) -> None:
        """After `DECLINES` of one host's tables, that host's other invitations go too."""

        def decline(change: Change) -> None:
            if player not in change.table.asked:  # who may be retrying
                require_visible(change.table, player)
            seating.decline(change, player)

        host = (await self._games.change(game_id, decline)).table.outline.host
        if await self._has_declined_often(player, host):
            await self.decline_all(player, host)

    async def decline_all(self, player: str, host: str = "") -> None:
        """Declines every invitation that the player has, or only this host's."""
        for row in await lists.whole(self._store, lists.invited(player)):
            if host in ("", lists.outline_from(row.summary).host):
                with suppress(Refusal, Unreadable):
                    await self._games.change(row.game_id, partial(seating.decline, player=player))

    async def _spend(self, host: Caller, player: str) -> None:
        host.spend(INVITES)
        await self._check(host.player, player)

    async def _check(self, host: str, player: str) -> None:
        row = (await self._directory.get(player)).row if PLAYER_ID.fullmatch(player) else None
        if (
            row is None
            or not row.name
            or row.banned
            or await self._blocks.has_blocked(player, host)
        ):
            raise Refusal("PLAYER_NOT_FOUND", "unknown_invitee")
        if await self._has_declined_often(player, host):
            raise Refusal("TOO_MANY_INVITATIONS", "invitations_declined", limit=DECLINES)
        if await self._store.count(lists.invited(player)) >= self._most_pending:
            raise Refusal("TOO_MANY_INVITATIONS", "invitations_pending", limit=self._most_pending)

    async def _has_declined_often(self, player: str, host: str) -> bool:
        latest = await self._store.listed(lists.declined(player, host), None, DECLINES)
        return len(latest) == DECLINES and latest[-1].sort_key > self._games.now() - DAY_MS
