"""A node's way to PostgreSQL, which reads enough of the protocol to fail at the worst moment."""

import asyncio
import contextlib

from tests.postgres import socket_path

_COMMITTED = b"Z\0\0\0\x05I"  # ReadyForQuery, outside any transaction
_NOTIFICATION = b"A"


class Link:
    def __init__(self, database_url):
        self._socket = socket_path(database_url)
        self._writers = set()
        self._connections = []
        self.doom = None  # "request" or "reply": what the next append loses, with its connection
        self.drops_hints = False
        self.dropped_hints = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        self.url = f"postgres://citadels@127.0.0.1:{port}/postgres?sslmode=disable"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        await asyncio.gather(*self._connections)

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()

    async def _serve(self, from_node, to_node):
        self._connections.append(asyncio.current_task())
        listens = doomed = False

        async def requests():
            nonlocal listens, doomed
            while data := await from_node.read(65536):
                listens = listens or b"LISTEN " in data
                if self.doom and b"SELECT append_events" in data:
                    if self.doom == "request":
                        self.doom = None
                        return
                    doomed = True
                to_database.write(data)

        async def replies():
            while data := await from_database.read(65536):
                if listens:
                    data = await self._sift(data, from_database)
                if not doomed:
                    to_node.write(data)
                elif data.endswith(_COMMITTED):
                    self.doom = None
                    return

        with contextlib.closing(to_node), contextlib.suppress(OSError):
            from_database, to_database = await asyncio.open_unix_connection(self._socket)
            self._writers |= {to_node, to_database}
            with contextlib.closing(to_database):
                await _first(requests(), replies())
            self._writers -= {to_node, to_database}

    async def _sift(self, data, reader):
        """The messages that begin in `data`, whole, without the hints that are to be dropped."""
        kept = b""
        while data:
            data += await reader.readexactly(max(0, 5 - len(data)))
            size = 1 + int.from_bytes(data[1:5])
            data += await reader.readexactly(max(0, size - len(data)))
            message, data = data[:size], data[size:]
            # Greetings pass, so that the node cannot tell that it is missing anything.
            hint = message.startswith(_NOTIFICATION) and not message.endswith(b" {}\0")
            if hint and self.drops_hints:
                self.dropped_hints += 1
            else:
                kept += message
        return kept


async def _first(*pumps):
    tasks = [asyncio.create_task(pump) for pump in pumps]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
