"""Saying things, and who may read them."""

import hashlib
import json
import re
import secrets
import unicodedata
from functools import partial
from weakref import WeakKeyDictionary

from citadels.eventstore import Batches
from citadels.services.chat.room import Audience, Room, RoomChange, Shown
from citadels.services.chat.rooms import Rooms
from citadels.services.chat.rows import MESSAGE_ID, Message, MessageRows, MuteRows, delete_message
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.players.acts import Act, Acts
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory, Identity
from citadels.services.players.rows import PLAYER_ID
from citadels.services.players.tokens import invalid_token
from citadels.services.runtime.limits import KILOBYTES, Limits
from citadels.tables.refusal import Refusal
from citadels.tables.seating import require_not_barred

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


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
        watching = player not in game.table.outline.concerned
        try:
            message = Message(message_id, game.id, watching, player, text, self._games.now())
            stored = await self._messages.add(message)
        finally:
            self._rooms.changed(game.id)
        if stored is None:
            raise invalid_token()
        return stored

    async def history(self, game: LiveGame, caller: Caller) -> tuple[list[Message], set[str]]:
        """What the caller may read of all that is stored, and the speakers whom they have muted."""
        if caller.identity is not None:
            self._muted_by.pop(caller.identity, None)
        room = await self._rooms.read(game)
        audience = await self._audience(room, game, caller)
        readable = room.heard_by(audience._replace(muted=frozenset()))
        return room.heard_by(audience), {one.player for one in readable} & audience.muted

    async def next_change(self, game: LiveGame, caller: Caller, shown: Shown) -> RoomChange | None:
        """What to send next to a stream of the game, if anything."""
        room = await self._rooms.known(game)
        return room.change(shown, await self._audience(room, game, caller))

    async def mute(self, player: str, other: str, *, unmute: bool) -> None:
        if other == player:
            raise Refusal("BAD_REQUEST", "mute_yourself")
        if PLAYER_ID.fullmatch(other):
            with self._directory.changing(player):
                await self._mutes.change(player, other, muted=not unmute)

    async def delete(self, message_id: str, moderator: str, reason: str) -> None:
        """Deletes a message, if it is still there, and records the act with its text."""
        ids = [message_id] if MESSAGE_ID.fullmatch(message_id) else []
        for message in (await self._messages.read(ids)).values():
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
        """Both rooms, for a moderator. One who plays at the table sees only what its players do."""
        game = await self._games.get(game_id)
        return (await self._rooms.read(game)).heard_by(Audience(_hears_spectators(game, moderator)))

    async def _audience(self, room: Room, game: LiveGame, caller: Caller) -> Audience:
        muted: frozenset[str] = frozenset()
        if room.messages and (identity := caller.identity):
            if identity not in self._muted_by:  # a new mute makes the identity stale
                self._muted_by[identity] = frozenset(await self._lookups.get(identity.id) or ())
            muted = self._muted_by[identity] & room.speakers
        return Audience(_hears_spectators(game, caller.player), muted)

    def _checked(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text).strip()
        if not text:
            raise Refusal("BAD_REQUEST", "message_empty")
        if len(text) > self._longest:
            raise Refusal("BAD_REQUEST", "message_too_long", limit=self._longest)
        if found := _CONTROL.search(text):
            raise Refusal("BAD_REQUEST", "message_has_control", code=f"U+{ord(found[0]):04X}")
        return text


def _hears_spectators(game: LiveGame, player: str) -> bool:
    return not player or game.table.ended or player not in game.table.outline.members
