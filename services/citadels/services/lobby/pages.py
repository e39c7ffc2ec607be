"""Lists of games, a page at a time."""

import re

from citadels.eventstore import EventStore, Listed, Share
from citadels.services.games import lists
from citadels.services.games.waiting import WaitingSeats
from citadels.services.players.rows import PLAYER_ID
from citadels.services.runtime.paging import (
    Page,
    page_of,
    page_size,
    read_time_token,
    read_token,
    time_token,
)
from citadels.tables.table import Outline

GamePage = Page[tuple[str, Outline]]  # each game with its id, newest first

_HOSTS_SHARE = 3
_ANY_TIME = 10**15 - 1
_SHARED_TOKEN = re.compile(r"([0-9]{1,15})([fr])(.+)")  # the newest time; first or rest; the row


class GamePages:
    """A size of 0 is the usual one, and an empty state is any."""

    def __init__(self, store: EventStore, waiting: WaitingSeats, largest: int) -> None:
        self._store = store
        self._waiting = waiting
        self._largest = largest

    async def read(self, label: str, size: int, token: str) -> GamePage:
        """A page of one of the `lists`."""
        size = self.size(size)
        return _page(await self._store.listed(label, read_time_token(token), size + 1), size)

    async def public(self, state: str, size: int, token: str) -> GamePage:
        """A page of the public games. Of open or running ones, each host's newest 3 come first."""
        label = lists.public(state)
        if state not in ("open", "running"):
            return await self.read(label, size, token)
        size, last = self.size(size), read_token(token, _SHARED_TOKEN)
        share = Share("host", _HOSTS_SHARE, int(last[1]) if last else _ANY_TIME)
        before, read = read_time_token(last[3]) if last else None, self._store.listed_by_share
        first, rest = [], []
        if not last or last[2] == "f":
            first, before = await read(label, share, before, size + 1, within=True), None
        if room := size + 1 - len(first):
            rest = await read(label, share, before, room, within=False)
        games, after = _page(first + rest, size)
        newest = share.newest if last or not first else first[0].sort_key
        return Page(games, after and f"{newest}{'f' if len(first) >= size else 'r'}{after}")

    async def merged(self, labels: list[str], size: int, token: str) -> GamePage:
        """A page of several of the `lists` as one."""
        size, before = self.size(size), read_time_token(token)
        rows = [row for one in labels for row in await self._store.listed(one, before, size + 1)]
        return _page(_below(rows, before), size)

    async def public_of(self, player: str, state: str, size: int, token: str) -> GamePage:
        """A page of a player's games, without those that strangers may not know of."""
        size, before = self.size(size), read_time_token(token)
        if not PLAYER_ID.fullmatch(player):
            return Page([], "")
        labels = [lists.of_player(player, one) for one in ("open", "running") if state in ("", one)]
        unfinished = await lists.whole(self._store, *labels)
        rows = [row for row in unfinished if lists.is_public(lists.outline_from(row.summary))]
        if state in ("", "ended"):
            rows += await self._store.listed(lists.public_past_of(player), before, size + 1)
        return _page(_below(rows, before), size)

    async def waiting_for(self, player: str, state: str, size: int, token: str) -> GamePage:
        """A page of the games in which it is the player's move."""
        size, before = self.size(size), read_time_token(token)
        labels = [lists.of_player(player, "running")] if state in ("", "running") else []
        rows = await lists.whole(self._store, *labels)
        outlines = {row.game_id: lists.outline_from(row.summary) for row in rows}
        seats = await self._waiting.of(outlines)
        due = {one for one, seat in seats.items() if outlines[one].player_at(seat) == player}
        return _page(_below([row for row in rows if row.game_id in due], before), size)

    def size(self, size: int) -> int:
        """The size of page that a caller gets for asking this one."""
        return page_size(size, self._largest)


def _page(rows: list[Listed], size: int) -> GamePage:
    shown, token = page_of(rows, size, lambda last: time_token(last.sort_key, last.game_id))
    return Page([(row.game_id, lists.outline_from(row.summary)) for row in shown], token)


def _below(rows: list[Listed], before: tuple[int, str] | None) -> list[Listed]:
    """Rows of several lists, once each, as the store would give them from one."""
    keyed = {(row.sort_key, row.game_id): row for row in rows}
    return [keyed[key] for key in sorted(keyed, reverse=True) if before is None or key < before]
