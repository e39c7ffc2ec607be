"""The moves that come in on a `Play` stream, and their answers."""

import asyncio
from typing import Any

from citadels.engine.text import find_language
from citadels.services.api.requests import read_known, read_move
from citadels.services.api.service import Inbox
from citadels.services.games.live import Notice, Watcher
from citadels.services.games.moves import Moves
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller
from citadels.services.presenting.errors import as_refusal
from citadels.services.runtime import metrics
from citadels.services.runtime.fairness import QueuePlace
from citadels.tables.refusal import Refusal
from citadels.v1.feed_pb2 import MoveAnswer, PlayResponse
from citadels.v1.game_pb2 import MakeMoveRequest

_MOST_UNANSWERED = 256  # after which a stream that is not read is no longer listened to


class IncomingMoves:
    """Makes each move as it arrives. An answer waits to go out with the stream's next message."""

    def __init__(
        self, moves: Moves, streams: Streams, inbox: Inbox, caller: Caller, watcher: Watcher
    ) -> None:
        self._moves = moves
        self._streams = streams
        self._caller = caller
        self._watcher = watcher
        self._answers: list[MoveAnswer] = []
        self._room = asyncio.Semaphore(_MOST_UNANSWERED)
        self._making: set[asyncio.Task[Any]] = set()
        self._failure: Exception | None = None
        self._listener = asyncio.create_task(self._listen(inbox))

    def take_answers(self) -> bytes:
        """A `PlayResponse` with those not yet sent. Raises if a request could not be read."""
        if self._failure:
            raise self._failure
        answers, self._answers = self._answers, []
        for _ in answers:
            self._room.release()
        self._watcher.notices.clear()
        return PlayResponse(answers=answers).SerializeToString()

    def close(self) -> None:
        for task in self._listener, *self._making:
            task.cancel()

    async def _listen(self, inbox: Inbox) -> None:
        try:
            while await self._room.acquire() and (received := await inbox()):
                self._start(received[0].move, received[1])
        except Exception as error:
            self._failure = error
            self._watcher.notify(Notice.QUIET)

    def _start(self, request: MakeMoveRequest, place: QueuePlace) -> None:
        def done(task: asyncio.Task[None]) -> None:
            place.leave()
            self._making.remove(task)

        self._making.add(task := asyncio.create_task(self._make(request)))
        task.add_done_callback(done)

    async def _make(self, request: MakeMoveRequest) -> None:
        game_id, prompt, player = request.game_id, request.prompt_revision, self._caller.player
        answer = MoveAnswer(game_id=game_id[:64], prompt_revision=prompt)
        try:
            await self._streams.confirm(self._caller)
            move, known = read_move(request), read_known(request.known)
            made = await self._moves.make(game_id, player, prompt, move, known)
            answer.revision = made.table.revision
        except Exception as error:
            refusal: Refusal = as_refusal(error, "Play")
            metrics.REFUSALS.labels("Play", refusal.reason).inc()
            answer.reason = refusal.reason
            answer.message = find_language(request.language).refusal(refusal.sentence)
        self._answers.append(answer)
        self._watcher.notify(Notice.QUIET)
