"""`ReplayService`."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from citadels.engine.text import find_language
from citadels.services.api.requests import read_options, read_perspective, read_seating
from citadels.services.api.service import Service, limit
from citadels.services.games.access import Access, eyes, require_revision
from citadels.services.games.streams import Streams
from citadels.services.games.watching import Watching
from citadels.services.lobby.records import Records
from citadels.services.players.caller import Caller
from citadels.services.presenting.game import GameMessages
from citadels.services.presenting.updates import Updates
from citadels.services.runtime.limits import CALLS, CHANGES, IMPORTS, UPLOADS
from citadels.v1 import replay_pb2 as pb


@dataclass(frozen=True)
class ReplayService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["ReplayService"]

    access: Access
    records: Records
    streams: Streams
    watching: Watching
    updates: Updates
    messages: GameMessages

    @limit(CALLS)
    async def replay_game(
        self, request: pb.ReplayGameRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        with self.streams.open(caller):
            game = await self.access.game(request, caller)
            viewer = eyes(read_perspective(request.perspective), game.table, caller.player)
            after, language = request.after_revision, find_language(request.language)
            require_revision(game.table, after)
            async for revision in self.watching.replay(game, after, caller):
                yield await self.updates.update(revision, viewer(revision.table), language)

    @limit(CALLS)
    async def export_game(
        self, request: pb.ExportGameRequest, caller: Caller
    ) -> pb.ExportGameResponse:
        game = await self.access.game(request, caller)
        return pb.ExportGameResponse(record=await self.records.export(game))

    @limit(UPLOADS, IMPORTS)
    async def import_game(
        self, request: pb.ImportGameRequest, caller: Caller
    ) -> pb.ImportGameResponse:
        game = await self.records.import_(caller, request.record, private=request.private)
        return pb.ImportGameResponse(
            game=await self.messages.game(game.id, game.table.outline),
            invite_code=await self.access.invite_code(game, caller.player),
        )

    @limit(CHANGES)
    async def fork_game(self, request: pb.ForkGameRequest, caller: Caller) -> pb.ForkGameResponse:
        player = caller.require_player()
        parent = await self.access.game(request, caller)
        blank, seat = read_options(request.options), read_seating(request.options, player)
        game = await self.records.fork(
            caller,
            request.request_id,
            parent,
            request.revision,
            blank,
            seat,
            request.options.invited,
        )
        return await self.messages.new_table(pb.ForkGameResponse, game, player)
