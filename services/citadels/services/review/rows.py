"""The table of reviews: one for a game and a reviewer's version, with its moments so far."""

from typing import NamedTuple

from sqlalchemy import text

from citadels.eventstore import Database

ATTEMPTS = 3  # in a row with no progress
_HOLD = 10_000  # ms, unless the holder renews it
_RETRY = 3_600_000  # ms, after the last attempt

_OURS = "game_id = :game_id AND version = :version"
_HELD = f"{_OURS} AND holder = :holder"
_READ = text(f"""
    SELECT moments[CAST(:done AS integer) + 1:], held_until_ms, attempts FROM reviews WHERE {_OURS}
""")
_ADD = text(
    "INSERT INTO reviews (game_id, version) VALUES (:game_id, :version) ON CONFLICT DO NOTHING"
)
_TAKE = text(f"""
    UPDATE reviews
    SET holder = :holder, held_until_ms = :until, attempts = attempts % {ATTEMPTS} + 1
    WHERE {_OURS} AND held_until_ms = :seen AND cardinality(moments) = :done
    RETURNING true
""")
_RENEW = text(f"UPDATE reviews SET held_until_ms = :until WHERE {_HELD}")
_EXTEND = text(f"""
    UPDATE reviews
    SET moments = moments || CAST(:part AS text[]), held_until_ms = :until, attempts = 1
    WHERE {_HELD} AND cardinality(moments) = :done
    RETURNING true
""")
_RELEASE = text(f"""
    UPDATE reviews SET holder = '', held_until_ms = :now, attempts = attempts - :blameless
    WHERE {_HELD}
""")


class Stored(NamedTuple):
    moments: list[str]  # those that the reader lacked
    held_until: int
    attempts: int

    def is_given_up(self, now: int) -> bool:
        return self.attempts >= ATTEMPTS and 0 <= now - self.held_until < _RETRY


class ReviewRow:
    """One review, as one would-be holder reads and writes it."""

    def __init__(self, database: Database, game_id: str, version: str, holder: str) -> None:
        self._database = database
        self._key = {"game_id": game_id, "version": version, "holder": holder}

    async def read(self, done: int) -> Stored | None:
        rows = await self._database.execute(_READ, {**self._key, "done": done})
        return Stored(*rows[0]) if rows else None

    async def add(self) -> None:
        await self._database.execute(_ADD, self._key)

    async def take(self, stored: Stored, done: int, now: int) -> bool:
        """Becomes the holder, if nobody is and the row is still as it was read."""
        values = {**self._key, "seen": stored.held_until, "done": done, "until": now + _HOLD}
        return stored.held_until <= now and bool(await self._database.execute(_TAKE, values))

    async def renew(self, now: int) -> None:
        await self._database.execute(_RENEW, {**self._key, "until": now + _HOLD})

    async def extend(self, done: int, part: list[str], now: int) -> bool:
        """Stores more moments. False if another has taken over."""
        values = {**self._key, "done": done, "part": part, "until": now + _HOLD}
        return bool(await self._database.execute(_EXTEND, values))

    async def release(self, now: int, *, failed: bool) -> None:
        """Only an attempt that failed, or whose node died, stays counted."""
        values = {**self._key, "now": now, "blameless": int(not failed)}
        await self._database.execute(_RELEASE, values)
