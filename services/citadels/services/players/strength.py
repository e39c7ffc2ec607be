"""How a feature asks about ratings without importing the feature that keeps them."""

from collections.abc import Collection, Mapping
from typing import Protocol

from citadels.tables.table import Outline


class RatingsOf(Protocol):
    async def __call__(self, players: Collection[str], /) -> Mapping[str, float]: ...


class VoidAmong(Protocol):
    async def __call__(self, games: Mapping[str, Outline], /) -> set[str]:
        """The ids of those that a void covers, whether or not the ratings have followed yet."""
