"""The API's chat messages."""

from collections.abc import Collection, Sequence

from citadels.services.chat.rows import Message
from citadels.services.players.directory import Directory
from citadels.services.presenting.game import timestamp
from citadels.v1 import chat_pb2 as pb


class ChatMessages:
    """Describes messages under their speakers' present names."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory

    async def messages(self, messages: Sequence[Message]) -> list[pb.ChatMessage]:
        names = await self._directory.names({message.player for message in messages})
        return [
            pb.ChatMessage(
                id=message.id,
                room=pb.CHAT_ROOM_SPECTATORS if message.spectators else pb.CHAT_ROOM_TABLE,
                player_id=message.player,
                name=names[message.player],
                program=message.player in names.programs,
                text=message.text,
                time=timestamp(message.at),
            )
            for message in messages
        ]

    async def muted(self, players: Collection[str]) -> list[pb.MutedPlayer]:
        names = await self._directory.names(sorted(players))
        return [pb.MutedPlayer(player_id=player, name=name) for player, name in names.items()]

    async def change(
        self, before: Sequence[Message], after: Sequence[Message]
    ) -> pb.ChatChange | None:
        """What takes a screen from one list to the other. None if they hold the same."""
        old, new = {message.id for message in before}, {message.id for message in after}
        if old == new:
            return None
        added = [message for message in after if message.id not in old]
        return pb.ChatChange(messages=await self.messages(added), removed_ids=sorted(old - new))
