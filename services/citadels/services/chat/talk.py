"""Saying things, and who may read them."""

import hashlib
import json
import re
import secrets
import unicodedata
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from citadels.services.chat.rooms import Rooms
from citadels.services.chat.rows import Message, MessageRows, MuteRows, delete_message
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.players.acts import Act, Acts
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory, Identity
from citadels.services.players.rows import PLAYER_ID
from citadels.services.players.tokens import invalid_token
from citadels.services.runtime.batches import Batches
from citadels.services.runtime.limits import KILOBYTES, Limits
from citadels.tables.refusal import Refusal
from citadels.tables.seating import require_not_barred

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_MESSAGE_ID = re.compile("[0-9a-f]{24}")


class Heard(NamedTuple):
    messages: list[Message]
    muted: set[str]  # the players whose messages were left out


class Talk:
    def __init__(
        self,
        messages: MessageRows,
        mutes: MuteRows,
        rooms: Rooms,
        directory: Directory,
        acts: Acts,
        games: Games,
        limits: Limits,
    ) -> None:
        self._messages = messages
        self._mutes = mutes
        self._rooms = rooms
        self._directory = directory
        self._acts = acts
        self._games = games
        self._longest = limits.chat_length
        self._lookups = Batches(mutes.read)
        self._muted_by: WeakKeyDictionary[Identity, frozenset[str]] = WeakKeyDictionary()

    async def say(self, game: LiveGame, caller: Caller, text: str, request_id: str) -> Message:
        """Stores a message. The same `request_id` again returns the first one."""
        player, text = caller.require_player(), self._checked(text)
        caller.refuse_muted()
        require_not_barred(game.table, player)
        caller.spend(KILOBYTES, len(text.encode()) / 1000)
        request = json.dumps([game.id, player, request_id or secrets.token_hex()])
        message_id = hashlib.sha256(request.encode()).hexdigest()[:24]
        watching = player not in game.table.outline.members
        try:
            message = Message(message_id, game.id, watching, player, text, self._games.now())
            stored = await self._messages.add(message)
        finally:
            self._rooms.changed(game.id)
        if stored is None:
            raise invalid_token()
        return stored

    async def history(self, game: LiveGame, caller: Caller) -> Heard:
        """What the caller may read, with all that has been said or muted on any node."""
        if caller.identity is not None:
            self._muted_by.pop(caller.identity, None)
        return await self._heard(await self._rooms.stored(game.id), game, caller)

    async def live(self, game: LiveGame, caller: Caller) -> list[Message]:
        """What the caller may read, from this node's memory."""
        return (await self._heard(await self._rooms.known(game), game, caller)).messages

    async def mute(self, player: str, other: str, *, unmute: bool) -> None:
        if other == player:
            raise Refusal("BAD_REQUEST", "mute_yourself")
        if PLAYER_ID.fullmatch(other):
            with self._directory.changing(player):
                await (self._mutes.unmute if unmute else self._mutes.mute)(player, other)

    async def delete(self, message_id: str, moderator: str, reason: str) -> None:
        """Deletes a message, if it is still there, and records the act with its text."""
        message = (
            await self._messages.find(message_id) if _MESSAGE_ID.fullmatch(message_id) else None
        )
        if message is not None:
            act = Act(
                moderator,
                "delete_message",
                message.player,
                message.game_id,
                detail=message.text,
                reason=reason,
            )
            await self._acts.do(act, partial(delete_message, message.id))
            self._rooms.changed(message.game_id)

    async def everything(self, game_id: str, moderator: str) -> list[Message]:
        """For a moderator: both rooms, but no more than the others at a table where it plays."""
        game = await self._games.get(game_id)
        return _readable_by(await self._rooms.stored(game_id), game, moderator)

    async def erase(self, player: str) -> None:
        for game_id in await self._messages.erase(player):
            self._rooms.changed(game_id)

    async def _heard(self, messages: list[Message], game: LiveGame, caller: Caller) -> Heard:
        muted = await self._muted(caller.identity) if messages and caller.identity else frozenset()
        messages = _readable_by(messages, game, caller.player)
        return Heard(
            [message for message in messages if message.player not in muted],
            {message.player for message in messages if message.player in muted},
        )

    async def _muted(self, identity: Identity) -> frozenset[str]:
        """Kept for as long as the identity, which a new mute makes stale."""
        if identity not in self._muted_by:
            self._muted_by[identity] = frozenset(await self._lookups.get(identity.id) or ())
        return self._muted_by[identity]

    def _checked(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text).strip()
        if not text:
            raise Refusal("BAD_REQUEST", "message_empty")
        if len(text) > self._longest:
            raise Refusal("BAD_REQUEST", "message_too_long", limit=self._longest)
        if found := _CONTROL.search(text):
            raise Refusal("BAD_REQUEST", "message_has_control", code=f"U+{ord(found[0]):04X}")
        return text


def _readable_by(messages: list[Message], game: LiveGame, player: str) -> list[Message]:
    if player in game.table.outline.members and not game.table.ended:
        return [message for message in messages if not message.spectators]
    return messages
