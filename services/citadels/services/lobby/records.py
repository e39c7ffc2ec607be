"""What can be made of an ended game: its record, a copy from a record, and a fork."""

import hashlib
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from citadels.engine.text import Sentence
from citadels.services.games.access import require_ended, require_revision
from citadels.services.games.creation import Creation
from citadels.services.games.history import HistoryReader
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Command
from citadels.services.lobby.invitations import Invitations
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory
from citadels.services.runtime.limits import KILOBYTES, Limits
from citadels.services.runtime.pacing import paced
from citadels.tables import events, records
from citadels.tables.events import Created
from citadels.tables.forks import fork
from citadels.tables.refusal import Refusal
from citadels.tables.table import evolve
from citadels.tables.verify import Verifier


class Records:
    def __init__(
        self,
        history: HistoryReader,
        creation: Creation,
        invitations: Invitations,
        directory: Directory,
        now: Callable[[], int],
        limits: Limits,
    ) -> None:
        self._history = history
        self._creation = creation
        self._invitations = invitations
        self._directory = directory
        self._now = now
        self._fork_bytes = limits.record_bytes // 2

    async def export(self, game: LiveGame) -> bytes:
        require_ended(game.table, Sentence("export_before_end"))
        if game.table.state is None:
            raise Refusal("GAME_NOT_STARTED", "no_record")
        tables = [table async for table in self._history.tables(game.id)]
        names = await self._directory.names(game.table.outline.members)
        return b"".join([line async for line in paced(records.write(game.id, tables, names))])

    async def import_(self, caller: Caller, record: bytes, *, private: bool) -> LiveGame:
        """Verifies a record, and stores it as a game. The same one again returns that game."""
        caller.check(KILOBYTES)
        verifier = Verifier(record)
        async for _ in paced(verifier):
            pass
        first, *rest = verifier.history
        options = replace(first.created.options, private=first.created.options.private or private)
        created = replace(first.created, options=options)
        # Of the events, not the file, so that the same record saved another way is the same game.
        stored = bytearray(events.encode(created))
        created = replace(created, imported_at=self._now(), importer=caller.player)
        tables = [evolve(None, created, first.at)]
        async for table in paced(rest):
            stored += events.encode((table.at, table.event))
            tables.append(evolve(tables[-1], table.event, table.at))
        game_id = self._creation.derive_id(
            "import", caller.player, hashlib.sha256(stored).hexdigest()
        )
        caller.spend(KILOBYTES, len(stored) / 1000)
        return await self._creation.store(game_id, tables)

    async def fork(
        self,
        caller: Caller,
        request_id: str,
        parent: LiveGame,
        revision: int,
        blank: Created,
        seat: Command,
        invited: Sequence[str],
    ) -> LiveGame:
        """Makes the caller a table that goes on from a revision of an ended game."""
        require_ended(parent.table, Sentence("fork_before_end"))
        require_revision(parent.table, revision)
        if not revision:
            raise Refusal("BAD_REQUEST", "fork_needs_revision")
        tables = [table async for table in self._history.tables(parent.id)]
        created = fork(parent.id, tables[:revision], blank)
        if len(events.encode(created)) > (most := self._fork_bytes):
            raise Refusal("TOO_LARGE", "fork_too_large", limit=most)
        game_id = self._creation.requested_id(caller.player, request_id, "fork", parent.id)
        await self._invitations.allow(game_id, caller, invited)
        return await self._creation.host(game_id, caller, created, seat)
