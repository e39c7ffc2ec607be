"""`GameService`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import lru_cache

from citadels.engine.text import find_language
from citadels.services.api.requests import read_known, read_move, read_perspective
from citadels.services.api.service import Service, Token, limit, token
from citadels.services.chat.room import NOTHING
from citadels.services.chat.talk import Talk
from citadels.services.games.access import Access, Admission, eyes, require_revision
from citadels.services.games.forfeits import Forfeits
from citadels.services.games.history import HistoryReader
from citadels.services.games.live import GameRevision, Notice
from citadels.services.games.moves import Moves
from citadels.services.games.streams import Streams
from citadels.services.games.watching import Watching
from citadels.services.lobby.rematches import Rematches
from citadels.services.players.caller import Caller
from citadels.services.presenting.chat import ChatMessages
from citadels.services.presenting.game import GameMessages, timestamp
from citadels.services.presenting.updates import Updates
from citadels.services.runtime.limits import CALLS, CHANGES, MOVES
from citadels.services.runtime.pacing import next_slice
from citadels.v1 import game_pb2 as pb


@dataclass(frozen=True)
class GameService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["GameService"]

    access: Access
    moves: Moves
    forfeits: Forfeits
    history: HistoryReader
    streams: Streams
    watching: Watching
    rematches: Rematches
    updates: Updates
    messages: GameMessages
    talk: Talk
    chat: ChatMessages
    now: Callable[[], int]

    @limit(CALLS)
    async def get_game(self, request: pb.GetGameRequest, caller: Caller) -> bytes:
        game = await self.access.game(request, caller)
        viewer = eyes(read_perspective(request.perspective), game.table, caller.player)
        revision = await self.history.at(game, request.revision)
        language = find_language(request.language)
        update = await self.updates.update(revision, viewer(revision.table), language)
        rest = pb.GetGameResponse(
            invite_code=await self.access.invite_code(game, caller.player, request.invite_code),
            rematch_game_id=await self.rematches.shown_to(game, caller.player),
        )
        return update + rest.SerializeToString()

    @token(Token.CACHED)
    @limit(MOVES)
    async def make_move(self, request: pb.MakeMoveRequest, caller: Caller) -> bytes:
        player, move = caller.require_player(), read_move(request)
        revision = await self.moves.make(
            request.game_id, player, request.prompt_revision, move, read_known(request.known)
        )
        seat = revision.table.outline.seat_of(player)
        update = await self.updates.update(revision, seat, find_language(request.language))
        await asyncio.sleep(0)  # to build all of a commit's updates before any is sent is faster
        return update

    @limit(MOVES)
    async def take_back(self, request: pb.TakeBackRequest, caller: Caller) -> bytes:
        player = caller.require_player()
        revision = await self.moves.take_back(request.game_id, player, request.revision)
        seat = revision.table.outline.seat_of(player)
        return await self.updates.update(revision, seat, find_language(request.language))

    @limit(CHANGES)
    async def resign(self, request: pb.ResignRequest, caller: Caller) -> pb.ResignResponse:
        outline = await self.forfeits.resign(request.game_id, caller.require_player())
        return pb.ResignResponse(game=await self.messages.game(request.game_id, outline))

    @limit(CHANGES)
    async def claim_win(self, request: pb.ClaimWinRequest, caller: Caller) -> pb.ClaimWinResponse:
        outline = await self.forfeits.claim_win(request.game_id, caller.require_player())
        return pb.ClaimWinResponse(game=await self.messages.game(request.game_id, outline))

    @limit(CALLS)
    async def check_move(
        self, request: pb.CheckMoveRequest, caller: Caller
    ) -> pb.CheckMoveResponse:
        player, move = caller.require_player(), read_move(request)
        await self.moves.check(request.game_id, player, request.prompt_revision, move)
        return pb.CheckMoveResponse()

    @limit(CALLS)
    async def watch_game(
        self, request: pb.WatchGameRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        with self.streams.open(caller, frequent_heartbeats=request.frequent_heartbeats) as watcher:
            game = await self.access.game(request, caller)
            admission = Admission(self.access, game, request, caller)
            viewer = eyes(read_perspective(request.perspective), game.table, caller.player)
            language = find_language(request.language)
            resumes = request.HasField("after_revision")
            after = request.after_revision if resumes else game.table.revision - 1
            if known := read_known(request.known):
                await self.history.require_known(game, known)
            require_revision(game.table, after)
            if request.frequent_heartbeats:
                yield _heartbeat(self.now())
            shown = NOTHING
            async with aclosing(self.watching.follow(game, after, watcher, caller)) as items:
                async for item in items:
                    if admission.in_doubt:
                        await admission.confirm()
                    match item:
                        case GameRevision():
                            seat = viewer(item.table)
                            update = await self.updates.update(item, seat, language)
                            if seat > 0:  # as in `make_move`
                                await asyncio.sleep(0)
                            yield update
                        case Notice.QUIET:
                            yield _heartbeat(self.now())
                        case Notice.RENAMED:
                            renamed = await self.messages.game(game.id, game.table.outline)
                            yield pb.WatchGameResponse(game=renamed).SerializeToString()
                        case Notice.CHAT:
                            if change := await self.talk.next_change(game, caller, shown):
                                shown = change.shown
                                yield self.chat.change(change)
                                if change.more:
                                    await next_slice()
                                    watcher.notify(Notice.CHAT)


@lru_cache(1)  # many streams get one in the same millisecond
def _heartbeat(now: int) -> bytes:
    return pb.WatchGameResponse(heartbeat=pb.Heartbeat(time=timestamp(now))).SerializeToString()
