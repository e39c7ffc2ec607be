"""Chance, which the engine is always given, and the seeded kind that anyone can recompute.

docs/records.md specifies every byte of this. Stored records depend on it.
"""

import hashlib
import hmac
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol, TypeVar

from msgspec import Struct

T = TypeVar("T")

_WORDS = 2**32


class Chance(Protocol):
    """The source of a game's random outcomes."""

    def pick(self, candidates: Sequence[T]) -> T:
        """One of the candidates, which come sorted."""

    def shuffle(self, cards: Sequence[str]) -> tuple[str, ...]:
        """The cards in a new order."""


class SeededChance(Struct, eq=False, gc=False):
    """The random outcomes of one event, given the game's key and the event's number from 0."""

    key: bytes
    number: int
    _used: int = 0
    """How many words have been drawn."""
    _block: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return f"<SeededChance for event {self.number}>"  # the key is a secret

    def pick(self, candidates: Sequence[T]) -> T:
        return candidates[self._below(len(candidates))]

    def shuffle(self, cards: Sequence[str]) -> tuple[str, ...]:
        order = list(cards)
        for i in range(len(order) - 1, 0, -1):
            j = self._below(i + 1)
            order[i], order[j] = order[j], order[i]
        return tuple(order)

    def _below(self, bound: int) -> int:
        limit = _WORDS - _WORDS % bound  # words from here up would favour the small results
        while True:
            index = self._used % 8
            if not index:
                signer = _signer(self.key).copy()
                signer.update(struct.pack(">QQ", self.number, self._used // 8))
                self._block = struct.unpack(">8I", signer.digest())
            self._used += 1
            if (word := self._block[index]) < limit:
                return word % bound


@lru_cache(256)  # to copy one is several times faster than to make one
def _signer(key: bytes) -> hmac.HMAC:
    return hmac.new(key, digestmod="sha256")


def seed_hash(seed: bytes) -> bytes:
    """What a game publishes of its seed until it ends."""
    return hashlib.sha256(seed).digest()


def mix(seed: bytes, entropies: Sequence[bytes]) -> bytes:
    """The key of a game's chance, from its seed and each seat's entropy (empty if it gave none)."""
    message = b"".join(struct.pack(">I", len(entropy)) + entropy for entropy in entropies)
    return hmac.digest(seed, message, "sha256")
