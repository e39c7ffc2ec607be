"""The files of a player's export. docs/playing.md describes them."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from functools import partial
from itertools import count
from typing import Any

import msgspec
from sqlalchemy import Select, Text, cast, func, select

from citadels.engine.text import Language, Sentence
from citadels.eventstore import Database, EventStore
from citadels.services.export.zipping import File, zipped
from citadels.services.games import lists
from citadels.services.games.folding import Unreadable, read_tables
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory
from citadels.services.players.tokens import Tokens
from citadels.services.runtime.limits import DAY, Rate
from citadels.services.runtime.pacing import long_read, paced
from citadels.services.runtime.parts import Now
from citadels.services.runtime.schema import exports
from citadels.tables import records
from citadels.tables.table import Outline

EXPORTS = Rate("exports", 10, 100, Sentence("rate_of_exports"), DAY)

_ROWS, _GAMES = 1000, 100  # in a page


class PlayerData:
    def __init__(
        self, database: Database, store: EventStore, directory: Directory, tokens: Tokens, now: Now
    ) -> None:
        self._database = database
        self._store = store
        self._directory = directory
        self._tokens = tokens
        self._now = now

    async def export(self, caller: Caller, language: Language) -> AsyncIterator[bytes]:
        """The chunks of the caller's zip file. They stop if the token ends, but not at a ban."""
        player = caller.require_player()
        caller.spend(EXPORTS)
        async for chunk in zipped(self._files(player, language), _time(self._now())):
            if caller.outdated:
                await self._tokens.confirm(caller)
            yield chunk

    async def _files(self, player: str, language: Language) -> AsyncIterator[File]:
        yield "README.txt", _whole(f"{language.refusal(Sentence('export_contents'))}\n".encode())
        for table, query in exports(player):
            yield f"data/{table}.jsonl", self._rows(query)
        yield "games.jsonl", self._list(player)
        async for game_id, outline in self._games(player):
            # Before its end, a game's events hold the others' secrets.
            if outline.state == "ended" and outline.started:
                try:
                    record = await self._record(game_id, outline)
                except Unreadable as fault:
                    yield (
                        f"records/{game_id}.txt",
                        _whole(language.refusal(fault.sentence).encode()),
                    )
                else:
                    if record:
                        yield f"records/{game_id}.jsonl", _whole(record)

    async def _rows(self, query: Select[Any]) -> AsyncIterator[bytes]:
        for start in count(0, _ROWS):
            page = query.order_by(*query.selected_columns).offset(start).limit(_ROWS).subquery()
            lines = select(cast(func.row_to_json(page.table_valued()), Text))
            rows = await long_read(partial(self._database.execute, lines))
            yield "".join(f"{line}\n" for (line,) in rows).encode()
            if len(rows) < _ROWS:
                return

    async def _list(self, player: str) -> AsyncIterator[bytes]:
        async for game_id, outline in self._games(player):
            line = {
                "id": game_id,
                "created_at": _time(outline.created_at),
                "state": outline.state,
                "private": outline.options.private,
                "seat": 0 if outline.importer else outline.seat_of(player),
                "host": outline.host == player,
                "invited": player in outline.invited,
                "imported": outline.importer == player,
            }
            yield msgspec.json.encode(line) + b"\n"

    async def _games(self, player: str) -> AsyncIterator[tuple[str, Outline]]:
        for label in lists.concerning(player):
            before = None
            while page := await long_read(partial(self._store.listed, label, before, _GAMES)):
                for row in page:
                    yield row.game_id, lists.outline_from(row.summary)
                before = page[-1].sort_key, page[-1].game_id

    async def _record(self, game_id: str, outline: Outline) -> bytes:
        """Empty if the game has just been pruned."""
        tables = [table async for table in read_tables(self._store, game_id)]
        if not tables:
            return b""
        names = await self._directory.names(outline.members)
        return b"".join([line async for line in paced(records.write(game_id, tables, names))])


async def _whole(content: bytes) -> AsyncIterator[bytes]:
    yield content


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
