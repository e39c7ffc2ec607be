"""Gets calls through to a server that may restart or fall silent."""

import asyncio
import logging
import random
import re
import time
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address
from typing import Protocol, TypeVar
from urllib.parse import urlsplit

import grpc
from google.protobuf.message import DecodeError
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status
from grpc import StatusCode
from grpc.aio import AioRpcError, Channel, UnaryStreamMultiCallable, UnaryUnaryMultiCallable

from citadels.client._error import CitadelsError


class _PageRequest(Protocol):
    page_token: str


class _PageResponse(Protocol):
    next_page_token: str


Request = TypeVar("Request")
Response = TypeVar("Response")
PageRequest = TypeVar("PageRequest", bound=_PageRequest)
Page = TypeVar("Page", bound=_PageResponse)
Item = TypeVar("Item")

log = logging.getLogger("citadels.client")

_OPTIONS = (
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Despite its name, this is how long one attempt to connect may take.
    ("grpc.min_reconnect_backoff_ms", 5000),
    # Without it, a new channel would share the silent connection that it is meant to replace.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_receive_message_length", 64 << 20),
)
_GAME_ID = re.compile("[a-z0-9]{1,32}")
_LANGUAGE_TAG = re.compile(r"[A-Za-z0-9_.@-]{1,64}")

# How a cut connection looks, depending on when it is cut and on what stands between.
_CUT = {
    StatusCode.UNAVAILABLE,
    StatusCode.DEADLINE_EXCEEDED,
    StatusCode.CANCELLED,
    StatusCode.INTERNAL,
    StatusCode.UNKNOWN,
}


class Connection:
    """A channel that is replaced when it falls silent, and the policy for trying again."""

    def __init__(
        self,
        address: str,
        credentials: grpc.ChannelCredentials | None,
        timeout: float,
        patience: float,
    ) -> None:
        self.token = ""
        self.language = ""
        self._address = address
        self._credentials = credentials
        self._timeout = timeout
        self._patience = patience
        self._channel: Channel | None = None
        self._calls: Counter[Channel] = Counter()
        self._reached = False
        self._lost = False
        self._closed = asyncio.Event()

    async def close(self) -> None:
        """Cancels every call made so far. A later one opens a new channel."""
        self._closed.set()
        self._closed = asyncio.Event()
        channels = list(self._calls)
        self._channel = None
        self._calls.clear()
        for channel in channels:
            await channel.close()

    async def call(
        self,
        method: "Callable[[Channel], UnaryUnaryMultiCallable[Request, Response]]",
        request: Request,
        *,
        repeatable: bool = True,
    ) -> Response:
        """Makes a call. One that is not repeatable waits for a connection, and is sent once."""
        first_failure, closed = None, self._closed
        while True:
            waits = self._reached and not repeatable
            try:
                async with self._borrow() as channel:
                    response = await method(channel)(
                        request,
                        metadata=self._metadata(request),
                        timeout=self._timeout + (self._patience if waits else 0),
                        wait_for_ready=waits,
                    )
            except AioRpcError as error:
                first_failure = first_failure or time.monotonic()
                await self._pause(error, first_failure, closed, repeatable)
            else:
                self._heard()
                return response

    async def pages(
        self,
        method: "Callable[[Channel], UnaryUnaryMultiCallable[PageRequest, Page]]",
        request: PageRequest,
        items: Callable[[Page], Iterable[Item]],
    ) -> AsyncGenerator[Item, None]:
        """Yields the items of a list, and fetches each page when it is reached."""
        while True:
            page = await self.call(method, request)
            for item in items(page):
                yield item
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def stream(
        self,
        method: "Callable[[Channel], UnaryStreamMultiCallable[Request, Response]]",
        request: Request,
    ) -> AsyncGenerator[Response, None]:
        """Reads a stream to its end. The reader keeps `request` at the point to resume from."""
        first_failure, closed = None, self._closed
        while True:
            try:
                async with self._borrow() as channel:
                    call = method(channel)(request, metadata=self._metadata(request))
                    try:
                        messages = aiter(call)
                        while (response := await self._next(messages)) is not None:
                            self._heard()
                            first_failure = None
                            yield response
                    finally:
                        call.cancel()
                return
            except AioRpcError as error:
                first_failure = first_failure or time.monotonic()
                await self._pause(error, first_failure, closed, repeatable=True)

    async def _next(self, messages: AsyncIterator[Response]) -> Response | None:
        try:
            async with asyncio.timeout(self._timeout):
                return await anext(messages, None)
        except TimeoutError:
            nothing = grpc.aio.Metadata()
            raise AioRpcError(StatusCode.DEADLINE_EXCEEDED, nothing, nothing, "Timeout") from None

    def _metadata(self, request: object) -> tuple[tuple[str, str], ...]:
        token = self.token.strip()
        if not (token.isascii() and token.isprintable()):
            message = "That is not a token: it has characters that no token has."
            raise CitadelsError(StatusCode.UNAUTHENTICATED, "TOKEN_INVALID", message)
        headers = [("authorization", f"Bearer {token}")] if token else []
        if _LANGUAGE_TAG.fullmatch(self.language):
            headers.append(("accept-language", self.language))
        if _GAME_ID.fullmatch(game_id := getattr(request, "game_id", "")):
            headers.append(("citadels-game", game_id))  # by which a proxy may choose the node
        return tuple(headers)

    @asynccontextmanager
    async def _borrow(self) -> AsyncIterator[Channel]:
        """The channel for one attempt. A silent one is closed once its last call is over."""
        channel = self._channel = self._channel or self._open()
        self._calls[channel] += 1
        try:
            yield channel
        except AioRpcError as error:
            if error.code() is StatusCode.DEADLINE_EXCEEDED and channel is self._channel:
                self._channel = None
            raise
        finally:
            self._calls[channel] -= 1
            if channel is not self._channel and self._calls[channel] <= 0:
                del self._calls[channel]
                await channel.close()

    def _open(self) -> Channel:
        proxied = not _is_loopback(self._address)
        options = [*_OPTIONS, ("grpc.enable_http_proxy", int(proxied))]
        if self._credentials is None:
            return grpc.aio.insecure_channel(self._address, options)
        return grpc.aio.secure_channel(self._address, self._credentials, options)

    def _heard(self) -> None:
        if self._lost:
            log.info("The server at %s is back.", self._address)
        self._reached, self._lost = True, False

    async def _pause(
        self, error: AioRpcError, first_failure: float, closed: asyncio.Event, repeatable: bool
    ) -> None:
        """Waits until it is time for the next attempt, or raises if there is to be none."""
        code, details = error.code(), error.details() or ""
        reason = str((error.trailing_metadata() or {}).get("citadels-reason") or "")
        waited = time.monotonic() - first_failure
        if reason == "OVERLOADED" and waited < self._patience:  # it never ran
            self._reached = True
            delay = self._refusal(error, reason).retry_after or 1
            await _sleep(delay * random.uniform(1, 1.5), closed)
            return
        again = repeatable and waited < self._patience
        if reason or code not in _CUT:
            self._reached = True
            if not (again and code is StatusCode.UNAVAILABLE):
                raise self._refusal(error, reason) from None
        elif not (again and self._reached):
            message = self._unreachable(details, repeatable)
            raise CitadelsError(StatusCode.UNAVAILABLE, "UNREACHABLE", message) from error
        if not self._lost:
            log.warning("The server at %s is unavailable. Trying again.", self._address)
        self._lost = True
        # The spread keeps a restarted server's clients from all returning at once.
        await _sleep(min(0.05 + waited / 2, 1) * random.uniform(0.5, 1), closed)

    def _refusal(self, error: AioRpcError, reason: str) -> CitadelsError:
        code, details = error.code(), error.details() or ""
        if reason:
            info, retry = _details(error)
            delay = retry.retry_delay.ToMilliseconds() / 1000 or None
            return CitadelsError(code, reason, details, info.metadata, delay)
        if code is StatusCode.RESOURCE_EXHAUSTED:  # by gRPC itself, which limits a message's size
            return CitadelsError(code, "TOO_LARGE", "That is far more than the server takes.")
        if code is StatusCode.UNIMPLEMENTED:
            details = "it is an older release of Citadels, or another kind of server."
        return CitadelsError(code, "", f"{self._address} refused the call: {details}")

    def _unreachable(self, details: str, repeatable: bool) -> str:
        if not self._reached:
            return (
                f"Cannot reach a Citadels server at {self._address}. Check that it runs, that this"
                f" is its gRPC port, and whether it takes TLS. gRPC says: {details.strip()}"
            )
        if not repeatable:
            return f"Lost the server at {self._address}: the call may or may not have been made."
        return f"The server at {self._address} has not answered for {self._patience:g} seconds."


def _is_loopback(address: str) -> bool:
    try:
        host = urlsplit(f"//{address}").hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _details(error: AioRpcError) -> tuple[ErrorInfo, RetryInfo]:
    info, retry = ErrorInfo(), RetryInfo()
    status = error.trailing_metadata().get("grpc-status-details-bin")
    if isinstance(status, bytes):
        with suppress(DecodeError):
            for detail in Status.FromString(status).details:
                detail.Unpack(info)  # each skips a detail of another type
                detail.Unpack(retry)
    return info, retry


async def _sleep(seconds: float, closed: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await closed.wait()
    if closed.is_set():
        raise asyncio.CancelledError  # as gRPC does to a call that is under way
