"""The tables of messages and of mutes."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, text

from citadels.eventstore import Database, Frequent

KEPT = 200  # messages in a room
MOST_MUTED = 1000

_COLUMNS = "id, game_id, spectators, player_id, text, at_ms"
# Setting a column to itself makes a repeat return the first message.
_ADD = text(f"""
    WITH too_old AS (
        DELETE FROM chat_messages WHERE id IN (
            SELECT id FROM chat_messages
            WHERE game_id = :game_id AND spectators = :spectators AND id <> :id
            ORDER BY position DESC OFFSET :others
        )
    )
    INSERT INTO chat_messages ({_COLUMNS})
    SELECT :id, :game_id, :spectators, id, :text, :at FROM players WHERE id = :player FOR KEY SHARE
    ON CONFLICT (id) DO UPDATE SET id = excluded.id RETURNING {_COLUMNS}
""")
_READ = Frequent(
    text(f"SELECT {_COLUMNS} FROM chat_messages WHERE game_id = ANY (:ids) ORDER BY position")
)
_IDS = text("""
    SELECT game_id, array_agg(id ORDER BY position) FROM chat_messages
    WHERE game_id = ANY (:ids) GROUP BY game_id
""")
_ONE = text(f"SELECT {_COLUMNS} FROM chat_messages WHERE id = :id")
_DELETE = text("DELETE FROM chat_messages WHERE id = :id")
_ERASE = text("DELETE FROM chat_messages WHERE player_id = :player RETURNING game_id")

_MUTED = text("""
    SELECT player_id, array_agg(muted_id) FROM chat_mutes
    WHERE player_id = ANY (:ids) GROUP BY player_id
""")
# So that a node that loses the hint still reads the player's mutes again.
_CHANGED = "changed AS (INSERT INTO player_changes (player_id) VALUES (:player))"
_MUTE = text(f"""
    WITH {_CHANGED}, too_old AS (
        DELETE FROM chat_mutes WHERE player_id = :player AND muted_id IN (
            SELECT muted_id FROM chat_mutes WHERE player_id = :player AND muted_id <> :other
            ORDER BY at DESC OFFSET :others
        )
    )
    INSERT INTO chat_mutes (player_id, muted_id) SELECT :player, id FROM players WHERE id = :other
    ON CONFLICT DO NOTHING
""")
_UNMUTE = text(
    f"WITH {_CHANGED} DELETE FROM chat_mutes WHERE player_id = :player AND muted_id = :other"
)


class Message(NamedTuple):
    id: str
    game_id: str
    spectators: bool  # whether it was said in their room
    player: str
    text: str
    at: int


class MessageRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, message: Message) -> Message | None:
        """Stores a message unless one has its id, and returns that. None if its player is gone."""
        rows = await self._database.execute(_ADD, {**message._asdict(), "others": KEPT - 1})
        return Message(*rows[0]) if rows else None

    async def read(self, game_ids: Collection[str]) -> dict[str, list[Message]]:
        """Each game's messages, oldest first."""
        found = defaultdict(list)
        for row in await self._database.execute(_READ, {"ids": list(game_ids)}):
            message = Message(*row)
            found[message.game_id].append(message)
        return found

    async def ids(self, game_ids: Collection[str]) -> dict[str, list[str]]:
        """The ids of each game's messages, oldest first."""
        return dict(await self._database.execute(_IDS, {"ids": list(game_ids)}))

    async def find(self, message_id: str) -> Message | None:
        rows = await self._database.execute(_ONE, {"id": message_id})
        return Message(*rows[0]) if rows else None

    async def erase(self, player: str) -> set[str]:
        """Deletes all that a player has said, and returns the games in which it spoke."""
        return {game_id for (game_id,) in await self._database.execute(_ERASE, {"player": player})}


def delete_message(message_id: str, connection: Connection) -> bool:
    return connection.execute(_DELETE, {"id": message_id}).rowcount > 0


class MuteRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, players: Collection[str]) -> dict[str, list[str]]:
        """Whom each of these players has muted."""
        return dict(await self._database.execute(_MUTED, {"ids": list(players)}))

    async def mute(self, player: str, other: str) -> None:
        values = {"player": player, "other": other, "others": MOST_MUTED - 1}
        await self._database.execute(_MUTE, values)

    async def unmute(self, player: str, other: str) -> None:
        await self._database.execute(_UNMUTE, {"player": player, "other": other})
