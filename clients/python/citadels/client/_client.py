"""One method for each call of the API."""

import os
import uuid
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Iterator
from contextlib import ExitStack, aclosing, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Literal, Self, TypeAlias

import grpc

from citadels.client._accounts import AccountCalls
from citadels.client._admin import AdminCalls
from citadels.client._connection import Connection, log
from citadels.client._error import CitadelsError
from citadels.client._tournaments import TournamentCalls
from citadels.v1 import (
    catalog_pb2,
    chat_pb2,
    feed_pb2,
    game_pb2,
    lobby_pb2,
    rating_pb2,
    replay_pb2,
    review_pb2,
)
from citadels.v1.board_pb2 import Move
from citadels.v1.catalog_pb2_grpc import CatalogServiceStub as Catalog
from citadels.v1.chat_pb2_grpc import ChatServiceStub as Chat
from citadels.v1.feed_pb2_grpc import FeedServiceStub as Feeds
from citadels.v1.game_pb2_grpc import GameServiceStub as Games
from citadels.v1.lobby_pb2_grpc import LobbyServiceStub as Lobby
from citadels.v1.rating_pb2_grpc import RatingServiceStub as Ratings
from citadels.v1.replay_pb2_grpc import ReplayServiceStub as Replays
from citadels.v1.review_pb2_grpc import ReviewServiceStub as Reviews
from citadels.v1.setup_pb2 import Position, Setup
from citadels.v1.table_pb2 import Game, GameState, Perspective, TableOptions, Update

Eyes: TypeAlias = int | Literal["spectator", "open"] | None


def _perspective(eyes: Eyes) -> Perspective | None:
    match eyes:
        case None:
            return None
        case "spectator":
            return Perspective(spectator=True)
        case "open":
            return Perspective(open=True)
        case int():
            return Perspective(seat=eyes)
    raise ValueError(f'A perspective is a seat\'s number, "spectator" or "open", not {eyes!r}.')


def _known(update: Update) -> game_pb2.KnownUpdate:
    return game_pb2.KnownUpdate(revision=update.revision, time=update.time)


def _remember(watch: game_pb2.WatchGameRequest, update: Update) -> None:
    if update.revision > watch.known.revision:
        watch.known.CopyFrom(_known(update))


class Client(AccountCalls, AdminCalls, TournamentCalls):
    """One player's, or one spectator's, connection to a server. Use it with `async with`.

    Each method is the API's call of the same name. Where a response has one field, the method
    returns that field. A `perspective` is a seat's number, "spectator" or "open"; by default it is
    the caller's own. Every failure is a `CitadelsError`.

    Once the server has answered, the client rides out an outage: it repeats calls, in such a way
    that each is applied once, and resumes streams with no gap or repeat. Until then it fails at
    once. It reports outages to the logger "citadels.client".

    Args:
        address: The server's `HOST:PORT`.
        token: The player's token. `create_player` sets one.
        language: The language of sentences, labels, refusals and the catalogue.
        tls: Whether to use TLS.
        ca_file: A PEM file of authorities to trust in place of the usual ones. It implies `tls`.
        timeout: The seconds of silence after which a connection is taken for dead. Keep it above
            the 15 seconds between heartbeats.
        patience: For how many seconds of an outage to keep trying.
    """

    def __init__(
        self,
        address: str = "localhost:50051",
        *,
        token: str = "",
        language: str = "",
        tls: bool = False,
        ca_file: str | os.PathLike[str] | None = None,
        timeout: float = 35,
        patience: float = 90,
    ) -> None:
        roots = None if ca_file is None else Path(ca_file).read_bytes()
        credentials = grpc.ssl_channel_credentials(roots) if tls or roots is not None else None
        self._server = Connection(address, credentials, timeout, patience)
        self._server.token = token
        self._watching: dict[str, list[game_pb2.WatchGameRequest]] = {}  # by game, once it is known
        self._language = self._server.language = language

    @property
    def token(self) -> str:
        """The token that calls carry, or "". Keep it to be the same player next time."""
        return self._server.token

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Closes the connection, and cancels the calls and streams that are still open."""
        await self._server.close()

    # Players

    async def create_player(self, name: str, *, program: bool = False) -> lobby_pb2.Player:
        """Makes a player, and acts as that player from now on. A bot is a `program`."""
        request = lobby_pb2.CreatePlayerRequest(name=name, program=program)
        # A repeat leaves behind at worst a player whose token nobody has.
        response = await self._server.call(lambda c: Lobby(c).CreatePlayer, request)
        self._server.token = response.token
        return response.player

    async def get_player(self) -> lobby_pb2.Player:
        """The player that the token belongs to."""
        request = lobby_pb2.GetPlayerRequest()
        return (await self._server.call(lambda c: Lobby(c).GetPlayer, request)).player

    async def rename_player(self, name: str) -> lobby_pb2.Player:
        """Changes the player's name in every game."""
        request = lobby_pb2.RenamePlayerRequest(name=name)
        return (await self._server.call(lambda c: Lobby(c).RenamePlayer, request)).player

    async def replace_token(self, *, request_id: str = "") -> str:
        """Gets a new token and uses it. The old one's streams end.

        A `request_id` is needed only to repeat the call from another process.
        """
        request = lobby_pb2.ReplaceTokenRequest(request_id=request_id or str(uuid.uuid4()))
        response = await self._server.call(lambda c: Lobby(c).ReplaceToken, request)
        self._server.token = response.token
        return response.token

    async def erase_player(self) -> None:
        """Erases the player's name for good, and drops the token. It is never repeated."""
        request = lobby_pb2.ErasePlayerRequest()
        await self._server.call(lambda c: Lobby(c).ErasePlayer, request, repeatable=False)
        self._server.token = ""

    # Tables

    async def create_game(
        self,
        origin: Setup | Position | None = None,
        options: TableOptions | None = None,
        *,
        seed: str = "",
        request_id: str = "",
    ) -> lobby_pb2.CreateGameResponse:
        """Makes a table. A `request_id` is needed only to repeat the call from another process."""
        request = lobby_pb2.CreateGameRequest(
            request_id=request_id or str(uuid.uuid4()), options=options, seed=seed
        )
        if isinstance(origin, Position):
            request.position.CopyFrom(origin)
        elif origin is not None:
            request.setup.CopyFrom(origin)
        return await self._server.call(lambda c: Lobby(c).CreateGame, request)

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
    ) -> lobby_pb2.FindGameResponse:
        """Takes a seat with others who want the same table. `citadels.client.seek` also waits."""
        request = lobby_pb2.FindGameRequest(
            setup=setup,
            rated=rated,
            allow_bots=allow_bots,
            entropy=entropy,
            request_id=request_id,
            ignore_streams=ignore_streams,
        )
        if time_limit is not None:
            request.time_limit.FromTimedelta(time_limit)
        return await self._server.call(lambda c: Lobby(c).FindGame, request)

    async def invite_player(self, game_id: str, player_id: str, *, seat: int = 0) -> Game:
        """Reserves a seat for a player, who accepts with `join_game`."""
        request = lobby_pb2.InvitePlayerRequest(game_id=game_id, player_id=player_id, seat=seat)
        return (await self._server.call(lambda c: Lobby(c).InvitePlayer, request)).game

    async def decline_invitation(self, game_id: str) -> None:
        """Frees the seat that is reserved for the player."""
        request = lobby_pb2.DeclineInvitationRequest(game_id=game_id)
        await self._server.call(lambda c: Lobby(c).DeclineInvitation, request)

    async def join_game(
        self, game_id: str = "", *, invite_code: str = "", seat: int = 0, entropy: str = ""
    ) -> lobby_pb2.JoinGameResponse:
        """Takes a seat, or takes the player's seat back from a bot."""
        request = lobby_pb2.JoinGameRequest(
            game_id=game_id, invite_code=invite_code, seat=seat, entropy=entropy
        )
        return await self._server.call(lambda c: Lobby(c).JoinGame, request)

    async def change_seat(self, game_id: str, seat: int) -> Game:
        """Moves the player to a free seat, before the start."""
        request = lobby_pb2.ChangeSeatRequest(game_id=game_id, seat=seat)
        return (await self._server.call(lambda c: Lobby(c).ChangeSeat, request)).game

    async def add_bot(self, game_id: str, bot: str = "", *, seat: int = 0) -> Game:
        """Seats one of the server's bots. It is repeated only if it names the seat."""
        request = lobby_pb2.AddBotRequest(game_id=game_id, bot=bot, seat=seat)
        response = await self._server.call(lambda c: Lobby(c).AddBot, request, repeatable=seat > 0)
        return response.game

    async def clear_seat(self, game_id: str, seat: int, *, player_id: str | None = None) -> Game:
        """Frees a seat before the start. It is repeated only if it says whom it removes."""
        request = lobby_pb2.ClearSeatRequest(game_id=game_id, seat=seat, player_id=player_id)
        named = player_id is not None
        return (
            await self._server.call(lambda c: Lobby(c).ClearSeat, request, repeatable=named)
        ).game

    async def bar_player(self, game_id: str, player_id: str) -> lobby_pb2.BarPlayerResponse:
        """Removes a player for good, before the start. A private game gets a new invite code."""
        request = lobby_pb2.BarPlayerRequest(game_id=game_id, player_id=player_id)
        return await self._server.call(lambda c: Lobby(c).BarPlayer, request)

    async def replace_with_bot(self, game_id: str, seat: int) -> Game:
        """Has a bot hold the seat of an idle player, in a game that the player hosts."""
        request = lobby_pb2.ReplaceWithBotRequest(game_id=game_id, seat=seat)
        return (await self._server.call(lambda c: Lobby(c).ReplaceWithBot, request)).game

    async def set_crown(self, game_id: str, seat: int) -> Game:
        """Names the seat that starts with the crown, for a game that will start by itself."""
        request = lobby_pb2.SetCrownRequest(game_id=game_id, seat=seat)
        return (await self._server.call(lambda c: Lobby(c).SetCrown, request)).game

    async def start_game(
        self, game_id: str, *, fill_with_bots: bool = False, crown: int = 0, bot: str = ""
    ) -> Game:
        """Starts a game that the player hosts."""
        request = lobby_pb2.StartGameRequest(
            game_id=game_id, fill_with_bots=fill_with_bots, crown=crown, bot=bot
        )
        return (await self._server.call(lambda c: Lobby(c).StartGame, request)).game

    async def leave_game(self, game_id: str) -> None:
        """Frees the player's seat or, after the start, lets a bot hold it."""
        request = lobby_pb2.LeaveGameRequest(game_id=game_id)
        await self._server.call(lambda c: Lobby(c).LeaveGame, request)

    async def cancel_game(self, game_id: str) -> Game:
        """Ends, unfinished, a game that the player hosts."""
        request = lobby_pb2.CancelGameRequest(game_id=game_id)
        return (await self._server.call(lambda c: Lobby(c).CancelGame, request)).game

    async def rematch_game(
        self, game_id: str, *, entropy: str = ""
    ) -> lobby_pb2.RematchGameResponse:
        """Takes a seat in the rematch of an ended game."""
        request = lobby_pb2.RematchGameRequest(game_id=game_id, entropy=entropy)
        return await self._server.call(lambda c: Lobby(c).RematchGame, request)

    async def list_games(
        self,
        state: GameState.ValueType = GameState.GAME_STATE_UNSPECIFIED,
        *,
        mine: bool = False,
        my_move: bool = False,
        player_id: str = "",
        imported: bool = False,
    ) -> AsyncGenerator[Game, None]:
        """Yields games, newest first, fetching each page when it is reached."""
        request = lobby_pb2.ListGamesRequest(
            state=state, mine=mine, imported=imported, my_move=my_move, player_id=player_id
        )
        while True:
            page = await self._server.call(lambda c: Lobby(c).ListGames, request)
            for game in page.games:
                yield game
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    # Ratings

    async def get_profile(self, player_id: str = "", *, bot: str = "") -> rating_pb2.Profile:
        """The rating and results of a player or of a server's bot. By default, the caller's."""
        request = rating_pb2.GetProfileRequest(player_id=player_id)
        if bot:
            request.bot = bot
        return (await self._server.call(lambda c: Ratings(c).GetProfile, request)).profile

    async def get_leaderboard(self) -> AsyncGenerator[rating_pb2.LeaderboardEntry, None]:
        """Yields the leaderboard from the top, fetching each page when it is reached."""
        request = rating_pb2.GetLeaderboardRequest()
        while True:
            page = await self._server.call(lambda c: Ratings(c).GetLeaderboard, request)
            for entry in page.entries:
                yield entry
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def get_best_game(self) -> Game | None:
        """The public game that is most worth watching now, if any is running."""
        request = rating_pb2.GetBestGameRequest()
        response = await self._server.call(lambda c: Ratings(c).GetBestGame, request)
        return response.game if response.HasField("game") else None

    # Playing and watching

    async def get_catalog(self) -> catalog_pb2.GetCatalogResponse:
        """The names and rules text of every card, preset and bot."""
        request = catalog_pb2.GetCatalogRequest(language=self._language)
        return await self._server.call(lambda c: Catalog(c).GetCatalog, request)

    async def preview_setup(self, setup: Setup) -> catalog_pb2.PreviewSetupResponse:
        """The cards that a set-up plays at its number of seats."""
        request = catalog_pb2.PreviewSetupRequest(setup=setup)
        return await self._server.call(lambda c: Catalog(c).PreviewSetup, request)

    async def get_game(
        self,
        game_id: str = "",
        *,
        invite_code: str = "",
        revision: int = 0,
        perspective: Eyes = None,
    ) -> game_pb2.GetGameResponse:
        """A game as it is now, or as it was at a revision."""
        request = game_pb2.GetGameRequest(
            game_id=game_id,
            invite_code=invite_code,
            revision=revision,
            perspective=_perspective(perspective),
            language=self._language,
        )
        return await self._server.call(lambda c: Games(c).GetGame, request)

    async def make_move(
        self, update: Update, answer: Move | str, items: Iterable[str] = ()
    ) -> Update:
        """Answers the prompt in `update`, and returns once the move is stored.

        The answer is an offer's move, with `items` for its blank, or a whole line of notation.
        """
        request = game_pb2.MakeMoveRequest(
            game_id=update.game_id,
            prompt_revision=update.view.prompt.revision,
            known=_known(update) if update.HasField("time") else None,
            language=self._language,
        )
        if isinstance(answer, str):
            request.notation = " ".join([answer.removesuffix("*"), *items])
        else:
            request.move.CopyFrom(answer)
            request.move.items.extend(items)
        made = (await self._server.call(lambda c: Games(c).MakeMove, request)).update
        for watch in self._watching.get(made.game_id, ()):
            _remember(watch, made)
        return made

    async def watch_game(
        self,
        game_id: str = "",
        *,
        invite_code: str = "",
        after_revision: int | None = None,
        perspective: Eyes = None,
        on_restart: Callable[[], None] | None = None,
        on_chat: Callable[[chat_pb2.ChatMessage], Awaitable[None]] | None = None,
    ) -> AsyncGenerator[Update, None]:
        """Yields the present update, or all after a revision, then each new one until the end.

        If the server loses updates that this client has seen, as in a restore, it calls
        `on_restart` and starts again from the present, so revisions may then repeat.
        `on_chat` is awaited once for each message that the player may read, earlier ones first.
        """
        request = game_pb2.WatchGameRequest(
            game_id=game_id,
            invite_code=invite_code,
            after_revision=after_revision,
            perspective=_perspective(perspective),
            language=self._language,
        )
        with ExitStack() as stack:
            noted, heard = False, set[str]()
            while True:
                responses = self._server.stream(lambda c: Games(c).WatchGame, request)
                try:
                    async with aclosing(responses):
                        async for response in responses:
                            heard.difference_update(response.chat.removed_ids)
                            for message in response.chat.messages:
                                if on_chat and message.id not in heard:
                                    heard.add(message.id)
                                    await on_chat(message)
                            if response.HasField("update"):
                                update = response.update
                                if not noted:
                                    stack.enter_context(self._noting_moves(update.game_id, request))
                                    noted = True
                                request.after_revision = update.revision
                                _remember(request, update)
                                yield update
                    return
                except CitadelsError as error:
                    if error.reason != "HISTORY_LOST":
                        raise
                log.warning(
                    "The server has lost the game's latest moves. Starting from its present."
                )
                request.ClearField("after_revision")
                request.ClearField("known")
                if on_restart:
                    on_restart()

    @contextmanager
    def _noting_moves(self, game_id: str, request: game_pb2.WatchGameRequest) -> Iterator[None]:
        """A move that was acknowledged can be lost before the stream has shown it."""
        self._watching.setdefault(game_id, []).append(request)
        try:
            yield
        finally:
            if others := [one for one in self._watching.pop(game_id) if one is not request]:
                self._watching[game_id] = others

    # Many games on one stream

    async def watch_feed(
        self,
        after_position: int = 0,
        *,
        after_game_id: str = "",
        from_end: bool = False,
        follow: bool = True,
    ) -> AsyncGenerator[feed_pb2.FeedEntry, None]:
        """Yields every public game's milestones past a position, and if `follow` each new one."""
        request = feed_pb2.WatchFeedRequest(
            after_position=after_position,
            after_game_id=after_game_id,
            from_end=from_end,
            no_follow=not follow,
        )
        async with aclosing(self._server.stream(lambda c: Feeds(c).WatchFeed, request)) as stream:
            async for response in stream:
                if response.HasField("entry"):
                    entry = response.entry
                    request.after_position, request.after_game_id = entry.position, entry.game.id
                    request.after_time.CopyFrom(entry.time)
                    request.from_end = False
                    yield entry
                elif request.from_end and response.HasField("heartbeat"):
                    request.after_position, request.from_end = response.position, False

    async def watch_player(
        self, updates: feed_pb2.PlayerUpdates.ValueType = feed_pb2.PLAYER_UPDATES_UNSPECIFIED
    ) -> AsyncGenerator[feed_pb2.WatchPlayerResponse, None]:
        """Yields the player's present games, and then what changes. After an outage, it does again.

        Updates go on with no gap or repeat, and a game that ended meanwhile is still reported.
        """
        request = feed_pb2.WatchPlayerRequest(updates=updates, language=self._language)
        known = request.known_games
        async with aclosing(self._server.stream(lambda c: Feeds(c).WatchPlayer, request)) as stream:
            async for news in stream:
                for update in news.updates:
                    known[update.game_id].CopyFrom(_known(update))
                for own in news.games:
                    known.get_or_create(own.game.id)
                ended = [own.game.id for own in news.games if own.game.end_reason]
                for game_id in *ended, *news.gone_game_ids:
                    known.pop(game_id, None)
                yield news

    # Table talk

    async def say(
        self, game_id: str, text: str, *, invite_code: str = "", request_id: str = ""
    ) -> chat_pb2.ChatMessage:
        """Says something at the table or, without a seat, among the spectators."""
        request = chat_pb2.SayRequest(
            game_id=game_id,
            invite_code=invite_code,
            text=text,
            request_id=request_id or str(uuid.uuid4()),
        )
        return (await self._server.call(lambda c: Chat(c).Say, request)).message

    async def list_messages(
        self, game_id: str = "", *, invite_code: str = ""
    ) -> chat_pb2.ListMessagesResponse:
        """What the player may read of a game's chat, oldest first."""
        request = chat_pb2.ListMessagesRequest(game_id=game_id, invite_code=invite_code)
        return await self._server.call(lambda c: Chat(c).ListMessages, request)

    async def mute_player(self, player_id: str, *, unmute: bool = False) -> None:
        """Hides another player's messages from this one, in every game, or shows them again."""
        request = chat_pb2.MutePlayerRequest(player_id=player_id, unmute=unmute)
        await self._server.call(lambda c: Chat(c).MutePlayer, request)

    # Games that have been played

    async def replay_game(
        self,
        game_id: str = "",
        *,
        invite_code: str = "",
        after_revision: int = 0,
        perspective: Eyes = None,
    ) -> AsyncGenerator[Update, None]:
        """Yields the updates of a game so far."""
        request = replay_pb2.ReplayGameRequest(
            game_id=game_id,
            invite_code=invite_code,
            after_revision=after_revision,
            perspective=_perspective(perspective),
            language=self._language,
        )
        responses = self._server.stream(lambda c: Replays(c).ReplayGame, request)
        async with aclosing(responses):
            async for response in responses:
                request.after_revision = response.update.revision
                yield response.update

    async def export_game(self, game_id: str = "", *, invite_code: str = "") -> bytes:
        """The record of an ended game, as a JSON Lines file."""
        request = replay_pb2.ExportGameRequest(game_id=game_id, invite_code=invite_code)
        return (await self._server.call(lambda c: Replays(c).ExportGame, request)).record

    async def import_game(
        self, record: bytes, *, private: bool = False
    ) -> replay_pb2.ImportGameResponse:
        """Stores a record as a game of its own."""
        request = replay_pb2.ImportGameRequest(record=record, private=private)
        return await self._server.call(lambda c: Replays(c).ImportGame, request)

    async def fork_game(
        self,
        game_id: str = "",
        *,
        invite_code: str = "",
        revision: int,
        options: TableOptions | None = None,
        request_id: str = "",
    ) -> replay_pb2.ForkGameResponse:
        """Makes a table that goes on from a revision of an ended game."""
        request = replay_pb2.ForkGameRequest(
            request_id=request_id or str(uuid.uuid4()),
            game_id=game_id,
            invite_code=invite_code,
            revision=revision,
            options=options,
        )
        return await self._server.call(lambda c: Replays(c).ForkGame, request)

    # What the expert makes of a game

    async def review_game(
        self, game_id: str = "", *, invite_code: str = "", after_revision: int = 0
    ) -> AsyncGenerator[review_pb2.ReviewGameResponse, None]:
        """Yields an ended game's moments as they are ready, some at a time, with the progress."""
        request = review_pb2.ReviewGameRequest(
            game_id=game_id,
            invite_code=invite_code,
            after_revision=after_revision,
            language=self._language,
        )
        responses = self._server.stream(lambda c: Reviews(c).ReviewGame, request)
        async with aclosing(responses):
            async for response in responses:
                request.after_revision = max(request.after_revision, response.reviewed_revision)
                yield response

    async def get_hint(self, update: Update) -> review_pb2.GetHintResponse:
        """The expert's answer to the prompt in `update`, in a game that `allows_hints`."""
        request = review_pb2.GetHintRequest(
            game_id=update.game_id,
            prompt_revision=update.view.prompt.revision,
            language=self._language,
        )
        return await self._server.call(lambda c: Reviews(c).GetHint, request)

    async def get_chances(
        self, game_id: str = "", *, invite_code: str = ""
    ) -> review_pb2.GetChancesResponse:
        """Each seat's chance of winning now, from public knowledge alone."""
        request = review_pb2.GetChancesRequest(game_id=game_id, invite_code=invite_code)
        return await self._server.call(lambda c: Reviews(c).GetChances, request)
