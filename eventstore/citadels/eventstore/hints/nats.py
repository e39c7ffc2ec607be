"""Hints through NATS, which takes their load off PostgreSQL."""

import asyncio
import importlib.util
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from citadels.eventstore.errors import InvalidUrl, Unavailable
from citadels.eventstore.hints.base import Hints

if TYPE_CHECKING:
    from nats.aio.client import Client
    from nats.aio.msg import Msg

_SUBJECT = "citadels.hints"
_RETRY_SECONDS = 1


class NatsHints(Hints):
    """Hints through the NATS server at `url`, or any of several, separated by commas."""

    def __init__(self, url: str) -> None:
        super().__init__()
        if importlib.util.find_spec("nats") is None:
            raise InvalidUrl("A NATS URL needs the nats-py package: install the extra 'nats'.")
        self._servers = [_checked(server.strip()) for server in url.split(",")]
        self._login = _login(self._servers)
        self._client: Client | None = None

    async def _send(self, message: bytes) -> None:
        from nats.errors import Error

        try:
            if self._client is not None:
                await self._client.publish(_SUBJECT, message)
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
            await client.subscribe(_SUBJECT, cb=self._on_message)
            self._client = client
            await self._on_connect()
            while not client.is_closed:  # noqa: ASYNC110
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._client = None
            await client.close()

    async def _on_message(self, message: "Msg") -> None:
        self._heard(message.data)

    async def _on_connect(self) -> None:
        self._reconnected()

    async def _on_error(self, error: Exception) -> None:
        self._warn(f"NATS is unavailable: {error!r}.")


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
