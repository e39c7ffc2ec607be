"""A node's way to PostgreSQL, which reads enough of the protocol to fail at the worst moment."""

from collections import Counter, deque

from tests.relay import Relay

_COMMITTED = b"Z\0\0\0\x05I"  # ReadyForQuery, outside any transaction
_NOTIFICATION = b"A"


class Link(Relay):
    doom = None  # "request" or "reply": what the next append loses, with its connection
    spoils_hints = ""  # "drop", "repeat" or "reorder"

    def __init__(self, url):
        super().__init__(url)
        self.spoiled_hints = Counter()
        self.past_hints = deque(maxlen=500)
        self.stale_hints, self.stale_times = [], 0  # slipped in before that many later hints
        self._held = b""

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
        """The messages that begin in `data`, whole, with their hints spoiled."""
        kept = b""
        while data:
            data += await reader.readexactly(max(0, 5 - len(data)))
            size = 1 + int.from_bytes(data[1:5])
            data += await reader.readexactly(max(0, size - len(data)))
            message, data = data[:size], data[size:]
            # Greetings pass, so that the node cannot tell that it is missing anything.
            hint = message.startswith(_NOTIFICATION) and not message.endswith(b" {}\0")
            kept += self._spoil(message) if hint else message
        return kept

    def _spoil(self, hint):
        self.past_hints.append(hint)
        self.spoiled_hints[self.spoils_hints] += 1
        match self.spoils_hints:
            case "drop":
                return b""
            case "repeat":
                return hint + b"".join(list(self.past_hints)[-5:])
            case "reorder" if not self._held:
                self._held = hint
                return b""
        held, self._held = self._held, b""
        if self.stale_hints and self.stale_times:
            self.stale_times -= 1
            self.spoiled_hints["stale"] += len(self.stale_hints)
            return b"".join(self.stale_hints) + hint + held
        return hint + held
