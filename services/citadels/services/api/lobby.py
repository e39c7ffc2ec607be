"""`LobbyService`."""

from dataclasses import dataclass
from functools import partial

from citadels import engine
from citadels.services.api.requests import (
    read_bot,
    read_entropy,
    read_options,
    read_seating,
    read_state,
    read_time_limit,
)
from citadels.services.api.service import Service, Token, limit, open_to_strangers, token
from citadels.services.games import lists
from citadels.services.games.access import Access
from citadels.services.games.registry import Command
from citadels.services.lobby.exhibition import Exhibition
from citadels.services.lobby.invitations import Invitations
from citadels.services.lobby.matchmaking import Matchmaking, matched
from citadels.services.lobby.pages import GamePages
from citadels.services.lobby.rematches import Rematches
from citadels.services.lobby.tables import Tables
from citadels.services.players.caller import Caller
from citadels.services.players.players import Players
from citadels.services.players.tokens import Tokens
from citadels.services.presenting.game import GameMessages
from citadels.services.presenting.players import whole_player
from citadels.services.presenting.structs import to_struct
from citadels.services.runtime.limits import CALLS, CHANGES, CREATIONS
from citadels.tables import seating
from citadels.tables.refusal import Refusal
from citadels.v1 import lobby_pb2 as pb
from citadels.v1.table_pb2 import Game


@dataclass(frozen=True)
class LobbyService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["LobbyService"]

    players: Players
    tokens: Tokens
    access: Access
    tables: Tables
    invitations: Invitations
    matchmaking: Matchmaking
    rematches: Rematches
    pages: GamePages
    exhibition: Exhibition
    messages: GameMessages

    @token(Token.UNCHECKED)
    @limit(CREATIONS)
    async def create_player(
        self, request: pb.CreatePlayerRequest, caller: Caller
    ) -> pb.CreatePlayerResponse:
        new = await self.players.create(request.name, program=request.program)
        player = pb.Player(id=new.id, name=new.name, program=request.program)
        return pb.CreatePlayerResponse(player=player, token=new.token)

    @open_to_strangers
    @token(Token.EVEN_BANNED)
    @limit(CALLS)
    async def get_player(
        self, request: pb.GetPlayerRequest, caller: Caller
    ) -> pb.GetPlayerResponse:
        identity = await self.players.read(caller.require_player())
        return pb.GetPlayerResponse(player=whole_player(identity))

    @limit(CREATIONS)
    async def rename_player(
        self, request: pb.RenamePlayerRequest, caller: Caller
    ) -> pb.RenamePlayerResponse:
        player = caller.require_player()
        await self.players.rename(player, request.name)
        return pb.RenamePlayerResponse(player=whole_player(await self.players.read(player)))

    @open_to_strangers
    @token(Token.UNCHECKED)  # a retry comes with the token that the first attempt ended
    @limit(CREATIONS)
    async def replace_token(
        self, request: pb.ReplaceTokenRequest, caller: Caller
    ) -> pb.ReplaceTokenResponse:
        old = caller.require_token()
        return pb.ReplaceTokenResponse(token=await self.tokens.replace(old, request.request_id))

    @open_to_strangers
    @token(Token.EVEN_BANNED)
    @limit(CHANGES)
    async def erase_player(
        self, request: pb.ErasePlayerRequest, caller: Caller
    ) -> pb.ErasePlayerResponse:
        await self.players.erase(caller.require_player())
        return pb.ErasePlayerResponse()

    @limit(CHANGES)
    async def create_game(
        self, request: pb.CreateGameRequest, caller: Caller
    ) -> pb.CreateGameResponse:
        player = caller.require_player()
        blank = read_options(request.options, request.seed)
        seat = read_seating(request.options, player)
        origin = (
            to_struct(request.position, engine.Position)
            if request.HasField("position")
            else to_struct(request.setup, engine.Setup)
        )
        game = await self.tables.create(
            caller, request.request_id, origin, blank, seat, request.options.invited
        )
        return await self.messages.new_table(pb.CreateGameResponse, game, player)

    @limit(CHANGES)
    async def find_game(self, request: pb.FindGameRequest, caller: Caller) -> pb.FindGameResponse:
        player, setup = caller.require_player(), to_struct(request.setup, engine.Setup)
        game = await self.matchmaking.find(
            caller,
            matched(setup, read_time_limit(request), rated=request.rated),
            read_entropy(request.entropy),
            request.request_id,
            allow_bots=request.allow_bots,
            ignore_streams=request.ignore_streams,
        )
        outline = game.table.outline
        return pb.FindGameResponse(
            game=await self.messages.game(game.id, outline), seat=outline.seat_of(player)
        )

    @limit(CHANGES)
    async def invite_player(
        self, request: pb.InvitePlayerRequest, caller: Caller
    ) -> pb.InvitePlayerResponse:
        caller.require_player()
        game_id = request.game_id
        outline = await self.invitations.invite(game_id, caller, request.player_id, request.seat)
        return pb.InvitePlayerResponse(game=await self.messages.game(game_id, outline))

    @limit(CHANGES)
    async def decline_invitation(
        self, request: pb.DeclineInvitationRequest, caller: Caller
    ) -> pb.DeclineInvitationResponse:
        await self.invitations.decline(request.game_id, caller.require_player())
        return pb.DeclineInvitationResponse()

    @limit(CHANGES)
    async def join_game(self, request: pb.JoinGameRequest, caller: Caller) -> pb.JoinGameResponse:
        player, entropy = caller.require_player(), read_entropy(request.entropy)
        game = await self.access.game(request, caller)
        await self.tables.require_welcome(game.table.outline, player)
        async with self.matchmaking.joining(game, player):
            await self.tables.join(game, player, request.seat, entropy)
        outline = game.table.outline
        return pb.JoinGameResponse(
            game=await self.messages.game(game.id, outline), seat=outline.seat_of(player)
        )

    @limit(CHANGES)
    async def change_seat(
        self, request: pb.ChangeSeatRequest, caller: Caller
    ) -> pb.ChangeSeatResponse:
        player = caller.require_player()
        command = partial(seating.change_seat, player=player, seat=request.seat)
        return pb.ChangeSeatResponse(game=await self._run(request.game_id, player, command))

    @limit(CHANGES)
    async def add_bot(self, request: pb.AddBotRequest, caller: Caller) -> pb.AddBotResponse:
        host, bot = caller.require_player(), read_bot(request.bot)
        command = partial(seating.add_bot, host=host, bot=bot, seat=request.seat)
        return pb.AddBotResponse(game=await self._run(request.game_id, host, command))

    @limit(CHANGES)
    async def clear_seat(
        self, request: pb.ClearSeatRequest, caller: Caller
    ) -> pb.ClearSeatResponse:
        host = caller.require_player()
        whom = request.player_id if request.HasField("player_id") else None
        command = partial(seating.clear, host=host, seat=request.seat, only=whom)
        return pb.ClearSeatResponse(game=await self._run(request.game_id, host, command))

    @limit(CHANGES)
    async def bar_player(
        self, request: pb.BarPlayerRequest, caller: Caller
    ) -> pb.BarPlayerResponse:
        host = caller.require_player()
        command = partial(seating.bar, host=host, player=request.player_id)
        game = await self._run(request.game_id, host, command)
        code = await self.access.invite_code(await self.tables.get(game.id), host)
        return pb.BarPlayerResponse(game=game, invite_code=code)

    @limit(CHANGES)
    async def replace_with_bot(
        self, request: pb.ReplaceWithBotRequest, caller: Caller
    ) -> pb.ReplaceWithBotResponse:
        player = caller.require_player()
        command = partial(seating.replace_with_bot, player=player, seat=request.seat)
        return pb.ReplaceWithBotResponse(game=await self._run(request.game_id, player, command))

    @limit(CHANGES)
    async def set_crown(self, request: pb.SetCrownRequest, caller: Caller) -> pb.SetCrownResponse:
        host = caller.require_player()
        command = partial(seating.set_crown, host=host, seat=request.seat)
        return pb.SetCrownResponse(game=await self._run(request.game_id, host, command))

    @limit(CHANGES)
    async def start_game(
        self, request: pb.StartGameRequest, caller: Caller
    ) -> pb.StartGameResponse:
        host = caller.require_player()
        command = partial(
            seating.start,
            host=host,
            fill_with_bots=request.fill_with_bots,
            crown=request.crown,
            bot=read_bot(request.bot),
        )
        return pb.StartGameResponse(game=await self._run(request.game_id, host, command))

    @limit(CHANGES)
    async def cancel_game(
        self, request: pb.CancelGameRequest, caller: Caller
    ) -> pb.CancelGameResponse:
        host = caller.require_player()
        command = partial(seating.cancel, host=host)
        return pb.CancelGameResponse(game=await self._run(request.game_id, host, command))

    @limit(CHANGES)
    async def leave_game(
        self, request: pb.LeaveGameRequest, caller: Caller
    ) -> pb.LeaveGameResponse:
        player = caller.require_player()
        game_id = await self.matchmaking.stop(request.game_id, player)
        unless_started = request.unless_started or game_id != request.game_id
        await self.tables.leave(game_id, player, unless_started=unless_started)
        return pb.LeaveGameResponse()

    @limit(CHANGES)
    async def rematch_game(
        self, request: pb.RematchGameRequest, caller: Caller
    ) -> pb.RematchGameResponse:
        player, entropy = caller.require_player(), read_entropy(request.entropy)
        game = await self.rematches.ask(request.game_id, caller, entropy)
        return await self.messages.new_table(pb.RematchGameResponse, game, player)

    @limit(CALLS)
    async def list_games(
        self, request: pb.ListGamesRequest, caller: Caller
    ) -> pb.ListGamesResponse:
        state, paging = read_state(request.state), (request.page_size, request.page_token)
        if request.player_id and (request.mine or request.my_move):
            raise Refusal("BAD_REQUEST", "mine_or_player")
        if request.imported:
            page = await self.pages.read(lists.imported_by(caller.require_player()), *paging)
        elif request.bot:
            page = await self.pages.read(lists.public_past_of_bot(read_bot(request.bot)), *paging)
        elif request.player_id:
            page = await self.pages.public_of(request.player_id, state, *paging)
        elif request.my_move:
            page = await self.pages.waiting_for(caller.require_player(), state, *paging)
        elif request.mine:
            page = await self.pages.read(lists.of_player(caller.require_player(), state), *paging)
        else:
            await self.exhibition.provide()
            page = await self.pages.public(state, *paging)
        return pb.ListGamesResponse(
            games=await self.messages.games(dict(page.items)), next_page_token=page.next_token
        )

    async def _run(self, game_id: str, player: str, command: Command) -> Game:
        return await self.messages.game(game_id, await self.tables.run(game_id, player, command))
