"""Committed events travel with their hint, so a node that has the one before needs no read.

They hold secrets, so they are encrypted, and padded so that their length names no card. A parcel
that is forged, repeated, early or from before a restore is ignored, and the hint's read follows.
"""

import base64
import hmac
import secrets
from contextlib import suppress

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from citadels.eventstore import Hints
from citadels.services.games.registry import Commit, Games
from citadels.services.runtime.server_key import ServerKey
from citadels.tables import events
from citadels.tables.table import evolve

_BLOCK_BYTES = 768  # all but the largest moves fit in one
_MOST_BYTES = 4 * _BLOCK_BYTES
_NONCE_BYTES = 12


class _Parcel(msgspec.Struct, array_like=True):
    after: tuple[int, int]  # the revision and time of the event before these
    events: list[tuple[int, int, msgspec.Raw]]  # each one's time, format and payload


_decode = msgspec.json.Decoder(_Parcel).decode


class SealedEvents:
    def __init__(self, games: Games, hints: Hints, key: ServerKey) -> None:
        self._games = games
        self._hints = hints
        self._key = key
        games.committed.subscribe(self._send)
        hints.on_parcel = self._receive

    def _send(self, commit: Commit) -> None:
        if commit.follows is None or self._hints.alone:
            return
        stored = [(one.at, one.format, msgspec.Raw(one.payload)) for one in commit.events]
        plain = msgspec.json.encode(_Parcel(commit.follows, stored))
        if len(plain) <= _MOST_BYTES:
            nonce, padding = secrets.token_bytes(_NONCE_BYTES), b" " * (-len(plain) % _BLOCK_BYTES)
            sealed = self._cipher(commit.game_id).encrypt(nonce, plain + padding, None)
            self._hints.enclose(commit.game_id, base64.b64encode(nonce + sealed).decode())

    def _receive(self, game_id: str, text: str) -> None:
        game = self._games.live.get(game_id)
        if game is None or not game.watchers:
            return
        with suppress(InvalidTag, ValueError):
            sealed = base64.b64decode(text)
            nonce, rest = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
            parcel = _decode(self._cipher(game_id).decrypt(nonce, rest, None))
            # An older event that the store did not have then may have been lost in a restore.
            is_new = parcel.events[0][0] > game.checked_at
            if is_new and parcel.after == (game.table.revision, game.table.at):
                for at, version, payload in parcel.events:
                    game.advance(evolve(game.table, events.decode(version, bytes(payload)), at))

    def _cipher(self, game_id: str) -> AESGCM:
        """Each game has its own key, so no key meets enough random nonces for two to be alike."""
        return AESGCM(hmac.digest(self._key, b"hint " + game_id.encode(), "sha256"))
