"""Hints through NATS, which takes their load off PostgreSQL."""

import asyncio
import contextlib
import importlib.util
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote, urlsplit

from citadels.eventstore.errors import InvalidUrl, Unavailable
from citadels.eventstore.hints.base import Hints

if TYPE_CHECKING:
    from nats.aio.client import Client
    from nats.aio.msg import Msg
    from nats.aio.subscription import Subscription

_TO_ALL = "citadels.hints"
_AT_ONCE = 500  # changes to the subscriptions, between waits for the server
_RETRY_SECONDS = 1
_TOO_MANY = "maximum subscriptions exceeded"  # an error of the NATS protocol


class NatsHints(Hints):
    """Hints through the NATS server at `url`, or any of several, separated by commas.

    A node subscribes to each subject that it wants, so NATS sends it no others. If NATS limits
    its subscriptions, it takes every subject with one.
    """

    def __init__(self, url: str) -> None:
        super().__init__()
        if importlib.util.find_spec("nats") is None:
            raise InvalidUrl("A NATS URL needs the nats-py package: install the extra 'nats'.")
        self._servers = [_checked(server.strip()) for server in url.split(",")]
        self._login = _login(self._servers)
        self._client: Client | None = None
        self._changed: set[str] = set()  # subjects that were wanted or released
        self._change = asyncio.Event()
        self._takes_all = False

    def want(self, subject: str) -> None:
        super().want(subject)
        self._note_change(subject)

    def release(self, subject: str) -> None:
        super().release(subject)
        self._note_change(subject)

    def _note_change(self, subject: str) -> None:
        if self._client is not None and not self._takes_all:  # a new client begins with all wanted
            self._changed.add(subject)
            self._change.set()

    async def _send(self, message: bytes, subject: str = "") -> None:
        from nats.errors import Error

        try:
            if self._client is not None:
                await self._client.publish(_nats_subject(subject), message)
        except (Error, OSError):
            raise Unavailable("NATS is unavailable.") from None

    async def _receive(self) -> None:
        while True:
            await self._follow()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _follow(self) -> None:
        """Listens until the client gives up, as it does after most errors that a server sends."""
        from nats.aio.client import Client

        client = Client()
        try:
            await client.connect(
                self._servers,
                **self._login,
                name="citadels",
                no_echo=True,
                max_reconnect_attempts=-1,
                reconnect_time_wait=_RETRY_SECONDS,
                ping_interval=5,
                error_cb=self._on_error,
                reconnected_cb=self._on_connect,
            )
            await client.subscribe(_TO_ALL, cb=self._on_message)
            if self._takes_all:
                await client.subscribe(f"{_TO_ALL}.*", cb=self._on_message)
            self._client = client
            await self._on_connect()
            await self._keep_subscriptions(client)
            # nats-py closes on an error from the server without calling `error_cb`.
            self._warn(f"NATS closed the connection: {client.last_error!r}.")
            self._takes_all |= _TOO_MANY in str(client.last_error).lower()
        finally:
            self._client = None
            await client.close()

    async def _keep_subscriptions(self, client: "Client") -> None:
        """Subscribes to just the subjects that are wanted. The client does so after a reconnect."""
        from nats.errors import Error

        subscriptions: dict[str, Subscription] = {}
        self._changed = set() if self._takes_all else set(self._wanted)
        while not client.is_closed:
            if self._changed and client.is_connected:
                # A lost connection, for which uvloop raises RuntimeError. A reconnect follows.
                with contextlib.suppress(Error, OSError, RuntimeError):
                    await self._change_some(client, subscriptions)
            else:
                self._change.clear()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_RETRY_SECONDS):
                        await self._change.wait()

    async def _change_some(
        self, client: "Client", subscriptions: dict[str, "Subscription"]
    ) -> None:
        added = []
        for subject in [self._changed.pop() for _ in range(min(len(self._changed), _AT_ONCE))]:
            if subject in self._wanted and subject not in subscriptions:
                name = _nats_subject(subject)
                subscriptions[subject] = await client.subscribe(name, cb=self._on_message)
                added.append(subject)
            elif subject not in self._wanted and subject in subscriptions:
                await subscriptions.pop(subject).unsubscribe()
        # Twice, as nats-py may write its ping ahead of the commands that it has buffered.
        await client.flush()
        await client.flush()
        if added:
            for listener in self._listeners:
                listener.on_subscribed(added)

    async def _on_message(self, message: "Msg") -> None:
        self._heard(message.data)

    async def _on_connect(self) -> None:
        self._change.set()
        self._reconnected()

    async def _on_error(self, error: Exception) -> None:
        self._warn(f"NATS is unavailable: {error!r}.")


def _nats_subject(subject: str) -> str:
    """Quoted, since dots, spaces and stars mean something to NATS."""
    return f"{_TO_ALL}.{quote(subject, safe='').replace('.', '%2E')}" if subject else _TO_ALL


def _login(servers: list[str]) -> dict[str, Any]:
    """The URLs' credentials, if they are percent-encoded: nats-py would send them as written."""
    logins = {(url.username, url.password) for url in map(urlsplit, servers) if url.username}
    if not any("%" in f"{user}{password}" for user, password in logins):
        return {}
    if len(logins) > 1:
        raise InvalidUrl("NATS URLs with a percent-encoded password must all have the same one.")
    [(user, password)] = logins
    if password is None:
        return {"token": unquote(user)}
    return {"user": unquote(user), "password": unquote(password)}


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("nats", "tls") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    raise InvalidUrl("The NATS URL must look like nats://HOST:PORT or tls://HOST:PORT.")
