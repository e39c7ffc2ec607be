"""A relay in front of a test database, which can misbehave as a network does."""

import asyncio
import contextlib
from urllib.parse import urlsplit

from tests.postgres import socket_path


class Relay:
    """Clear `flowing` to hang. Set `cut_replies` to hang up when the database answers."""

    def __init__(self, database_url):
        self.flowing = asyncio.Event()
        self.flowing.set()
        self.cut_replies = False
        self._database_url = database_url
        self._links = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._link, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        self.url = f"postgres://citadels@127.0.0.1:{port}{urlsplit(self._database_url).path}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for link in self._links:
            link.cancel()
        await asyncio.gather(*self._links, return_exceptions=True)

    async def _link(self, from_client, to_client):
        from_server, to_server = await asyncio.open_unix_connection(socket_path(self._database_url))
        self._links.append(asyncio.create_task(self._copy(from_client, to_server, replies=False)))
        self._links.append(asyncio.create_task(self._copy(from_server, to_client, replies=True)))

    async def _copy(self, reader, writer, replies):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while (data := await reader.read(65536)) and not (replies and self.cut_replies):
                await self.flowing.wait()
                writer.write(data)
