"""A TCP relay in front of a real server or database, which can misbehave as a network does."""

import asyncio
import contextlib
from urllib.parse import urlsplit

from tests.postgres import socket_path


class Relay:
    """Stands before `HOST:PORT` as `address`, or before a private database's URL as `url`.

    Clear `flowing` to hang until it is set again. While `refusing`, new connections are cut,
    and while `silent` they are frozen. Set `target` to send new connections elsewhere.
    """

    def __init__(self, target, tls=None):
        self.target = target
        self.flowing = asyncio.Event()
        self.flowing.set()
        self.refusing = False
        self.silent = False
        self.cut_replies = False  # hang up whenever the server answers
        self.lost_replies = 0
        self._tls = tls
        self._doomed = None
        self._clients = set()
        self._frozen = set()
        self._connections = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=self._tls)
        self.port = self._server.sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        if "://" in self.target:
            name = urlsplit(self.target).path
            self.url = f"postgres://citadels@{self.address}{name}?sslmode=disable"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.refusing = True
        self.cut()
        self.flowing.set()
        await asyncio.gather(*self._connections)

    def cut(self):
        for client in self._clients:
            client.transport.abort()

    def freeze(self):
        """The present connections stay open, and carry nothing more."""
        self._frozen |= self._clients

    def lose_reply(self, holding):
        """Cuts every connection in place of passing on the next reply that holds this text."""
        self._doomed = holding.encode()

    def filters(self):
        """For a new connection, two functions that give what to pass on, or None to hang up.

        The first sees requests and the second replies, with the reader that they came from.
        """

        async def request(data, reader):
            return data

        async def reply(data, reader):
            if self._doomed and self._doomed in data:
                self._doomed = None
                self.lost_replies += 1
                self.cut()
                return None
            return None if self.cut_replies else data

        return request, reply

    async def _connect(self):
        if "://" in self.target:
            return await asyncio.open_unix_connection(socket_path(self.target))
        return await asyncio.open_connection(*self.target.split(":"))

    async def _serve(self, from_client, client):
        async def pump(reader, writer, sift):
            while data := await reader.read(65536):
                if (data := await sift(data, reader)) is None:
                    return
                await self.flowing.wait()
                if client not in self._frozen:
                    writer.write(data)
                    await writer.drain()

        self._connections.add(asyncio.current_task())
        self._clients.add(client)
        if self.silent:
            self._frozen.add(client)
        with contextlib.closing(client), contextlib.suppress(OSError):
            if not self.refusing:
                from_server, server = await self._connect()
                request, reply = self.filters()
                with contextlib.closing(server):
                    await _first(
                        pump(from_client, server, request), pump(from_server, client, reply)
                    )
        self._clients.discard(client)
        self._connections.discard(asyncio.current_task())


async def _first(*pumps):
    tasks = [asyncio.create_task(pump) for pump in pumps]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
