"""A node's way to PostgreSQL, which reads enough of the protocol to fail at the worst moment."""

from tests.relay import Relay

_COMMITTED = b"Z\0\0\0\x05I"  # ReadyForQuery, outside any transaction
_NOTIFICATION = b"A"


class Link(Relay):
    doom = None  # "request" or "reply": what the next append loses, with its connection
    drops_hints = False
    dropped_hints = 0

    def filters(self):
        listens = doomed = False

        async def request(data, reader):
            nonlocal listens, doomed
            listens = listens or b"LISTEN " in data
            if self.doom and b"SELECT append_events" in data:
                if self.doom == "request":
                    self.doom = None
                    return None
                doomed = True
            return data

        async def reply(data, reader):
            if listens:
                return await self._sift(data, reader)
            if doomed and data.endswith(_COMMITTED):
                self.doom = None
                return None
            return b"" if doomed else data

        return request, reply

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
