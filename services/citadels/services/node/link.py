"""What a supervisor and one of its workers say to each other, over a socket that only they hold."""

import asyncio
import pickle
import socket
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple, Self

from citadels.services.node.settings import Settings

_SIZE_BYTES = 4


class Start(NamedTuple):
    """The supervisor's first message."""

    number: int
    settings: Settings
    log_level: str


class Serving(NamedTuple):
    """A worker says this once it listens, and then every second."""

    database_is_up: bool


class Failed(NamedTuple):
    """Why a worker cannot start."""

    sentence: str


class MetricsWanted(NamedTuple):
    """Asks a worker for its own metrics, or the supervisor for the totals."""


class Metrics(NamedTuple):
    """The answer, in Prometheus's text format."""

    text: bytes


Message = Start | Serving | Failed | MetricsWanted | Metrics


class Link:
    """One end. `metrics` holds the latest that the other end has sent."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._answered = asyncio.Event()
        self.metrics = b""

    @classmethod
    async def over(cls, end: socket.socket) -> Self:
        return cls(*await asyncio.open_connection(sock=end))

    def send(self, message: Message) -> None:
        if not self._writer.is_closing():
            body = pickle.dumps(message)
            self._writer.write(len(body).to_bytes(_SIZE_BYTES) + body)

    async def messages(self) -> AsyncIterator[Message]:
        """What the other end says, until it has gone."""
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                size = int.from_bytes(await self._reader.readexactly(_SIZE_BYTES))
                message = pickle.loads(await self._reader.readexactly(size))
                if isinstance(message, Metrics):
                    self.metrics = message.text
                    self._answered.set()
                    self._answered = asyncio.Event()
                yield message

    async def ask_for_metrics(self, seconds: float) -> bytes:
        """The other end's metrics: its last ones, if it is silent for that long."""
        self.send(MetricsWanted())
        with suppress(TimeoutError):
            await asyncio.wait_for(self._answered.wait(), seconds)
        return self.metrics

    async def close(self) -> None:
        self._writer.close()
        with suppress(ConnectionError):
            await self._writer.wait_closed()
