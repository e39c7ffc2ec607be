"""The calls of `LobbyService`."""

from collections.abc import AsyncGenerator
from datetime import timedelta

from citadels.client._calls.base import Calls, new_request_id, to_duration
from citadels.v1 import lobby_pb2 as pb
from citadels.v1.lobby_pb2_grpc import LobbyServiceStub as Stub
from citadels.v1.setup_pb2 import Position, Setup
from citadels.v1.table_pb2 import Game, GameState, TableOptions


class LobbyCalls(Calls):
    async def create_player(self, name: str, *, program: bool = False) -> pb.Player:
        """Makes a player, and acts as that player from now on. A bot is a `program`."""
        request = pb.CreatePlayerRequest(name=name, program=program)
        # A repeat leaves behind at worst a player whose token nobody has.
        response = await self._server.call(lambda c: Stub(c).CreatePlayer, request)
        self._server.token = response.token
        return response.player

    async def get_player(self) -> pb.Player:
        """The player that the token belongs to."""
        request = pb.GetPlayerRequest()
        return (await self._server.call(lambda c: Stub(c).GetPlayer, request)).player

    async def rename_player(self, name: str) -> pb.Player:
        """Changes the player's name in every game."""
        request = pb.RenamePlayerRequest(name=name)
        return (await self._server.call(lambda c: Stub(c).RenamePlayer, request)).player

    async def replace_token(self, *, request_id: str = "") -> str:
        """Gets a new token and uses it. The old one's streams end.

        A `request_id` is needed only to repeat the call from another process.
        """
        request = pb.ReplaceTokenRequest(request_id=request_id or new_request_id())
        response = await self._server.call(lambda c: Stub(c).ReplaceToken, request)
        self._server.token = response.token
        return response.token

    async def erase_player(self) -> None:
        """Erases the player's name for good, and drops the token. It is never repeated."""
        request = pb.ErasePlayerRequest()
        await self._server.call(lambda c: Stub(c).ErasePlayer, request, repeatable=False)
        self._server.token = ""

    async def create_game(
        self,
        origin: Setup | Position | None = None,
        options: TableOptions | None = None,
        *,
        seed: str = "",
        request_id: str = "",
    ) -> pb.CreateGameResponse:
        """Makes a table. A `request_id` is needed only to repeat the call from another process."""
        request = pb.CreateGameRequest(
            request_id=request_id or new_request_id(), options=options, seed=seed
        )
        if isinstance(origin, Position):
            request.position.CopyFrom(origin)
        elif origin is not None:
            request.setup.CopyFrom(origin)
        return await self._server.call(lambda c: Stub(c).CreateGame, request)

    async def find_game(
        self,
        setup: Setup | None = None,
        *,
        time_limit: timedelta | None = None,
        rated: bool = False,
        allow_bots: bool = False,
        entropy: str = "",
        request_id: str = "",
        ignore_streams: bool = False,
    ) -> pb.FindGameResponse:
        """Takes a seat with others who want the same table. `citadels.client.seek` also waits."""
        request = pb.FindGameRequest(
            setup=setup,
            time_limit=to_duration(time_limit),
            rated=rated,
            allow_bots=allow_bots,
            entropy=entropy,
            request_id=request_id,
            ignore_streams=ignore_streams,
        )
        return await self._server.call(lambda c: Stub(c).FindGame, request)

    async def invite_player(self, game_id: str, player_id: str, *, seat: int = 0) -> Game:
        """Reserves a seat for a player, who accepts with `join_game`."""
        request = pb.InvitePlayerRequest(game_id=game_id, player_id=player_id, seat=seat)
        return (await self._server.call(lambda c: Stub(c).InvitePlayer, request)).game

    async def decline_invitation(self, game_id: str) -> None:
        """Frees the seat that is reserved for the player."""
        request = pb.DeclineInvitationRequest(game_id=game_id)
        await self._server.call(lambda c: Stub(c).DeclineInvitation, request)

    async def join_game(
        self, game_id: str = "", *, invite_code: str = "", seat: int = 0, entropy: str = ""
    ) -> pb.JoinGameResponse:
        """Takes a seat, or takes the player's seat back from a bot."""
        request = pb.JoinGameRequest(
            game_id=game_id, invite_code=invite_code, seat=seat, entropy=entropy
        )
        return await self._server.call(lambda c: Stub(c).JoinGame, request)

    async def change_seat(self, game_id: str, seat: int) -> Game:
        """Moves the player to a free seat, before the start."""
        request = pb.ChangeSeatRequest(game_id=game_id, seat=seat)
        return (await self._server.call(lambda c: Stub(c).ChangeSeat, request)).game

    async def add_bot(self, game_id: str, bot: str = "", *, seat: int = 0) -> Game:
        """Seats one of the server's bots. It is repeated only if it names the seat."""
        request = pb.AddBotRequest(game_id=game_id, bot=bot, seat=seat)
        response = await self._server.call(lambda c: Stub(c).AddBot, request, repeatable=seat > 0)
        return response.game

    async def clear_seat(self, game_id: str, seat: int, *, player_id: str | None = None) -> Game:
        """Frees a seat before the start. It is repeated only if it says whom it removes."""
        request = pb.ClearSeatRequest(game_id=game_id, seat=seat, player_id=player_id)
        named = player_id is not None
        return (
            await self._server.call(lambda c: Stub(c).ClearSeat, request, repeatable=named)
        ).game

    async def bar_player(self, game_id: str, player_id: str) -> pb.BarPlayerResponse:
        """Removes a player for good, before the start. A private game gets a new invite code."""
        request = pb.BarPlayerRequest(game_id=game_id, player_id=player_id)
        return await self._server.call(lambda c: Stub(c).BarPlayer, request)

    async def replace_with_bot(self, game_id: str, seat: int) -> Game:
        """Has a bot hold the seat of an idle player, in a game that the player hosts."""
        request = pb.ReplaceWithBotRequest(game_id=game_id, seat=seat)
        return (await self._server.call(lambda c: Stub(c).ReplaceWithBot, request)).game

    async def set_crown(self, game_id: str, seat: int) -> Game:
        """Names the seat that starts with the crown, for a game that will start by itself."""
        request = pb.SetCrownRequest(game_id=game_id, seat=seat)
        return (await self._server.call(lambda c: Stub(c).SetCrown, request)).game

    async def start_game(
        self, game_id: str, *, fill_with_bots: bool = False, crown: int = 0, bot: str = ""
    ) -> Game:
        """Starts a game that the player hosts."""
        request = pb.StartGameRequest(
            game_id=game_id, fill_with_bots=fill_with_bots, crown=crown, bot=bot
        )
        return (await self._server.call(lambda c: Stub(c).StartGame, request)).game

    async def leave_game(self, game_id: str, *, unless_started: bool = False) -> None:
        """Frees the player's seat or, after the start, lets a bot hold it."""
        request = pb.LeaveGameRequest(game_id=game_id, unless_started=unless_started)
        await self._server.call(lambda c: Stub(c).LeaveGame, request)

    async def cancel_game(self, game_id: str) -> Game:
        """Ends, unfinished, a game that the player hosts."""
        request = pb.CancelGameRequest(game_id=game_id)
        return (await self._server.call(lambda c: Stub(c).CancelGame, request)).game

    async def rematch_game(self, game_id: str, *, entropy: str = "") -> pb.RematchGameResponse:
        """Takes a seat in the rematch of an ended game."""
        request = pb.RematchGameRequest(game_id=game_id, entropy=entropy)
        return await self._server.call(lambda c: Stub(c).RematchGame, request)

    def list_games(
        self,
        state: GameState.ValueType = GameState.GAME_STATE_UNSPECIFIED,
        *,
        mine: bool = False,
        my_move: bool = False,
        player_id: str = "",
        imported: bool = False,
        bot: str = "",
    ) -> AsyncGenerator[Game, None]:
        """Yields games, newest first, fetching each page when it is reached."""
        request = pb.ListGamesRequest(
            state=state, mine=mine, imported=imported, my_move=my_move, player_id=player_id, bot=bot
        )
        return self._server.pages(lambda c: Stub(c).ListGames, request, lambda page: page.games)
