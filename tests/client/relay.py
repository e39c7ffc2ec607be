"""A TCP relay in front of a real server, for connections that go wrong."""

import asyncio
import contextlib
import ssl


class Relay:
    def __init__(self, address, tls=None):
        self._host, self._port = address.split(":")
        self._tls = tls
        self._links = []
        self._handlers = []
        self._frozen = set()
        self._doomed = None
        self.lost_replies = 0
        self.refusing = False

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=self._tls)
        self.port = self._server.sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        self.refusing = True
        self.cut()
        await asyncio.gather(*self._handlers)

    def cut(self):
        for writer in self._links:
            writer.transport.abort()
        self._links.clear()

    def freeze(self):
        """The present connections stay open, and carry nothing more."""
        self._frozen.update(self._links)

    def lose_reply(self, holding):
        """Cuts the connection in place of passing on the next reply that holds this text."""
        self._doomed = holding.encode()

    async def _serve(self, reader, writer):
        self._handlers.append(asyncio.current_task())
        replies, upstream = await asyncio.open_connection(self._host, self._port)
        self._links += [writer, upstream]
        if self.refusing:
            self.cut()
        await asyncio.gather(self._pump(reader, upstream, False), self._pump(replies, writer, True))

    async def _pump(self, reader, writer, replying):
        with contextlib.suppress(ConnectionError, ssl.SSLError):
            while data := await reader.read(65536):
                if replying and self._doomed and self._doomed in data:
                    self._doomed = None
                    self.lost_replies += 1
                    self.cut()
                elif writer not in self._frozen:
                    writer.write(data)
                    await writer.drain()
        writer.transport.abort()
