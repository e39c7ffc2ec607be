"""The calls of `GameService`."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Iterator
from contextlib import ExitStack, aclosing, contextmanager

from citadels.client._calls.base import (
    Calls,
    Eyes,
    to_known,
    to_move_request,
    to_perspective,
)
from citadels.client._connection import Connection, log
from citadels.client._error import CitadelsError
from citadels.v1 import game_pb2 as pb
from citadels.v1.board_pb2 import Move
from citadels.v1.chat_pb2 import ChatMessage
from citadels.v1.game_pb2_grpc import GameServiceStub as Stub
from citadels.v1.table_pb2 import Game, Update


class GameCalls(Calls):
    def __init__(self, server: Connection) -> None:
        super().__init__(server)
        self._watching: dict[str, list[pb.WatchGameRequest]] = {}  # by game, once it is known

    async def get_game(
        self,
        game_id: str = "",
        *,
        invite_code: str = "",
        revision: int = 0,
        perspective: Eyes = None,
    ) -> pb.GetGameResponse:
        """A game as it is now, or as it was at a revision."""
        request = pb.GetGameRequest(
            game_id=game_id,
            invite_code=invite_code,
            revision=revision,
            perspective=to_perspective(perspective),
            language=self._server.language,
        )
        return await self._server.call(lambda c: Stub(c).GetGame, request)

    async def make_move(
        self, update: Update, answer: Move | str, items: Iterable[str] = ()
    ) -> Update:
        """Answers the prompt in `update`, and returns once the move is stored.

        The answer is an offer's move, with `items` for its blank, or a whole line of notation.
        """
        request = to_move_request(update, answer, items, self._server.language)
        made = (await self._server.call(lambda c: Stub(c).MakeMove, request)).update
        for watch in self._watching.get(made.game_id, ()):
            _remember(watch, made)
        return made

    async def check_move(self, update: Update, notation: str) -> None:
        """Raises the refusal that `make_move` would, which says why. It makes no move."""
        request = pb.CheckMoveRequest(
            game_id=update.game_id,
            prompt_revision=update.view.prompt.revision,
            notation=notation,
            language=self._server.language,
        )
        await self._server.call(lambda c: Stub(c).CheckMove, request)

    async def take_back(self, update: Update) -> Update:
        """Undoes the move that the prompt in `update` names as its `take_back_revision`."""
        request = pb.TakeBackRequest(
            game_id=update.game_id,
            revision=update.view.prompt.take_back_revision,
            language=self._server.language,
        )
        return (await self._server.call(lambda c: Stub(c).TakeBack, request)).update

    async def resign(self, game_id: str) -> Game:
        """Gives up the player's seat for good, which is a forfeit."""
        request = pb.ResignRequest(game_id=game_id)
        return (await self._server.call(lambda c: Stub(c).Resign, request)).game

    async def claim_win(self, game_id: str) -> Game:
        """Wins a game whose `claim_seat` is the player's, from its `claim_time` on."""
        request = pb.ClaimWinRequest(game_id=game_id)
        return (await self._server.call(lambda c: Stub(c).ClaimWin, request)).game

    async def watch_game(
        self,
        game_id: str = "",
        *,
        invite_code: str = "",
        after_revision: int | None = None,
        perspective: Eyes = None,
        on_restart: Callable[[], None] | None = None,
        on_chat: Callable[[ChatMessage], Awaitable[None]] | None = None,
    ) -> AsyncGenerator[Update, None]:
        """Yields the present update, or all after a revision, then each new one until the end.

        If the server loses updates that this client has seen, as in a restore, it calls
        `on_restart` and starts again from the present, so revisions may then repeat.
        `on_chat` is awaited once for each message that the player may read, earlier ones first.
        """
        request = pb.WatchGameRequest(
            game_id=game_id,
            invite_code=invite_code,
            after_revision=after_revision,
            perspective=to_perspective(perspective),
            language=self._server.language,
        )
        with ExitStack() as stack:
            noted, heard = False, set[str]()
            while True:
                responses = self._server.stream(lambda c: Stub(c).WatchGame, request)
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
    def _noting_moves(self, game_id: str, request: pb.WatchGameRequest) -> Iterator[None]:
        """A move that was acknowledged can be lost before the stream has shown it."""
        self._watching.setdefault(game_id, []).append(request)
        try:
            yield
        finally:
            if others := [one for one in self._watching.pop(game_id) if one is not request]:
                self._watching[game_id] = others


def _remember(watch: pb.WatchGameRequest, update: Update) -> None:
    if update.revision > watch.known.revision:
        watch.known.CopyFrom(to_known(update))
