"""What both ports do around a handler: limit, read, authenticate, measure, and word a refusal."""

import time
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import suppress
from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message

from citadels.engine.text import Language, find_language, preferred_language
from citadels.services.api.service import Handler, Service, Token, token_check
from citadels.services.players.caller import Caller
from citadels.services.players.tokens import Tokens
from citadels.services.ports.failures import Failure, to_failure
from citadels.services.ports.settings import PortSettings
from citadels.services.presenting.errors import as_refusal
from citadels.services.runtime import metrics
from citadels.services.runtime.limits import Limits
from citadels.services.runtime.logs import log
from citadels.tables.refusal import Refusal

REASON_TRAILER = "citadels-reason"

Headers = Iterable[tuple[str, Any]]
Peer = Callable[[], str]


class Call:
    """One method of the API."""

    def __init__(
        self, method: MethodDescriptor, handler: Handler, tokens: Tokens, settings: PortSettings
    ) -> None:
        self.name: str = method.name
        self.service: str = method.containing_service.full_name
        self.streams: bool = method.server_streaming
        self.request_type = message_factory.GetMessageClass(method.input_type)
        self.response_type = message_factory.GetMessageClass(method.output_type)
        self._handler = handler
        self._token_check = token_check(handler)
        self._tokens = tokens
        self._proxies = settings.trusted_proxies
        limits = settings.limits
        self._most = limits.record_bytes if self.name == "ImportGame" else limits.message_bytes
        self._seconds = metrics.CALL_SECONDS.labels(self.name)

    async def answer(self, body: bytes, headers: Headers, peer: Peer) -> bytes:
        began = time.perf_counter()
        try:
            response = await self._handler(self._read(body), await self._caller(headers, peer))
        finally:
            self._seconds.observe(time.perf_counter() - began)
        return response if isinstance(response, bytes) else response.SerializeToString()

    async def stream(
        self, body: bytes, headers: Headers, peer: Peer
    ) -> AsyncGenerator[bytes, None]:
        request, caller = self._read(body), await self._caller(headers, peer)
        responses: AsyncGenerator[bytes, None] = self._handler(request, caller)
        return responses

    def from_json(self, body: bytes) -> bytes:
        """The binary form of a request in JSON."""
        self._require_size(len(body) // 2)  # JSON is wordier, and the binary form is checked too
        try:
            return json_format.Parse(body, self.request_type()).SerializeToString()
        except (json_format.ParseError, UnicodeError, RecursionError) as error:
            raise Refusal("BAD_REQUEST", "unreadable_json", detail=str(error)) from None

    def failure(self, error: Exception, body: bytes, headers: Headers) -> Failure:
        refusal = as_refusal(error, self.name)
        metrics.REFUSALS.labels(self.name, refusal.reason).inc()
        log.debug("refused", call=self.name, reason=refusal.reason)
        return to_failure(refusal, self._language(body, headers))

    def _language(self, body: bytes, headers: Headers) -> Language:
        """What the request's `language` field asks for, or else its `accept-language`."""
        if "language" in self.request_type.DESCRIPTOR.fields_by_name:
            with suppress(Refusal):
                if tag := getattr(self._read(body), "language", ""):
                    return find_language(tag)
        accepted = (value for key, value in headers if key == "accept-language")
        return preferred_language(",".join(accepted))

    def _read(self, body: bytes) -> Message:
        self._require_size(len(body))
        try:
            return self.request_type.FromString(body)
        except DecodeError:
            raise Refusal("BAD_REQUEST", "unreadable_request", call=self.name) from None

    def _require_size(self, size: int) -> None:
        if size > self._most:
            raise Refusal("TOO_LARGE", "request_too_large", call=self.name, limit=self._most)

    async def _caller(self, headers: Headers, peer: Peer) -> Caller:
        caller, check = Caller(peer, self._proxies), self._token_check
        for key, value in headers:
            if key == "x-forwarded-for":
                caller.forwarded_for += f",{value}"
            elif key == "authorization":
                scheme, _, token = value.partition(" ")
                if scheme.lower() == "bearer" and token.strip():
                    caller.token = token.strip()
                elif check is not Token.UNCHECKED:
                    raise Refusal("TOKEN_INVALID", "token_not_bearer")
        if caller.token and check is not Token.UNCHECKED:
            caller.identity = await self._tokens.owner(caller.token, cached=check is Token.CACHED)
        return caller


def calls_of(services: Iterable[Service], tokens: Tokens, settings: PortSettings) -> list[Call]:
    return [
        Call(method, service.handler(method), tokens, settings)
        for service in services
        for method in service.DESCRIPTOR.methods
    ]


def transport_limit(limits: Limits) -> int:
    """What a port reads at most. It is well over our limits, so that we get to word the refusal."""
    return 4 * max(limits.record_bytes, limits.message_bytes)
