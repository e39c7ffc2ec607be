"""Lists of games, a page at a time."""

import re
from typing import NamedTuple

from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline

_USUAL_SIZE = 20
_TOKEN = re.compile(r"([0-9]{1,15})-([a-z0-9]{1,32})")


class Page(NamedTuple):
    outlines: dict[str, Outline]  # by game id, newest first
    next_token: str


class GamePages:
    def __init__(self, store: EventStore, largest: int) -> None:
        self._store = store
        self._largest = largest

    async def read(self, label: str, size: int, token: str) -> Page:
        """A page of one of the `lists`. A size of 0 is the usual one."""
        if size < 0:
            raise Refusal("BAD_REQUEST", "negative_page_size")
        size = min(size or _USUAL_SIZE, self._largest)
        rows = await self._store.listed(label, _read_token(token), size + 1)
        outlines = {row.game_id: lists.outline_from(row.summary) for row in rows[:size]}
        if len(rows) <= size:
            return Page(outlines, "")
        return Page(outlines, f"{rows[size - 1].sort_key}-{rows[size - 1].game_id}")


def _read_token(token: str) -> tuple[int, str] | None:
    if not token:
        return None
    if match := _TOKEN.fullmatch(token):
        return int(match[1]), match[2]
    raise Refusal("BAD_REQUEST", "bad_page_token")
