"""Hints through PostgreSQL's NOTIFY."""

import asyncio
import contextlib
import secrets
import time

import psycopg
from sqlalchemy import bindparam, func, select

from citadels.eventstore import session
from citadels.eventstore.address import Address
from citadels.eventstore.connection import SafeConnection
from citadels.eventstore.database import Database
from citadels.eventstore.errors import StoreError, translate
from citadels.eventstore.frequent import Frequent
from citadels.eventstore.hints.base import Hints

_CHANNEL = "citadels_hints"
_NOTIFY = Frequent(select(func.pg_notify(_CHANNEL, bindparam("message"))))
_RETRY_SECONDS = 0.5
_GREET_SECONDS = 2.0
_FORGET_SECONDS = 30.0


class NotifyHints(Hints):
    """Hints with no server but PostgreSQL.

    LISTEN hears nothing through PgBouncer's transaction pooling: there, `listen_url` must reach
    PostgreSQL directly.

    Nodes greet each other every few seconds. A node's own greeting proves that it can hear, and
    if it then hears no other, it is alone and sends no hints.
    """

    _PAUSE = 0.01  # each message is a transaction

    def __init__(self, database: Database, listen_url: str | None = None) -> None:
        super().__init__()
        self._database = database
        self._address = Address(listen_url) if listen_url else database.address
        self._name = secrets.token_hex(8)
        self._others: dict[str, float] = {}
        self._hearing = False

    @property
    def alone(self) -> bool:
        return self._hearing and not self._others

    def publish(self, key: str, revision: int, subject: str = "") -> None:
        super().publish(key, revision)  # to all, so that one message holds many subjects

    async def _send(self, message: bytes, subject: str = "") -> None:
        await self._database.execute(_NOTIFY, {"message": f"{self._name} {message.decode()}"})

    async def _receive(self) -> None:
        while True:
            try:
                async with asyncio.timeout(self._database.timeout):
                    connection = await self._address.connect()
                try:
                    await self._follow(connection)
                finally:
                    self._hearing = False
                    await connection.close()
            except psycopg.Error as error:
                self._warn(str(translate(error, str(self._address))))
            except (StoreError, TimeoutError):
                self._warn(f"The database at {self._address} does not answer.")
            await asyncio.sleep(_RETRY_SECONDS)

    async def _follow(self, connection: SafeConnection) -> None:
        """Listens until this node's own greeting fails to come back."""
        async with asyncio.timeout(self._database.timeout):
            await session.prepare(connection, str(self._address))
        if not await self._can_hear(connection):
            self._warn(
                f"LISTEN hears nothing at {self._address}. Behind PgBouncer, give a listen URL"
                " that reaches PostgreSQL directly, or use NATS."
            )
            return
        async with asyncio.timeout(self._database.timeout):
            await connection.execute(f"LISTEN {_CHANNEL}")
        while await self._greet_and_listen(connection):
            recently = time.monotonic() - _FORGET_SECONDS
            self._others = {name: at for name, at in self._others.items() if at > recently}

    async def _can_hear(self, connection: SafeConnection) -> bool:
        """Tries a channel of its own, as a pooler would leave a shared connection listening."""
        channel = f"citadels_{self._name}"
        async with asyncio.timeout(self._database.timeout):
            await connection.execute(f"LISTEN {channel}")
        await self._database.execute(select(func.pg_notify(channel, "")))
        return bool(
            [one async for one in connection.notifies(timeout=_GREET_SECONDS, stop_after=1)]
        )

    async def _greet_and_listen(self, connection: SafeConnection) -> bool:
        echoed = False
        await self._send(b"{}")
        async with contextlib.aclosing(connection.notifies(timeout=_GREET_SECONDS)) as notices:
            async for notice in notices:
                sender, _, message = notice.payload.partition(" ")
                if sender != self._name:
                    await self._meet(sender)
                    self._heard(message)
                    continue
                echoed = True
                if not self._hearing:
                    self._hearing = True
                    self._reconnected()
        return echoed

    async def _meet(self, sender: str) -> None:
        known = sender in self._others
        self._others[sender] = time.monotonic()
        if not known:
            # Either of us may have held hints back, believing itself alone.
            await self._send(b"{}")
            self._reconnected()
