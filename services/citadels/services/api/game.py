"""`GameService`."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from citadels import engine
from citadels.engine.text import find_language
from citadels.services.api.parts import Parts
from citadels.services.games.access import eyes, require_revision, require_visible
from citadels.services.games.folding import history, last_table
from citadels.services.games.live import LiveGame
from citadels.services.players.caller import Caller
from citadels.services.presenting.errors import game_not_found
from citadels.services.presenting.game import timestamp
from citadels.services.presenting.structs import to_struct
from citadels.services.presenting.updates import Moment
from citadels.tables import play
from citadels.tables.change import Change
from citadels.tables.refusal import Refusal
from citadels.v1 import game_pb2 as pb


class GameCalls(Parts):
    async def get_game(self, request: pb.GetGameRequest, caller: Caller) -> bytes:
        game = await self.access.game(request, caller)
        moment = game.latest
        viewer = eyes(request.perspective, moment.table, caller.player)
        require_revision(moment.table, request.revision)
        if request.revision not in (0, moment.table.revision):
            table = await last_table(self.store, game.id, request.revision)
            if table is None:
                raise game_not_found()
            moment = Moment(game.id, table)
        language = find_language(request.language)
        update = await moment.update(viewer(moment.table), language, self.players)
        rest = pb.GetGameResponse(
            invite_code=await self.access.invite_code(game),
            rematch_game_id=await self._rematch(game, caller.player),
        )
        return update + rest.SerializeToString()

    async def make_move(self, request: pb.MakeMoveRequest, caller: Caller) -> bytes:
        player, revision = caller.require_player(), request.prompt_revision
        move = _read_move(request)

        def answer(change: Change) -> None:
            require_visible(change.table, player)
            play.answer(change, player, revision, move)

        try:
            moment = await self.games.change(request.game_id, answer)
        except play.PromptClosed:
            moment = await self._first_result(request.game_id, player, revision, move)
        seat = moment.table.outline.seat_of(player)
        return await moment.update(seat, find_language(request.language), self.players)

    async def watch_game(
        self, request: pb.WatchGameRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        with self.streams.open(caller) as watcher:
            game = await self.access.game(request, caller)
            viewer = eyes(request.perspective, game.table, caller.player)
            language, players = find_language(request.language), self.players
            resumes = request.HasField("after_revision")
            after = request.after_revision if resumes else game.table.revision - 1
            require_revision(game.table, after)
            async with aclosing(self.streams.follow(game, after, watcher, caller)) as moments:
                async for moment in moments:
                    if moment is None:
                        heartbeat = pb.Heartbeat(time=timestamp(self.games.now()))
                        yield pb.WatchGameResponse(heartbeat=heartbeat).SerializeToString()
                    else:
                        yield await moment.update(viewer(moment.table), language, players)

    async def _first_result(
        self, game_id: str, player: str, revision: int, move: engine.Move
    ) -> Moment:
        """The result of a move that is being sent again."""
        asked = None
        async for table in history(self.store, game_id):
            if table.revision == revision:
                asked = table
            elif asked is not None and table.prompt_revision > revision:
                play.require_same_answer(asked, table, player, revision, move)
                return Moment(game_id, table)
        raise game_not_found()

    async def _rematch(self, game: LiveGame, player: str) -> str:
        member = player in game.table.outline.members
        if not game.table.ended or (game.table.outline.options.private and not member):
            return ""
        rematch_id, rematch = await self.creation.rematch_of(game.id)
        # Until it starts, its id would let a stranger take one of the players' seats.
        return rematch_id if rematch and (member or rematch.table.state) else ""


def _read_move(request: pb.MakeMoveRequest) -> engine.Move:
    if request.prompt_revision <= 0:
        raise Refusal("BAD_REQUEST", "The move needs the prompt_revision of the prompt it answers.")
    match request.WhichOneof("answer"):
        case "move":
            return to_struct(request.move, engine.Move)
        case "notation":
            return engine.parse_move(request.notation)
    raise Refusal("BAD_REQUEST", "The request needs a move or its notation.")
