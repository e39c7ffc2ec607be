"""`ReplayService`."""

import hashlib
from collections.abc import AsyncIterator
from functools import cached_property

from msgspec.structs import replace

from citadels.engine.text import find_language
from citadels.services.api.options import read_options, read_seating
from citadels.services.api.parts import Parts
from citadels.services.games.access import eyes, require_ended, require_revision
from citadels.services.games.creation import seeded
from citadels.services.games.folding import history
from citadels.services.players.caller import Caller
from citadels.services.presenting.game import describe
from citadels.services.runtime.pacing import paced
from citadels.services.runtime.rates import Rate
from citadels.tables import events, records
from citadels.tables.forks import fork
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table, evolve
from citadels.tables.verify import Verifier
from citadels.v1 import replay_pb2 as pb


class ReplayCalls(Parts):
    async def replay_game(
        self, request: pb.ReplayGameRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        with self.streams.open(caller):
            game = await self.access.game(request, caller)
            viewer = eyes(request.perspective, game.table, caller.player)
            require_revision(game.table, request.after_revision)
            language = find_language(request.language)
            past = self.streams.past.moments(game.id, request.after_revision, game.table.revision)
            async for moment in past:
                yield await moment.update(viewer(moment.table), language, self.players)

    async def export_game(
        self, request: pb.ExportGameRequest, caller: Caller
    ) -> pb.ExportGameResponse:
        game = await self.access.game(request, caller)
        require_ended(game.table, "exported")
        if game.table.state is None:
            raise Refusal("GAME_NOT_STARTED", "The game never started, so it has no record.")
        tables = [table async for table in history(self.store, game.id)]
        names = await self.players.names(game.table.outline.members)
        lines = [line async for line in paced(records.write(game.id, tables, names))]
        return pb.ExportGameResponse(record=b"".join(lines))

    async def import_game(
        self, request: pb.ImportGameRequest, caller: Caller
    ) -> pb.ImportGameResponse:
        player = caller.require_player()
        self._imports.spend(caller.address)
        verifier = Verifier(request.record)
        async for _ in paced(verifier):
            pass
        first, *rest = verifier.history
        options = first.created.options
        options = replace(options, private=options.private or request.private)
        created = replace(first.created, options=options)
        # Of the events, not the file, so that the same record saved another way is the same game.
        digest = hashlib.sha256(events.encode(created))
        tables: list[Table] = [
            evolve(None, replace(created, imported_at=self.games.now()), first.at)
        ]
        async for table in paced(rest):
            digest.update(events.encode((table.at, table.event)))
            tables.append(evolve(tables[-1], table.event, table.at))
        game_id = self.creation.game_id("import", player, digest.hexdigest())
        game = await self.creation.store(game_id, tables)
        return pb.ImportGameResponse(
            game=await describe(game.id, game.table.outline, self.players),
            invite_code=await self.access.invite_code(game),
        )

    async def fork_game(self, request: pb.ForkGameRequest, caller: Caller) -> pb.ForkGameResponse:
        player = caller.require_player()
        parent = await self.access.game(request, caller)
        require_ended(parent.table, "forked")
        require_revision(parent.table, request.revision)
        if not request.revision:
            raise Refusal("BAD_REQUEST", "A fork needs the revision to go on from.")
        tables = [table async for table in history(self.store, parent.id)]
        blank = replace(seeded(), options=read_options(request.options))
        created = fork(parent.id, tables[: request.revision], blank)
        if len(events.encode(created)) > (most := self.limits.record_bytes // 2):
            raise Refusal("TOO_LARGE", f"The limit is {most} bytes of play before a fork.")
        game_id = self.creation.requested_id(player, request.request_id, "fork", parent.id)
        seat = read_seating(request.options, player)
        game = await self.creation.host(game_id, caller, created, seat)
        return await self.welcome(pb.ForkGameResponse, game, player)

    @cached_property
    def _imports(self) -> Rate:
        return Rate(self.limits.imports_per_minute, "imports")
