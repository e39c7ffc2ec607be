"""Locks by name: on this node, and in the database for all nodes."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary

from sqlalchemy import Connection, func, select


class Locks:
    """A lock for each key, which lasts while someone holds it or waits for it.

    Around a cache, it makes callers share a load: the first does it, and the rest find it done.
    """

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


def lock_until_commit(connection: Connection, kind: str, name: str) -> None:
    """Makes transactions take turns at something that has no row to lock."""
    key = func.hashtextextended(f"{kind}:{name}", 1)  # lists of games have the seed 0
    connection.execute(select(func.pg_advisory_xact_lock(key)))
