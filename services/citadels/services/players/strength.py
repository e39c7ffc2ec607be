"""How a feature asks for players' ratings without importing the feature that keeps them."""

from collections.abc import Collection, Mapping
from typing import Protocol


class RatingsOf(Protocol):
    async def __call__(self, players: Collection[str], /) -> Mapping[str, float]: ...
