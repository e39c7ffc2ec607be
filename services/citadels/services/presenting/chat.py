"""The API's chat messages."""

from collections.abc import Collection, Sequence
from weakref import WeakKeyDictionary

from citadels.services.chat.room import RoomChange
from citadels.services.chat.rows import Message
from citadels.services.players.directory import Directory, PlayerNames
from citadels.services.presenting.game import timestamp
from citadels.v1 import chat_pb2 as pb
from citadels.v1.game_pb2 import WatchGameResponse


class ChatMessages:
    """Describes messages under their speakers' present names."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._encoded: WeakKeyDictionary[RoomChange, bytes] = WeakKeyDictionary()

    async def messages(self, messages: Sequence[Message]) -> list[pb.ChatMessage]:
        names = await self._directory.names({message.player for message in messages})
        return [_to_message(message, names) for message in messages]

    async def muted(self, players: Collection[str]) -> list[pb.MutedPlayer]:
        names = await self._directory.names(sorted(players))
        return [pb.MutedPlayer(player_id=player, name=name) for player, name in names.items()]

    def change(self, change: RoomChange) -> bytes:
        """A `WatchGameResponse`. All the streams that send this change share the bytes."""
        if change not in self._encoded:
            added = [_to_message(message, change.names) for message in change.added]
            chat = pb.ChatChange(messages=added, removed_ids=change.removed)
            self._encoded[change] = WatchGameResponse(chat=chat).SerializeToString()
        return self._encoded[change]


def _to_message(message: Message, names: PlayerNames) -> pb.ChatMessage:
    return pb.ChatMessage(
        id=message.id,
        room=pb.CHAT_ROOM_SPECTATORS if message.spectators else pb.CHAT_ROOM_TABLE,
        player_id=message.player,
        name=names[message.player],
        program=message.player in names.programs,
        moderator=message.player in names.moderators,
        text=message.text,
        time=timestamp(message.at),
    )
