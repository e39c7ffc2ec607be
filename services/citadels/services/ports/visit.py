"""One call on its way through either port: its token, its turn, its request and its answer."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from functools import partial
from typing import Any

from google.protobuf.message import Message

from citadels.engine.text import find_language
from citadels.services.api.service import Inbox, Token
from citadels.services.players.caller import Caller
from citadels.services.ports import admission
from citadels.services.ports.calls import Call
from citadels.services.ports.failures import Failure, accepted_language, to_failure
from citadels.services.presenting.errors import as_refusal
from citadels.services.runtime import metrics
from citadels.services.runtime.fairness import FairQueue, Party, QueuePlace, working_for
from citadels.services.runtime.limits import UPLOADS
from citadels.services.runtime.logs import log
from citadels.services.runtime.pacing import long_step
from citadels.tables.refusal import Refusal

Headers = Iterable[tuple[str, Any]]

_PENALTY = 1.0  # seconds for which a large request that was refused keeps its place
_OPENING = 0.5  # seconds for which a stream keeps its place, at most
_SMALL = 4096  # bytes


class Visit:
    """A port calls `begin`, then `take` with the request, then `answer` or `stream`, and `end`."""

    __slots__ = (
        "_call",
        "_caller",
        "_headers",
        "_opening",
        "_party",
        "_place",
        "_refusal",
        "_request",
    )

    def __init__(self, call: Call, headers: Headers, peer: str) -> None:
        self._call = call
        self._headers = headers
        self._caller = Caller(call.meter, peer, call.trusted_proxies)
        self._party = Party("")
        self._place: QueuePlace | None = None
        self._opening: asyncio.TimerHandle | None = None
        self._refusal: Refusal | None = None
        self._request: Message | None = None

    async def begin(self) -> None:
        """Finds out who is calling. An upload then waits its turn, before any of it is read."""
        call, caller = self._call, self._caller
        try:
            await self._authenticate()
        except Refusal as refusal:
            if call.turns is UPLOADS:
                raise
            self._refusal = refusal  # kept until the request has said in which language
        self._party = caller.party
        working_for.set(self._party)
        if call.turns is UPLOADS:
            caller.require_player()
            self._place = await self._enter(call.queue)

    async def read(self, read: Callable[[], Awaitable[bytes]]) -> bytes:
        """Reads a request of unknown size, in turn with the caller's others."""
        with await self._enter(self._call.reading) as place:
            body = None
            try:
                return (body := await read())
            finally:
                if body is None or len(body) > self._call.most_bytes:
                    place.leave(after=_PENALTY)

    async def take(self, body: bytes, *, is_json: bool = False) -> None:
        """Parses the request, and waits for the call's turn."""
        call = self._call
        call.require_size(body, is_json=is_json)
        parse = partial(call.parse, body, is_json=is_json)
        self._request = parse() if len(body) < _SMALL else await long_step(parse)
        if self._refusal is not None:
            raise self._refusal
        self._place = self._place or await self._enter(call.queue)
        for rate in call.rates:
            self._caller.spend(rate)

    async def answer(self) -> bytes:
        began = time.perf_counter()
        try:
            if self._caller.outdated:  # the token may have ended while the call waited
                await self._call.tokens.confirm(self._caller)
                self._refuse_banned()
            response = await self._call.handler(self._request, self._caller)
        finally:
            self._call.seconds.observe(time.perf_counter() - began)
        return response if isinstance(response, bytes) else response.SerializeToString()

    def stream(self, *inbox: Inbox) -> AsyncGenerator[bytes, None]:
        """The responses. Call `end` at the first: a stream needs a place only to open."""
        self._opening = asyncio.get_running_loop().call_later(_OPENING, self.end)
        asked = self._request, self._caller, *inbox
        responses: AsyncGenerator[bytes, None] = self._call.handler(*asked)
        return responses

    async def receive(
        self, read: Callable[[], Awaitable[object]]
    ) -> tuple[Message, QueuePlace] | None:
        """The `Inbox` of a stream whose later requests come from `read`."""
        if not isinstance(body := await read(), bytes):
            return None
        self._call.require_size(body, is_json=False)
        return self._call.parse(body, is_json=False), await self._call.queue.enter(self._party)

    def end(self) -> None:
        if self._place is not None:
            self._place.leave()
            self._place = None
            if self._opening is not None:
                self._opening.cancel()

    def failure(self, error: Exception) -> Failure:
        """What to answer, in the request's `language`, or else by its `accept-language`."""
        name = self._call.name
        if self._place is not None and self._call.turns is UPLOADS:
            self._place.leave(after=_PENALTY)
        refusal = as_refusal(error, name)
        metrics.REFUSALS.labels(name, refusal.reason).inc()
        log.debug("refused", call=name, reason=refusal.reason)
        tag = getattr(self._request, "language", "")
        # gRPC keeps a call's exception in a cycle, with any request that its frames hold.
        error.__traceback__ = self._request = None
        if tag:
            return to_failure(refusal, find_language(tag))
        accepted = (value for key, value in self._headers if key == "accept-language")
        return to_failure(refusal, accepted_language(",".join(accepted)))

    async def _enter(self, queue: FairQueue) -> QueuePlace:
        if place := queue.take(self._party):
            return place
        patience = admission.STREAM_PATIENCE if self._call.streams else admission.PATIENCE
        return await admission.wait_for_place(queue, self._party, patience)

    async def _authenticate(self) -> None:
        caller, check, malformed = self._caller, self._call.token_check, False
        for key, value in self._headers:
            if key == "x-forwarded-for":
                caller.forwarded_for += f",{value}"
            elif key == "authorization":
                scheme, _, token = value.partition(" ")
                if scheme.lower() == "bearer" and token.strip():
                    caller.token = token.strip()
                else:
                    malformed = True
        if check is Token.UNCHECKED:
            return
        if malformed:
            raise Refusal("TOKEN_INVALID", "token_not_bearer")
        if caller.token:
            cached = check is Token.CACHED
            caller.identity = await self._call.tokens.owner(caller.token, cached=cached)
            self._refuse_banned()
        if self._call.needs_member and not caller.row.username:
            raise Refusal("MEMBERS_ONLY", "members_only")

    def _refuse_banned(self) -> None:
        if self._call.token_check is not Token.EVEN_BANNED:
            self._caller.refuse_banned()
