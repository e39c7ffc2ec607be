"""Players: their tokens and their names."""

import hashlib
import secrets
import unicodedata
from collections.abc import Callable, Collection

from cachetools import TTLCache

from citadels.eventstore import Hints
from citadels.services.node.settings import Limits
from citadels.services.players.rows import PlayerRows
from citadels.tables.refusal import Refusal

HINT = "player:"
TRUST_SECONDS = 300  # how long a change made on another node goes unseen if its hint is lost

_JOINERS = "\u200c\u200d"  # invisible, but some scripts and emoji need them


class Players:
    def __init__(self, rows: PlayerRows, hints: Hints, limits: Limits) -> None:
        self._rows = rows
        self._hints = hints
        self._name_length = limits.name_length
        self._tokens: TTLCache[str, bytes] = TTLCache(limits.cached_players, TRUST_SECONDS)
        self._owners: TTLCache[bytes, str] = TTLCache(limits.cached_players, TRUST_SECONDS)
        self._names: TTLCache[str, str] = TTLCache(limits.cached_players, TRUST_SECONDS)
        self.version = 0  # grows when a name or a token that was handed out may be out of date
        self.on_forget: Callable[[str], None] = lambda player: None

    async def create(self, name: str) -> tuple[str, str, str]:
        """A new player's id, name and token."""
        player, name, token = secrets.token_hex(8), self._checked(name), _new_token()
        await self._rows.create(player, name, hash_token(token))
        return player, name, token

    async def rename(self, player: str, name: str) -> str:
        name = self._checked(name)
        try:
            if not await self._rows.rename(player, name):
                raise _invalid_token()
        finally:
            self._changed(player)
        return name

    async def replace_token(self, player: str) -> str:
        token = _new_token()
        try:
            if not await self._rows.replace_token(player, hash_token(token)):
                raise _invalid_token()
        finally:
            self._changed(player)
        return token

    async def erase(self, player: str) -> None:
        try:
            await self._rows.erase(player)
        finally:
            self._changed(player)

    async def owner(self, token_hash: bytes, *, cached: bool) -> str:
        """The player whose token it is."""
        player = self._owners.get(token_hash) if cached else None
        if player and self._tokens.get(player) == token_hash:
            return player
        version = self.version
        row = await self._rows.by_token(token_hash)
        if row is None:
            raise _invalid_token()
        if version == self.version:
            self._owners[token_hash] = row.id
            self._tokens[row.id] = token_hash
            self._names[row.id] = row.name
        return row.id

    async def names(self, players: Collection[str]) -> dict[str, str]:
        """Their names today. An erased one is empty."""
        names = {player: self._names.get(player) for player in players}
        known = {player: name for player, name in names.items() if name is not None}
        if missing := [player for player in names if player not in known]:
            version = self.version
            read = dict.fromkeys(missing, "") | await self._rows.names(missing)
            if version == self.version:
                self._names.update(read)
            known |= read
        return known

    def forget(self, player: str) -> None:
        self._tokens.pop(player, None)
        self._names.pop(player, None)
        self.version += 1
        self.on_forget(player)

    def forget_all(self) -> None:
        for cache in self._tokens, self._owners, self._names:
            cache.clear()
        self.version += 1

    async def age(self) -> None:
        """Makes those who hold names and tokens ask again, so that the caches' age limit holds."""
        self.version += 1

    def _changed(self, player: str) -> None:
        self.forget(player)
        self._hints.publish(HINT + player, 0)

    def _checked(self, name: str) -> str:
        name = unicodedata.normalize("NFC", name).strip()
        if len(name) > self._name_length:
            raise Refusal("BAD_NAME", f"A name has at most {self._name_length} characters.")
        if not name.strip(_JOINERS + " "):
            raise Refusal("BAD_NAME", "A name cannot be empty.")
        for character in name:
            if (
                unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp")
                and character not in _JOINERS
            ):
                raise Refusal(
                    "BAD_NAME", f"A name cannot hold the control character U+{ord(character):04X}."
                )
        return name


def hash_token(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _invalid_token() -> Refusal:
    return Refusal("TOKEN_INVALID", "The token is unknown here, or was replaced or erased.")


def _new_token() -> str:
    return "ctd_" + secrets.token_urlsafe(32)
