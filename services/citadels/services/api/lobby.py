"""`LobbyService`'s calls about tables."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from citadels import engine
from citadels.services.api.options import read_bot, read_entropy, read_options, read_seating
from citadels.services.api.parts import Parts
from citadels.services.games import lists
from citadels.services.games.access import require_ended, require_visible
from citadels.services.games.creation import seeded
from citadels.services.games.live import LiveGame
from citadels.services.players.caller import Caller
from citadels.services.presenting.game import describe, to_game
from citadels.services.presenting.structs import to_struct
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline
from citadels.v1 import lobby_pb2 as pb
from citadels.v1 import table_pb2

_PAGE = 20
_PAGE_TOKEN = re.compile(r"([0-9]{1,15})-([a-z0-9]{1,32})")
_STATES = {
    table_pb2.GAME_STATE_UNSPECIFIED: "",
    table_pb2.GAME_STATE_OPEN: "open",
    table_pb2.GAME_STATE_RUNNING: "running",
    table_pb2.GAME_STATE_ENDED: "ended",
}


class LobbyCalls(Parts):
    async def create_game(
        self, request: pb.CreateGameRequest, caller: Caller
    ) -> pb.CreateGameResponse:
        player = caller.require_player()
        created = replace(seeded(request.seed), options=read_options(request.options))
        if request.HasField("position"):
            position = engine.check(to_struct(request.position, engine.Position))
            created = replace(created, position=position)
        else:
            created = replace(created, setup=engine.check(to_struct(request.setup, engine.Setup)))
        game_id = self.creation.requested_id(player, request.request_id)
        seat = read_seating(request.options, player)
        game = await self.creation.host(game_id, caller, created, seat)
        return await self.welcome(pb.CreateGameResponse, game, player)

    async def join_game(self, request: pb.JoinGameRequest, caller: Caller) -> pb.JoinGameResponse:
        player, entropy = caller.require_player(), read_entropy(request.entropy)
        game = await self.access.game(request, caller)
        join = partial(seating.join, player=player, seat=request.seat, entropy=entropy)
        outline = await self._seat(game, player, join)
        return pb.JoinGameResponse(
            game=await describe(game.id, outline, self.players), seat=outline.seat_of(player)
        )

    async def add_bot(self, request: pb.AddBotRequest, caller: Caller) -> pb.AddBotResponse:
        host, bot = caller.require_player(), read_bot(request.bot)
        command = partial(seating.add_bot, host=host, bot=bot, seat=request.seat)
        return pb.AddBotResponse(game=await self._run(request.game_id, host, command))

    async def clear_seat(
        self, request: pb.ClearSeatRequest, caller: Caller
    ) -> pb.ClearSeatResponse:
        host = caller.require_player()
        whom = request.player_id if request.HasField("player_id") else None
        command = partial(seating.clear, host=host, seat=request.seat, only=whom)
        return pb.ClearSeatResponse(game=await self._run(request.game_id, host, command))

    async def start_game(
        self, request: pb.StartGameRequest, caller: Caller
    ) -> pb.StartGameResponse:
        host = caller.require_player()
        command = partial(
            seating.start, host=host, fill_with_bots=request.fill_with_bots, crown=request.crown
        )
        return pb.StartGameResponse(game=await self._run(request.game_id, host, command))

    async def cancel_game(
        self, request: pb.CancelGameRequest, caller: Caller
    ) -> pb.CancelGameResponse:
        host = caller.require_player()
        command = partial(seating.cancel, host=host)
        return pb.CancelGameResponse(game=await self._run(request.game_id, host, command))

    async def leave_game(
        self, request: pb.LeaveGameRequest, caller: Caller
    ) -> pb.LeaveGameResponse:
        player = caller.require_player()

        def leave(change: Change) -> None:
            if player not in change.table.departed:  # who may be retrying
                require_visible(change.table, player)
            seating.leave(change, player)

        await self.games.change(request.game_id, leave)
        return pb.LeaveGameResponse()

    async def rematch_game(
        self, request: pb.RematchGameRequest, caller: Caller
    ) -> pb.RematchGameResponse:
        player, entropy = caller.require_player(), read_entropy(request.entropy)
        old = (await self.games.get(request.game_id)).table
        require_visible(old, player)
        if player not in old.outline.members:
            raise Refusal("NOT_SEATED", "Only a game's players and host can ask for its rematch.")
        require_ended(old, "played again")
        new = seeded()
        created = replace(
            old.created,
            seed=new.seed,
            seed_hash=new.seed_hash,
            chosen_seed=False,
            rematch_of=request.game_id,
            options=replace(old.created.options, start_when_full=True),
        )
        seat = partial(seating.rejoin, old=old.outline, player=player, entropy=entropy)

        def seat_with_bots(change: Change) -> None:
            seat(change)
            seating.seat_old_bots(change, old.outline)

        game_id, game = await self.creation.rematch_of(request.game_id)
        game = game or await self.creation.host(game_id, caller, created, seat_with_bots)
        await self._seat(game, player, seat)
        return await self.welcome(pb.RematchGameResponse, game, player)

    async def list_games(
        self, request: pb.ListGamesRequest, caller: Caller
    ) -> pb.ListGamesResponse:
        state = _STATES.get(request.state)
        if state is None:
            raise Refusal("BAD_REQUEST", f"There is no game state {request.state}.")
        if request.page_size < 0:
            raise Refusal("BAD_REQUEST", "The page_size cannot be negative.")
        mine = request.mine and lists.of_player(caller.require_player(), state)
        size = min(request.page_size or _PAGE, self.limits.page_size)
        before = _read_page_token(request.page_token)
        rows = await self.store.listed(mine or lists.public(state), before, size + 1)
        outlines = {game_id: lists.outline_from(summary) for game_id, _, summary in rows[:size]}
        names = await self.players.names({one for o in outlines.values() for one in o.members})
        response = pb.ListGamesResponse(
            games=[to_game(game_id, outline, names) for game_id, outline in outlines.items()]
        )
        if len(rows) > size:
            game_id, sort_key, _ = rows[size - 1]
            response.next_page_token = f"{sort_key}-{game_id}"
        return response

    async def _run(
        self, game_id: str, player: str, command: Callable[[Change], None]
    ) -> table_pb2.Game:
        def checked(change: Change) -> None:
            require_visible(change.table, player)
            command(change)

        moment = await self.games.change(game_id, checked)
        return await describe(game_id, moment.table.outline, self.players)

    async def _seat(
        self, game: LiveGame, player: str, command: Callable[[Change], None]
    ) -> Outline:
        if player not in game.table.outline.members:
            await self.creation.require_room(player)
        return (await self.games.change(game.id, command)).table.outline


def _read_page_token(token: str) -> tuple[int, str] | None:
    if not token:
        return None
    if match := _PAGE_TOKEN.fullmatch(token):
        return int(match[1]), match[2]
    raise Refusal("BAD_REQUEST", "The page_token is not one that ListGames gave.")
