"""Reading and writing messages and mutes."""

import re
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ARRAY, Connection, Text, any_, bindparam, delete, func, literal, select
from sqlalchemy.dialects.postgresql import aggregate_order_by, insert

from citadels.eventstore import Database, Frequent
from citadels.services.chat.schema import messages, mutes
from citadels.services.players.rows import PLAYER_ID
from citadels.services.players.schema import changes, players

KEPT = 200  # messages in a room
MOST_MUTED = 1000
MESSAGE_ID = re.compile("[0-9a-f]{24}")

_LATEST = 20

_AMONG = any_(bindparam("ids", type_=ARRAY(Text)))
_COLUMNS = messages.c["id", "game_id", "spectators", "player_id", "text", "at_ms"]
_READ = Frequent(select(*_COLUMNS).where(messages.c.id == _AMONG))
_IDS = Frequent(
    select(
        messages.c.game_id, func.array_agg(aggregate_order_by(messages.c.id, messages.c.position))
    )
    .where(messages.c.game_id == _AMONG)
    .group_by(messages.c.game_id)
)
_MUTED = Frequent(
    select(mutes.c.player_id, func.array_agg(mutes.c.muted_id))
    .where(mutes.c.player_id == _AMONG)
    .group_by(mutes.c.player_id)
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
        too_old = (
            select(messages.c.id)
            .filter_by(game_id=message.game_id, spectators=message.spectators)
            .where(messages.c.id != message.id)
            .order_by(messages.c.position.desc())
            .offset(KEPT - 1)
        )
        values = select(*map(literal, message)).where(players.c.id == message.player)
        rows = await self._database.execute(
            insert(messages)
            .add_cte(delete(messages).where(messages.c.id.in_(too_old)).cte())
            .from_select([*_COLUMNS], values.with_for_update(read=True, key_share=True))
            # An update that changes nothing makes a repeat return the first message.
            .on_conflict_do_update(index_elements=["id"], set_={"id": message.id})
            .returning(*_COLUMNS)
        )
        return Message(*rows[0]) if rows else None

    async def read(self, ids: Collection[str]) -> dict[str, Message]:
        rows = await self._database.execute(_READ, {"ids": list(ids)}) if ids else ()
        return {row[0]: Message(*row) for row in rows}

    async def latest_of(self, player: str, game_id: str = "", first: str = "") -> list[Message]:
        """A player's latest messages in one game or in all, oldest first, and `first` too."""
        if not PLAYER_ID.fullmatch(player):
            return []
        own = select(*_COLUMNS).filter_by(player_id=player)
        wanted = messages.c.id == (first if MESSAGE_ID.fullmatch(first) else "")
        own = own.order_by(wanted.desc(), messages.c.position.desc()).limit(_LATEST)
        rows = await self._database.execute(own.filter_by(game_id=game_id) if game_id else own)
        return sorted((Message(*row) for row in reversed(rows)), key=lambda message: message.at)

    async def ids(self, game_ids: Collection[str]) -> dict[str, list[str]]:
        """The ids of each game's messages, oldest first."""
        return dict(await self._database.execute(_IDS, {"ids": list(game_ids)}))


def delete_message(message_id: str, connection: Connection) -> bool:
    return connection.execute(delete(messages).filter_by(id=message_id)).rowcount > 0


class MuteRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, ids: Collection[str]) -> dict[str, list[str]]:
        """Whom each of these players has muted."""
        return dict(await self._database.execute(_MUTED, {"ids": list(ids)}))

    async def change(self, player: str, other: str, *, muted: bool) -> None:
        def write(connection: Connection) -> None:
            own = delete(mutes).filter_by(player_id=player)
            if muted:
                known = select(literal(player), players.c.id).where(players.c.id == other)
                added = insert(mutes).from_select(["player_id", "muted_id"], known)
                connection.execute(added.on_conflict_do_nothing())
                newest = select(mutes.c.muted_id).filter_by(player_id=player)
                too_old = newest.order_by(mutes.c.at.desc()).offset(MOST_MUTED)
                connection.execute(own.where(mutes.c.muted_id.in_(too_old)))
            else:
                connection.execute(own.filter_by(muted_id=other))
            # So that a node that loses the hint still reads the player's mutes again.
            connection.execute(insert(changes).values(player_id=player))

        await self._database.transact(write)
