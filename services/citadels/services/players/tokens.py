"""Tokens: making them, replacing them, and finding whose they are."""

import base64
import hashlib
import hmac
import json
import secrets

from cachetools import LRUCache

from citadels.eventstore import Batches
from citadels.services.players.caller import Caller
from citadels.services.players.devices import Devices
from citadels.services.players.directory import Directory, Identity
from citadels.services.runtime.server_key import ServerKey
from citadels.tables.refusal import Refusal

_SHORTEST_REQUEST_ID = 16


class Tokens:
    def __init__(self, devices: Devices, directory: Directory, key: ServerKey, size: int) -> None:
        self._devices = devices
        self._directory = directory
        self._key = key
        self._lookups = Batches(devices.owners)
        self._owners: LRUCache[bytes, str] = LRUCache(size)  # a token never changes hands

    async def owner(self, token: str, *, cached: bool) -> Identity:
        """The player whose token it is. Unless `cached`, the database is always asked."""
        token_hash = hash_token(token)
        player = self._owners.get(token_hash) if cached else None
        while True:
            confirmed = player is None
            player = player or await self._lookups.get(token_hash)
            if player is None:
                self._owners.pop(token_hash, None)
                raise invalid_token()
            identity = await self._directory.get(player)
            if token_hash in identity.row.token_hashes:
                if confirmed:
                    self._owners[token_hash] = player
                return identity
            if confirmed:  # the token is newer than what this node knows of its player
                self._directory.forget(player)
            player = None

    async def confirm(self, caller: Caller) -> None:
        """Refuses a caller whose token has ended since their call began."""
        while caller.outdated:
            caller.identity = await self.owner(caller.token, cached=True)

    async def add_device(self, caller: Caller) -> str:
        """Another token of the caller's, which outlives the sign-out of the first."""
        new = new_token()
        with self._directory.changing(caller.require_player()):
            await self._devices.add_beside(caller.player, hash_token(caller.token), hash_token(new))
        await self.owner(new, cached=False)
        return new

    async def sign_out(self, token: str) -> None:
        """Ends the token, if it has not ended. A guest would have no way back, and is refused."""
        if player := await self._lookups.get(hash_token(token)):
            if not (await self._directory.get_afresh(player)).row.username:
                raise Refusal("NOT_REGISTERED", "guest_cannot_sign_out")
            with self._directory.changing(player):
                await self._devices.remove(hash_token(token))

    async def replace(self, token: str, request_id: str) -> str:
        """Ends a token and those that came by it, and returns the one that takes its place.

        The new token follows from the old one and the `request_id`, so a caller who lost the reply
        gets it by asking again, while someone who has only the old token cannot.
        """
        if 0 < len(request_id) < _SHORTEST_REQUEST_ID:
            raise Refusal("BAD_REQUEST", "weak_request_id", least=_SHORTEST_REQUEST_ID)
        request = json.dumps(["token", token, request_id or secrets.token_hex()])
        new = _token_from(hmac.digest(self._key, request.encode(), "sha256"))
        if player := await self._lookups.get(hash_token(token)):
            with self._directory.changing(player):
                await self._devices.replace(player, hash_token(token), hash_token(new))
        await self.owner(new, cached=False)
        return new


def new_token() -> str:
    return _token_from(secrets.token_bytes(32))


def hash_token(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def invalid_token() -> Refusal:
    return Refusal("TOKEN_INVALID", "token_unknown")


def _token_from(secret: bytes) -> str:
    return "ctd_" + base64.urlsafe_b64encode(secret).decode().rstrip("=")
