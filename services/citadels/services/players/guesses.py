"""How many wrong passwords an address may send. The counts are the whole site's.

Only an address's own wrong passwords ever make it wait, so nobody elsewhere can lock an owner out.
"""

import hmac
import math
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta

from sqlalchemy import Connection, delete, func, insert, select

from citadels.eventstore import Database
from citadels.services.players.schema import guesses
from citadels.services.players.usernames import username_key
from citadels.services.runtime.limits import GUESSES, Limits
from citadels.services.runtime.locks import lock_until_commit
from citadels.services.runtime.server_key import ServerKey
from citadels.tables.refusal import Refusal

_HOUR = 3600
_FOR_ONE_USERNAME = 10, 300  # the most wrong passwords, and the period in seconds
_ATTACK = 150  # wrong passwords for one username in an hour: more than one address can send
_DURING_ATTACK = 3, _HOUR

_RECENT = guesses.c.at > func.now() - timedelta(seconds=_HOUR)


class PasswordGuesses:
    def __init__(self, database: Database, key: ServerKey, limits: Limits) -> None:
        self._database = database
        self._key = key
        self._per_minute = limits.of(GUESSES).address

    @asynccontextmanager
    async def attempt(self, address: str, username: str) -> AsyncIterator[None]:
        """Goes around a check of a password, which counts as wrong if anything is raised.

        It is counted beforehand, or guesses sent all at once would all be answered.
        """
        where, whose = self._hash("address", address), self._hash("user", username_key(username))
        wait = await self._database.transact(lambda c: self._count(c, where, whose))
        if wait > 0:
            raise Refusal("RATE_LIMITED", "too_many_passwords", seconds=math.ceil(wait))
        yield
        own = guesses.c.address == where, guesses.c.username == whose
        await self._database.execute(delete(guesses).where(*own))

    def _count(self, connection: Connection, where: bytes, whose: bytes) -> float:
        """Counts a guess, or else returns how many seconds it must wait."""
        lock_until_commit(connection, "guesses", where.hex())
        age = func.date_part("epoch", func.now() - guesses.c.at)
        earlier = connection.execute(
            select(age, guesses.c.username).where(guesses.c.address == where, _RECENT).order_by(age)
        ).all()
        everyones = select(guesses.c.at).where(guesses.c.username == whose, _RECENT).limit(_ATTACK)
        attacked = len(connection.execute(everyones).all()) == _ATTACK
        for_this = [seconds for seconds, username in earlier if username == whose]
        wait = max(
            _wait([seconds for seconds, _ in earlier], self._per_minute, 60),
            _wait(for_this, *(_DURING_ATTACK if attacked else _FOR_ONE_USERNAME)),
        )
        if wait <= 0:
            connection.execute(insert(guesses).values(address=where, username=whose))
        return wait

    def _hash(self, kind: str, text: str) -> bytes:
        """People type their password where the username goes, so none is stored as typed."""
        return hmac.digest(self._key, f"guess {kind} {text}".encode(), "sha256")[:16]


def _wait(ages: Sequence[float], most: int, seconds: int) -> float:
    """How long until fewer than `most` of these, youngest first, are within `seconds`."""
    return seconds - ages[most - 1] if len(ages) >= most else 0
